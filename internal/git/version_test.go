package git

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestRecordCommitsNeedGit234(t *testing.T) {
	dir := t.TempDir()
	t.Setenv("PATH", dir)
	for version, enough := range map[string]bool{"2.31.1": false, "2.33.8": false, "2.34.0": true, "2.39.5 (Apple Git-154)": true, "3.0.0": true} {
		must(t, os.WriteFile(filepath.Join(dir, "git"), []byte("#!/bin/sh\necho 'git version "+version+"'\n"), 0o700))
		equal(t, version+" being enough", CheckCommitsRecords(t.Context()) == nil, enough)
	}
}

func TestARepositoryOfANewerGitAsksForANewerGit(t *testing.T) {
	t.Parallel()
	repo := seeded(t)
	shell(t, repo, "git config core.repositoryFormatVersion 1; git config extensions.fromTheFuture true")
	remedy := stamperFor(t, repo.Dir).Now(t.Context()).Diagnostics[0].Suggestion
	equal(t, "a newer git is named in "+remedy, strings.Contains(remedy, "newer git"), true)
}

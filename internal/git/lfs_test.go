package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/git/gittest"
)

// withLFS returns a repository that keeps art/a.bin and art/b.bin in LFS.
func withLFS(t *testing.T) *gittest.Repo {
	t.Helper()
	if _, err := exec.LookPath("git-lfs"); err != nil && os.Getenv("CI") != "" {
		t.Fatal(err)
	} else if err != nil {
		t.Skip("git-lfs is not installed. `make test-go` installs it.")
	}
	repo := seeded(t)
	shell(t, repo, `git lfs install --local; mkdir art; cd art; git lfs track '*.bin'; echo picture >a.bin; echo sound >b.bin`)
	repo.Commit("Add art")
	return repo
}

func missing(stamp Stamp) (paths string) {
	for _, d := range stamp.Diagnostics {
		if d.Code == codeLFSPointers {
			_, paths, _ = strings.Cut(d.Summary, ": ")
		}
	}
	return paths
}

func TestCheckoutOfLFSPointersIsPartial(t *testing.T) {
	t.Parallel()
	origin := withLFS(t)
	const install, checkOut = "git lfs install --local; rm art/*.bin; ", "git checkout -q -- art"
	for name, tc := range map[string]struct{ script, want string }{
		"LFS is not set up":               {"", "art/a.bin, art/b.bin"},
		"smudging is skipped":             {install + "GIT_LFS_SKIP_SMUDGE=1 " + checkOut, "art/a.bin, art/b.bin"},
		"one file is excluded":            {install + "git config lfs.fetchexclude b.bin; " + checkOut, "art/b.bin"},
		"all is fetched":                  {install + checkOut, ""},
		"a pointer that is not LFS's own": {install + "git show HEAD:art/a.bin >sample.txt; git add sample.txt; " + checkOut, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			clone := origin.Clone()
			shell(t, clone, tc.script)
			stamp := stampRun(t, stamperFor(t, clone.Dir), writer, func() {})
			equal(t, "what is missing", missing(stamp), tc.want)
			equal(t, "partial", stamp.Repository.Partial, tc.want != "")
		})
	}
}

func TestFetchingFromLFSMakesACheckoutWhole(t *testing.T) {
	t.Parallel()
	clone := withLFS(t).Clone()
	stamper := stamperFor(t, clone.Dir)
	before := stamper.Now(t.Context()).Repository
	shell(t, clone, "git lfs install --local; git lfs pull")
	after := stamper.Now(t.Context()).Repository
	equal(t, "partial before", before.Partial, true)
	equal(t, "partial after", after.Partial, false)
	equal(t, "the content", after.Content, before.Content)
}

func TestLFSPointersInASubmoduleMakeItsParentPartial(t *testing.T) {
	t.Parallel()
	repo := seeded(t)
	repo.Git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", withLFS(t).Dir, "sub")
	stamp := stamperFor(t, repo.Dir).Now(t.Context())
	equal(t, "what is missing", missing(stamp), "sub/art/a.bin, sub/art/b.bin")
	equal(t, "partial", stamp.Repository.Partial, true)
}

func TestWorkspaceIsPartialOnlyWithoutItsLFSFiles(t *testing.T) {
	repo := withLFS(t)
	for skipSmudge, partial := range map[string]bool{"0": false, "1": true} {
		t.Setenv("GIT_LFS_SKIP_SMUDGE", skipSmudge)
		space, err := NewWorkspaces(repo.Dir, filepath.Join(t.TempDir(), "data")).Open(t.Context(), repo.Git("rev-parse", "HEAD"))
		must(t, err)
		stamp := stamperFor(t, space.Root).Now(t.Context())
		must(t, space.Remove())
		equal(t, "partial with GIT_LFS_SKIP_SMUDGE="+skipSmudge, stamp.Repository.Partial, partial)
	}
}

package e2e

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

func TestDoctorSaysThatRecordCommitsNeedANewerGit(t *testing.T) {
	t.Parallel()
	installed, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	dir := t.TempDir()
	old := "#!/bin/sh\n[ \"$1\" = version ] && exec echo git version 2.33.8\nexec '" + installed + "' \"$@\"\n"
	if err := os.WriteFile(filepath.Join(dir, "git"), []byte(old), 0o700); err != nil {
		t.Fatal(err)
	}
	repo := gittest.New(t)
	repo.Write("majordomus.yaml", recordsConfig)
	repo.Commit("Start")

	doctor := harness.Begin(t, repo.Dir, []string{"PATH=" + dir + ":" + os.Getenv("PATH")}, harness.Binary(), "doctor")
	contains(t, exited(t, doctor.Wait(), 0).Stdout, "records.commit needs git 2.34", "2.33.8")
}

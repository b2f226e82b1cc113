package plan

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/git/gittest"
	"github.com/majordomus/majordomus/internal/store"
)

func TestARunFromBeforeTheStartIsNotTakenForWorkWhenGitFails(t *testing.T) {
	repo := gittest.New(t)
	commit := func(text string) string {
		repo.Write("README.md", text)
		return repo.Commit("Say " + text)
	}
	first, older, start := commit("one"), commit("two"), commit("three")
	run := &execution.Repository{Commit: older, Content: repo.Git("rev-parse", older+"^{tree}")}
	startedOn := func(commit string) *baseline {
		return &baseline{branch: git.NewBranch(repo.Dir), startedAt: "2100-01-01T00:00:00Z", hold: store.Hold{TaskID: "t-1", Commit: commit}}
	}
	neverPushed := strings.Repeat("1", len(start))
	for _, commit := range []string{start, neverPushed} {
		if had, err := startedOn(commit).had(t.Context(), run); !had || err != nil {
			t.Fatalf("started on %s, the older run should show no work: %v, %v", commit, had, err)
		}
	}

	if err := os.Remove(filepath.Join(repo.Dir, ".git", "objects", first[:2], first[2:])); err != nil {
		t.Fatal(err)
	}
	for _, commit := range []string{start, neverPushed} {
		if had, err := startedOn(commit).had(t.Context(), run); err == nil {
			t.Errorf("started on %s, git cannot read the history, and the answer is %v", commit, had)
		}
	}
}

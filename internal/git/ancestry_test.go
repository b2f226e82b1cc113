package git_test

import (
	"slices"
	"testing"

	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

func TestAnAncestryHasTheContentsThatStampsHave(t *testing.T) {
	for _, format := range []string{"sha1", "sha256"} {
		repo := gittest.New(t, "--object-format="+format)
		for _, path := range []string{"README.md", ".ai/repo/note.md", ".aim", "lib/.ai/kept"} {
			repo.Write(path, path)
			repo.Commit("Add " + path)
		}
		line, err := git.NewBranch(repo.Dir).Ancestry(t.Context(), "HEAD", 4)
		if err != nil || len(line) != 4 {
			t.Fatalf("%s: got %v, %v", format, line, err)
		}
		for _, got := range line {
			if want, err := git.ListIn(t.Context(), repo.Dir, got.Commit, false); err != nil || got.Content != want.Content {
				t.Errorf("%s: the content of %s is %s, want %s (%v)", format, got.Commit, got.Content, want.Content, err)
			}
		}
	}
}

func TestAMergeEditsOnlyWhatDiffersFromEveryParent(t *testing.T) {
	repo := gittest.New(t)
	repo.Write("a", "a")
	base := repo.Commit("Start")
	repo.Git("switch", "-qc", "side")
	repo.Write("side file", "b")
	repo.Commit("Side")
	repo.Git("switch", "-q", "-")
	repo.Git("merge", "-q", "--no-ff", "--no-commit", "side")
	repo.Write("slipped in", "c")
	tip := repo.Commit("Merge")

	edits, err := git.NewBranch(repo.Dir).EditsBetween(t.Context(), base, tip, 10)
	if err != nil || len(edits) != 2 || edits[0].Subject != "Merge" ||
		!slices.Equal(edits[0].Paths, []string{"slipped in"}) || !slices.Equal(edits[1].Paths, []string{"side file"}) {
		t.Errorf("got %q, %v", edits, err)
	}
}

package git

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/majordomus/majordomus/internal/git/gittest"
)

func historyOf(t *testing.T, repo *gittest.Repo) *History {
	t.Helper()
	loc, err := Locate(t.Context(), repo.Dir)
	must(t, err)
	return NewHistory(loc)
}

// longHistory returns a repository of 300 commits, and its root.
func longHistory(t *testing.T) (*gittest.Repo, string) {
	repo := gittest.New(t)
	var script strings.Builder
	for i := range 300 {
		fmt.Fprintf(&script, "commit refs/heads/main\ncommitter Test <test@example.com> %d +0000\ndata 1\nx\n", i+1)
	}
	_, err := program{dir: repo.Dir, stdin: []byte(script.String())}.run(t.Context(), "fast-import", "--quiet")
	must(t, err)
	return repo, repo.Git("rev-list", "--max-parents=0", "HEAD")
}

func TestRootCommitFollowsFirstParents(t *testing.T) {
	t.Parallel()
	repo, root := longHistory(t)
	history := historyOf(t, repo)
	equal(t, "the root", history.RootCommit(t.Context()), root)

	repo.Git("checkout", "--quiet", "--orphan", "pages")
	equal(t, "the root of an unborn branch", history.RootCommit(t.Context()), "")
	orphan := repo.Commit("Pages")
	equal(t, "the root of an orphan branch", history.RootCommit(t.Context()), orphan)

	repo.Git("checkout", "--quiet", "main")
	repo.Git("merge", "--quiet", "--no-edit", "--allow-unrelated-histories", "pages")
	equal(t, "the root after a merge", history.RootCommit(t.Context()), root)
}

func TestRootCommitIsRememberedAcrossProcesses(t *testing.T) {
	t.Parallel()
	repo, root := longHistory(t)
	equal(t, "the root", historyOf(t, repo).RootCommit(t.Context()), root)

	// A context that is done allows no walk, so the answer comes from the file.
	done, cancel := context.WithCancel(t.Context())
	cancel()
	tip := repo.Git("rev-parse", "HEAD")
	equal(t, "the remembered root", historyOf(t, repo).rootOf(done, tip), root)

	repo.Write(".git/majordomus/root-commits", "damaged\n\x00")
	equal(t, "the root with no walk and no file", historyOf(t, repo).rootOf(done, tip), "")
	equal(t, "the root with a damaged file", historyOf(t, repo).RootCommit(t.Context()), root)

	must(t, os.RemoveAll(filepath.Join(repo.Dir, ".git/majordomus")))
	repo.Write(".git/majordomus", "not a folder")
	equal(t, "the root with nowhere to write", historyOf(t, repo).RootCommit(t.Context()), root)
}

func TestShallowCloneHasNoRootUntilItIsDeepened(t *testing.T) {
	t.Parallel()
	origin, root := longHistory(t)
	clone := origin.Clone("--depth=1")
	history := historyOf(t, clone)
	equal(t, "the root", history.RootCommit(t.Context()), "")
	equal(t, "having the root", history.HasCommit(t.Context(), root), false)

	clone.Git("fetch", "--quiet", "--unshallow")
	equal(t, "the root", history.RootCommit(t.Context()), root)
	equal(t, "having the root", history.HasCommit(t.Context(), root), true)
}

func TestSubjectIsOneBoundedLineAlsoAfterGC(t *testing.T) {
	t.Parallel()
	repo := seeded(t)
	history := historyOf(t, repo)
	equal(t, "the subject", history.Subject(repo.Git("rev-parse", "HEAD")), "Start")

	long := repo.Commit(strings.Repeat("é", 5000))
	repo.Git("gc", "--quiet", "--prune=now")
	equal(t, "the length", utf8.RuneCountInString(history.Subject(long)), subjectLimit)
	for _, id := range []string{"", "HEAD", long[:12], repo.Git("rev-parse", "HEAD^{tree}")} {
		equal(t, "having the commit "+id, history.HasCommit(t.Context(), id), false)
		equal(t, "the subject of "+id, history.Subject(id), "")
	}
}

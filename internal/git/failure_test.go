package git

import (
	"context"
	"errors"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

func wantUnknown(t *testing.T, stamp Stamp, code string) {
	t.Helper()
	got := stamp.Repository
	equal(t, "the diagnostics", codes(stamp), code)
	equal(t, "the ids", got.Commit+got.Tree+got.Content+got.EndCommit+got.EndTree, "")
	equal(t, "clean", shown(got.Clean), "unknown")
	equal(t, "undisturbed", shown(got.Undisturbed), "unknown")
	equal(t, "the changes", changed(stamp), "unknown")
}

func TestFolderBecomesARepository(t *testing.T) {
	outer := gittest.New(t)
	t.Setenv("GIT_CEILING_DIRECTORIES", filepath.Dir(outer.Dir))
	must(t, os.RemoveAll(filepath.Join(outer.Dir, ".git")))
	outer.Write("shop/a.txt", "one\n")
	shop := outer.At("shop")
	stamper := stamperFor(t, shop.Dir)

	stamp := stampRun(t, stamper, writer, func() {})
	wantUnknown(t, stamp, "no_repository")
	equal(t, "name", stamp.Repository.Name, "shop")
	_, err := Locate(t.Context(), shop.Dir)
	equal(t, "Locate's error is not_found", fault.Is(err, fault.NotFound), true)

	outer.Git("init", "--quiet", "--initial-branch=outer")
	equal(t, "branch", stamper.Now(t.Context()).Repository.Branch, "outer")
	stamp = stampRun(t, stamper, writer, func() { shop.Git("init", "--quiet", "--initial-branch=inner") })
	equal(t, "the changes across two repositories", changed(stamp), "unknown")
	equal(t, "branch", stamper.Now(t.Context()).Repository.Branch, "inner")
}

func TestWithoutGitEverythingIsUnknown(t *testing.T) {
	repo := seeded(t)
	t.Setenv("PATH", t.TempDir())
	wantUnknown(t, stampRun(t, stamperFor(t, repo.Dir), writer, func() {}), "git_missing")
	_, err := Locate(t.Context(), repo.Dir)
	equal(t, "Locate's error is unavailable", fault.Is(err, fault.Unavailable), true)
}

func TestDubiousOwnershipIsToldInGitsWords(t *testing.T) {
	repo := seeded(t)
	t.Setenv("GIT_TEST_ASSUME_DIFFERENT_OWNER", "1")
	wantUnknown(t, stampRun(t, stamperFor(t, repo.Dir), writer, func() {}), "git_failed")
	if _, err := Locate(t.Context(), repo.Dir); err == nil || !strings.Contains(err.Error(), "safe.directory") {
		t.Errorf("Locate's error is %v", err)
	}
}

func TestVariablesOfAHookAreIgnored(t *testing.T) {
	repo, other := seeded(t), gittest.New(t)
	t.Setenv("GIT_DIR", filepath.Join(other.Dir, ".git"))
	t.Setenv("GIT_WORK_TREE", other.Dir)
	equal(t, "commit", stamperFor(t, repo.Dir).Now(t.Context()).Repository.Commit, repo.Git("rev-parse", "HEAD"))

	kept := WithoutRepositoryEnv([]string{"GIT_DIR=x", "GIT_AUTHOR_NAME=x", "GIT_INDEX_FILE=x", "GIT_CONFIG_COUNT=0"})
	equal(t, "what is kept", strings.Join(kept, " "), "GIT_AUTHOR_NAME=x GIT_CONFIG_COUNT=0")
}

func TestDamageIsUnknown(t *testing.T) {
	t.Parallel()
	for path, content := range map[string]string{
		".git/index":           "not an index, but long enough to be taken for one",
		".git/refs/heads/main": strings.Repeat("1", 40) + "\n",
		".git/config":          "[broken",
	} {
		t.Run(path, func(t *testing.T) {
			t.Parallel()
			repo := seeded(t)
			stamper := stamperFor(t, repo.Dir)
			stamp := stampRun(t, stamper, writer, func() { repo.Write(path, content) })
			equal(t, "the diagnostics", codes(stamp), "git_failed")
			equal(t, "the changes", changed(stamp), "unknown")
			equal(t, "undisturbed", shown(stamp.Repository.Undisturbed), "unknown")
			wantUnknown(t, stamper.Now(t.Context()), "git_failed")
		})
	}
}

func TestEmptiedBranchFileIsNotANewRepository(t *testing.T) {
	t.Parallel()
	repo := seeded(t)
	repo.Write(".git/refs/heads/main", "")
	wantUnknown(t, stamperFor(t, repo.Dir).Now(t.Context()), "git_failed")
}

func TestBrokenSubmoduleIsNeverClean(t *testing.T) {
	t.Parallel()
	repo := withSubmodule(t)
	must(t, os.Remove(filepath.Join(repo.Dir, "sub/.git")))
	repo.Write("sub/.git/nothing", "")
	stamp := stamperFor(t, repo.Dir).Now(t.Context())
	equal(t, "the diagnostics", codes(stamp), "git_failed")
	equal(t, "clean", shown(stamp.Repository.Clean), "unknown")
	equal(t, "tree", stamp.Repository.Tree, "")
}

func TestRunThatRemovesTheScratchFolderIsNotUndisturbed(t *testing.T) {
	t.Parallel()
	repo := seeded(t)
	stamper := stamperFor(t, repo.Dir)
	stamp := stampRun(t, stamper, writer, func() {
		repo.Write("a.txt", "edited\n")
		must(t, os.RemoveAll(stamper.checkout.scratch))
	})
	equal(t, "the diagnostics", codes(stamp), "git_failed")
	equal(t, "undisturbed", shown(stamp.Repository.Undisturbed), "unknown")
	equal(t, "the diagnostics of the next stamp", codes(stamper.Now(t.Context())), "")
}

func TestFolderThatGitSkipsIsNeverClean(t *testing.T) {
	t.Parallel()
	repo := seeded(t)
	// Permissions do not stop root, but a path that is too long stops everyone.
	root, err := os.OpenRoot(repo.Dir)
	must(t, err)
	defer func() { must(t, root.Close()) }()
	deep := filepath.Join(slices.Repeat([]string{strings.Repeat("d", 200)}, 22)...)
	must(t, root.MkdirAll(deep, 0o755))
	must(t, root.WriteFile(filepath.Join(deep, "unseen"), nil, 0o644))

	stamp := stamperFor(t, repo.Dir).Now(t.Context())
	equal(t, "the diagnostics", codes(stamp), "unreadable_files")
	equal(t, "clean", shown(stamp.Repository.Clean), "unknown")
	equal(t, "tree", stamp.Repository.Tree, "")
	equal(t, "commit", stamp.Repository.Commit, repo.Git("rev-parse", "HEAD"))
}

func TestOnlyUnreadableFilesOfTheWorkTreeCount(t *testing.T) {
	t.Parallel()
	for stderr, skipped := range map[string]bool{
		"warning: could not open directory 'locked/': Permission denied\n":          true,
		"locked/a.txt: Permission denied\n":                                         true,
		"warning: unable to access '/root/.config/git/ignore': Permission denied\n": false,
	} {
		equal(t, stderr, errors.Is(skippedFiles(stderr), errUnreadable), skipped)
	}
}

// hangingFilter makes git wait for a filter that holds the returned pipe open.
func hangingFilter(t *testing.T, repo *gittest.Repo) (pipe string) {
	pipe = filepath.Join(repo.Dir, ".git", "pipe")
	must(t, syscall.Mkfifo(pipe, 0o600))
	repo.Git("config", "filter.hang.clean", "sleep 600 >.git/pipe; true")
	repo.Write(".git/info/attributes", "a.txt filter=hang\n")
	repo.Write("a.txt", "two\n")
	return pipe
}

func TestTimeLimitLeavesTheStampUnknown(t *testing.T) {
	t.Parallel()
	repo := seeded(t)
	hangingFilter(t, repo)
	stamper := stamperFor(t, repo.Dir)
	stamper.timeLimit = 200 * time.Millisecond
	wantUnknown(t, stampRun(t, stamper, writer, func() {}), "git_timeout")
}

func TestStoppingGitEndsItsChildren(t *testing.T) {
	t.Parallel()
	repo := seeded(t)
	path := hangingFilter(t, repo)
	stamper := stamperFor(t, repo.Dir)
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	stamped := make(chan Stamp)
	go func() { stamped <- stamper.Now(ctx) }()

	pipe, err := os.Open(path) // returns once the filter runs
	must(t, err)
	cancel()
	_, err = io.ReadAll(pipe) // returns once it is dead
	must(t, errors.Join(err, pipe.Close()))
	wantUnknown(t, <-stamped, "git_failed")
}

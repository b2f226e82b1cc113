package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	"github.com/majordomus/majordomus/internal/git/gittest"
)

func TestStampAgreesWithGit(t *testing.T) {
	t.Parallel()
	type repo = *gittest.Repo
	after := func(change func(*testing.T, repo)) func(*testing.T) repo {
		return func(t *testing.T) repo {
			r := seeded(t)
			change(t, r)
			return r
		}
	}
	sparse := func(option string) func(*testing.T) repo {
		return after(func(_ *testing.T, r repo) {
			r.Write("far/away/c.txt", "three\n")
			r.Commit("Add more")
			r.Git("sparse-checkout", "set", "--cone", option, "lib")
		})
	}
	for _, tc := range []struct {
		name, clean, codes string
		make               func(*testing.T) repo
	}{
		{"info/exclude", "true", "", after(func(_ *testing.T, r repo) {
			r.Write(".git/info/exclude", "*.tmp\n")
			r.Write("x.tmp", "x")
		})},
		{"autocrlf", "true", "", after(func(_ *testing.T, r repo) {
			r.Git("config", "core.autocrlf", "true")
			r.Write("a.txt", "one\r\n")
			r.Git("add", "a.txt")
		})},
		{"core.fileMode off", "true", "", after(func(t *testing.T, r repo) {
			r.Git("config", "core.fileMode", "false")
			must(t, os.Chmod(filepath.Join(r.Dir, "a.txt"), 0o755))
		})},
		{"a clean filter", "false", "", after(func(_ *testing.T, r repo) {
			r.Git("config", "filter.upper.clean", "tr a-z A-Z")
			r.Write(".gitattributes", "new.txt filter=upper\n")
		})},
		{"untracked files hidden from status", "false", "", after(func(_ *testing.T, r repo) {
			r.Git("config", "status.showUntrackedFiles", "no")
			r.Write("x", "x")
		})},
		{"a split index", "true", "", after(func(_ *testing.T, r repo) {
			r.Git("config", "core.splitIndex", "true")
			r.Git("update-index", "--split-index")
		})},
		{"a held index lock", "true", "", after(func(_ *testing.T, r repo) { r.Write(".git/index.lock", "") })},
		{"a linked worktree with a colon in its paths", "true", "", func(t *testing.T) repo {
			r := seeded(t)
			r.Git("clone", "--quiet", ".", "main:1")
			r.At("main:1").Git("worktree", "add", "--quiet", "../linked")
			return r.At("linked")
		}},
		{"a clean submodule", "true", "", func(t *testing.T) repo { return withSubmodule(t) }},
		{"a submodule on another commit", "false", "", func(t *testing.T) repo {
			r := withSubmodule(t)
			commitIn(r.At("sub"))
			return r
		}},
		{"a submodule that is not checked out", "true", "", func(t *testing.T) repo { return withSubmodule(t).Clone() }},
		{"nested repositories, one where a file was", "false", "", after(func(t *testing.T, r repo) {
			must(t, os.Remove(filepath.Join(r.Dir, "lib/b.txt")))
			r.Git("clone", "--quiet", ".", "lib/b.txt")
			r.Git("clone", "--quiet", ".", "nested")
		})},
		{"a sparse checkout", "true", "", sparse("--no-sparse-index")},
		{"a sparse index", "true", "", sparse("--sparse-index")},
		{"SHA-256", "true", "", func(t *testing.T) repo { return seeded(t, "--object-format=sha256") }},
		{"a shallow clone", "true", "", func(t *testing.T) repo {
			r := seeded(t)
			r.Commit("Second")
			return r.Clone("--depth=1")
		}},
		{"a detached HEAD", "true", "", after(func(_ *testing.T, r repo) { r.Git("checkout", "--quiet", "--detach") })},
		{"a merge conflict", "false", "", after(func(t *testing.T, r repo) {
			r.Git("checkout", "--quiet", "-b", "other")
			r.Write("a.txt", "theirs\n")
			r.Git("rm", "--quiet", "lib/b.txt")
			r.Commit("Theirs")
			r.Git("checkout", "--quiet", "main")
			r.Write("a.txt", "ours\n")
			r.Write("lib/b.txt", "ours\n")
			r.Commit("Ours")
			if exec.Command("git", "-C", r.Dir, "merge", "other").Run() == nil {
				t.Fatal("the merge had no conflict")
			}
			must(t, os.Remove(filepath.Join(r.Dir, "lib/b.txt")))
		})},
		{"no commit and no file", "true", "no_commit", func(t *testing.T) repo { return gittest.New(t) }},
		{"no commit and only records", "false", "no_commit", func(t *testing.T) repo {
			r := gittest.New(t)
			r.Write(".ai/plan.md", "plan\n")
			return r
		}},
	} {
		t.Run(tc.name, func(t *testing.T) {
			t.Parallel()
			r := tc.make(t)
			stamp := newOracle(t, r).check(t, stamperFor(t, r.Dir), func() {
				r.Write("a.txt", "edited\r\n")
				r.Write("new.txt", "new\r\n")
				r.Write("far/new.txt", "new\n")
			})
			equal(t, "clean", shown(stamp.Repository.Clean), tc.clean)
			equal(t, "the diagnostics", codes(stamp), tc.codes)
		})
	}
}

func TestGlobalExcludesCount(t *testing.T) {
	repo := seeded(t)
	repo.Git("config", "--unset", "core.excludesFile")
	home := repo.At(t.TempDir())
	home.Write("ignore", "*.tmp\n")
	home.Git("config", "--file", "config", "core.excludesFile", filepath.Join(home.Dir, "ignore"))
	t.Setenv("GIT_CONFIG_GLOBAL", filepath.Join(home.Dir, "config"))

	repo.Write("x.tmp", "x")
	stamp := newOracle(t, repo).check(t, stamperFor(t, repo.Dir), func() { repo.Write("y.tmp", "y") })
	equal(t, "clean", shown(stamp.Repository.Clean), "true")
	equal(t, "the changes", changed(stamp), "")
}

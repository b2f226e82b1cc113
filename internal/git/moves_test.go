package git

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

// shell runs a script at a checkout's root.
func shell(t *testing.T, repo *gittest.Repo, script string) {
	t.Helper()
	cmd := exec.CommandContext(t.Context(), "sh", "-ec", script)
	cmd.Dir = repo.Dir
	cmd.Env = append(os.Environ(), "GIT_AUTHOR_NAME=Test", "GIT_AUTHOR_EMAIL=test@example.com",
		"GIT_COMMITTER_NAME=Test", "GIT_COMMITTER_EMAIL=test@example.com")
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

// withBranches returns a repository whose branches each do one thing to main.
func withBranches(t *testing.T) *gittest.Repo {
	repo := seeded(t)
	shell(t, repo, `
		branch() { git switch -qc $1 main; echo $1 >$2; git add -A; git commit -qm $1; }
		branch adds lib/new.txt; branch edits a.txt; branch records .ai/plan.md
		git switch -q main`)
	return repo
}

// checkoutKinds each return a checkout of origin, and the folder in it where git acts.
var checkoutKinds = map[string]func(t *testing.T, origin *gittest.Repo) (stamped, acting *gittest.Repo){
	"clone": func(_ *testing.T, origin *gittest.Repo) (_, _ *gittest.Repo) {
		clone := origin.Clone("--config=transfer.unpackLimit=1")
		return clone, clone
	},
	"reftable": func(_ *testing.T, origin *gittest.Repo) (_, _ *gittest.Repo) {
		clone := origin.Clone(reftable)
		return clone, clone
	},
	"no reflogs": func(_ *testing.T, origin *gittest.Repo) (_, _ *gittest.Repo) {
		clone := origin.Clone("--config=core.logAllRefUpdates=false")
		return clone, clone
	},
	"linked worktree": func(t *testing.T, origin *gittest.Repo) (_, _ *gittest.Repo) {
		clone := origin.Clone()
		linked := clone.At(filepath.Join(t.TempDir(), "linked"))
		clone.Git("switch", "--quiet", "--detach")
		clone.Git("worktree", "add", "--quiet", linked.Dir, "main")
		return linked, linked
	},
	"submodule": func(t *testing.T, origin *gittest.Repo) (_, _ *gittest.Repo) {
		outer := seeded(t)
		// A local clone shares its objects' files, whose times the other cases would renew.
		own := t.TempDir()
		outer.Git("clone", "--quiet", "--mirror", "--no-hardlinks", origin.Dir, own)
		outer.Git("-c", "protocol.file.allow=always", "submodule", "--quiet", "add", own, "sub")
		outer.Commit("Add a submodule")
		return outer, outer.At("sub")
	},
}

type interimCase struct {
	name, before, run string
	// A run has no content, or changes it, if it begins with a dirty submodule or moves one.
	notInSubmodule bool
	rewritten      string
}

func stampInEachKind(t *testing.T, cases []interimCase, check func(*testing.T, interimCase, Stamp)) {
	origin := withBranches(t)
	for kind, makeCheckout := range checkoutKinds {
		for _, tc := range cases {
			if (kind == "submodule" && tc.notInSubmodule) || (kind == "reftable" && !hasReftable()) {
				continue
			}
			t.Run(kind+"/"+tc.name, func(t *testing.T) {
				t.Parallel()
				stamped, acting := makeCheckout(t, origin)
				shell(t, acting, tc.before)
				check(t, tc, stampRun(t, stamperFor(t, stamped.Dir), execution.RepositoryMutation, func() { shell(t, acting, tc.run) }))
			})
		}
	}
}

func TestRunIsDisturbedWhenGitMovesItsContent(t *testing.T) {
	t.Parallel()
	const edit, untracked = "echo edited >a.txt", "echo mine >lib/u.txt"
	stampInEachKind(t, []interimCase{
		{name: "a pull", run: "git pull -q origin adds", notInSubmodule: true},
		{name: "a sync", run: "git checkout -qB main origin/adds", notInSubmodule: true},
		{name: "a rebase", run: "git rebase -q origin/adds", notInSubmodule: true},
		{name: "a hard reset", run: "git reset -q --hard origin/adds", notInSubmodule: true},
		{name: "a cherry-pick", run: "git cherry-pick origin/adds", notInSubmodule: true},
		{name: "a squash merge", run: "git merge -q --squash origin/adds", notInSubmodule: true},
		{name: "a new file checked out", run: "git checkout origin/adds -- lib/new.txt", notInSubmodule: true},
		{name: "a pull and a prune of the reflog", run: "git pull -q origin adds; git reflog expire --expire=now --all; git gc -q", notInSubmodule: true},
		{name: "a switch to an edit and back", run: "git switch -q edits; git switch -q main"},
		{name: "a switch to a new file and back", run: "git switch -q adds; git switch -q main"},
		{name: "a reset and back", run: "git reset -q --hard origin/adds; git reset -q --hard ORIG_HEAD"},
		{name: "a sparse checkout and back", run: "git sparse-checkout set other; git sparse-checkout disable"},
		{name: "a sparse checkout of patterns and back", run: "git sparse-checkout set --no-cone /lib; git sparse-checkout set '/*'"},
		{name: "a folder moved and back", run: "git mv lib other; git mv other lib"},
		{name: "an aborted merge", run: "git merge -q --no-ff --no-commit origin/adds; git merge --abort"},
		{name: "a file checked out and back", run: "git checkout origin/edits -- a.txt; git checkout HEAD -- a.txt; git status"},
		{
			name: "a file checked out and back in a dirty checkout", before: untracked, notInSubmodule: true,
			run: "git checkout origin/edits -- a.txt; git checkout HEAD -- a.txt",
		},
		{name: "a patch applied to the index and back", run: "git diff main origin/edits | git apply --index; git restore -SW a.txt"},
		{name: "a stash and a pop", before: edit, run: "git stash; git stash pop", notInSubmodule: true},
		{name: "a stash, a pop and a commit", before: edit, run: "git stash; git stash pop; git commit -am Keep", notInSubmodule: true},
		{name: "a stash of one path", before: edit, run: "git stash -- a.txt; git stash pop", notInSubmodule: true},
		{name: "a stash of one staged path", before: edit + "; git add -A", run: "git stash -- a.txt; git stash pop --index", notInSubmodule: true},
		{name: "a stash of a removal", before: "rm a.txt", run: "git stash; git stash pop", notInSubmodule: true},
		{name: "a stash of untracked files", before: untracked, run: "git stash -u; git stash pop", notInSubmodule: true},
		{name: "a stash of one untracked path", before: untracked, run: "git stash -u -- lib/u.txt; git stash pop", notInSubmodule: true},
		{name: "a pop of an untracked file", before: untracked + "; git stash -u", run: "git stash pop"},
		{name: "an untracked file applied from a stash", before: untracked + "; git stash -u", run: "git stash apply"},
		{name: "a pop and a stash", before: edit + "; git stash", run: "git stash pop; git stash"},
		{name: "a pop and a stash of one path", before: edit + "; git stash", run: "git stash pop; git stash -- a.txt"},
		{name: "a pop and a stash of an untracked file", before: untracked + "; git stash -u", run: "git stash pop; git stash -u"},
	}, func(t *testing.T, _ interimCase, stamp Stamp) {
		equal(t, "undisturbed", shown(stamp.Repository.Undisturbed), "false")
		equal(t, "the move is named among "+codes(stamp), strings.Contains(codes(stamp), codeCheckoutMoved), true)
	})
}

func TestRunStaysUndisturbedWhenGitLeavesItsContent(t *testing.T) {
	t.Parallel()
	const regenerate = "rm lib/b.txt; echo two >lib/b.txt"
	const other = `"$(git rev-parse --absolute-git-dir)/other"`
	const otherWorktree = "git worktree add -q --detach " + other + "; echo edited >" + other + "/a.txt"
	const stashThere = "git -C " + other + " stash; "
	stampInEachKind(t, []interimCase{
		{name: "nothing"},
		{name: "a status and a fetch", run: "git status; git fetch -q"},
		{name: "a new branch and a new file", run: "git switch -qc fresh; echo out >out"},
		{name: "a commit of the start's work", before: "echo edited >a.txt; echo mine >u", run: "git add -A; git commit -m Keep", notInSubmodule: true},
		{name: "a commit of the run's files", run: "echo out >out; cp a.txt copy; git add -A; git commit -m Keep", notInSubmodule: true},
		{name: "a record", run: "echo new >.ai/r; git add .ai; git commit -m Record --only .ai; echo out >out", notInSubmodule: true},
		{name: "a sync of records", run: "git checkout -qB main origin/records", notInSubmodule: true},
		{name: "a pull of records", run: "git pull -q origin records", notInSubmodule: true},
		{name: "a copy and a status", run: "cp a.txt copy; git status"},
		{name: "a file moved and back", run: "git mv a.txt z.txt; git mv z.txt a.txt", rewritten: "a.txt"},
		{name: "a folder's mode set, and an add elsewhere", run: "chmod 755 lib; echo out >out; git add out", notInSubmodule: true},
		{name: "a touch", run: "touch a.txt", rewritten: "a.txt"},
		{name: "a touch of a dirty file", before: "echo mine >u", run: "touch u", rewritten: "u", notInSubmodule: true},
		{name: "a formatter among staged work", before: "echo edited >a.txt; git add -A", run: "echo edited >a.txt; git status", rewritten: "a.txt", notInSubmodule: true},
		{name: "a generator", run: regenerate, rewritten: "lib/b.txt"},
		{name: "a generator and a diff", run: regenerate + "; git status; git diff --exit-code", rewritten: "lib/b.txt"},
		{name: "a generator and an add", run: regenerate + "; git add -A; git diff --cached --exit-code", rewritten: "lib/b.txt"},
		{name: "a generator beside staged work", before: "echo edited >a.txt; git add a.txt", run: regenerate + "; git status", rewritten: "lib/b.txt", notInSubmodule: true},
		{name: "a stash elsewhere, and a generator", before: otherWorktree, run: stashThere + regenerate, rewritten: "lib/b.txt"},
		{name: "a stash elsewhere, a formatter and a status", before: otherWorktree, run: stashThere + "echo one >a.txt; git status", rewritten: "a.txt"},
	}, func(t *testing.T, tc interimCase, stamp Stamp) {
		rewritten := ""
		for _, d := range stamp.Diagnostics {
			if d.Code == codeFilesRewritten {
				_, rewritten, _ = strings.Cut(d.Summary, ": ")
			}
		}
		equal(t, "undisturbed, with "+codes(stamp)+",", shown(stamp.Repository.Undisturbed), "true")
		equal(t, "what was rewritten", strings.TrimPrefix(rewritten, "sub/"), tc.rewritten)
	})
}

package git

import (
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/git/gittest"
)

// workHelpers are shell functions. forge runs its arguments in the origin.
const workHelpers = `
	commit() { git add -A; git commit -qm "$1"; }
	forge() { (cd "$(git remote get-url origin | sed s,file://,,)"; eval "$1"); }
	team() { forge "$1; commit Team"; }
	propose() { git switch -qc fix; echo 1 >mine; commit One; sed -i.bak s/^1/one/ shared; rm shared.bak; commit Two; git push -q origin fix; }
	squash() { forge 'git merge -q --squash fix; git commit -qm Squashed'; }
	pull() { git switch -q main; git pull -q; }
`

func changedByWork(t *testing.T, before, after string, cloneArgs ...string) string {
	t.Helper()
	origin := gittest.New(t)
	origin.Write("shared", "1\n2\n3\n4\n5\n6\n7\n8\n")
	origin.Write("other", "other\n")
	origin.Commit("Start")
	clone := origin.Clone(cloneArgs...)
	shell(t, clone, workHelpers+before)
	stamper := stamperFor(t, clone.Dir)
	baseline := stamper.Work(t.Context(), nil).Baseline
	baseline.Found = baseline.Dirty
	shell(t, clone, workHelpers+after)
	work := stamper.Work(t.Context(), &baseline)
	must(t, work.Unknown)
	var paths []string
	for _, file := range work.Changed {
		paths = append(paths, file.Path)
	}
	return strings.Join(paths, " ")
}

func TestWorkStaysItsOwnHoweverItIsMerged(t *testing.T) {
	t.Parallel()
	const theirs = "team 'echo 1 >theirs'; "
	for name, tc := range map[string]struct{ before, after, want string }{
		"a squash":                       {after: "propose; " + theirs + "squash; pull", want: "mine shared"},
		"a squash, and the branch gone":  {after: "propose; squash; pull; git branch -qD fix; git push -q origin :fix", want: "mine shared"},
		"a squash, a fetch and a reset":  {after: "propose; " + theirs + "squash; git fetch -q; git reset -q --hard origin/main", want: "mine shared"},
		"a squash, and a new branch":     {after: "propose; " + theirs + "squash; pull; git switch -qc next", want: "mine shared"},
		"a squash into an edited file":   {after: "propose; team 'echo 9 >>shared'; squash; pull", want: "mine shared"},
		"a squash that was edited again": {after: "propose; squash; team 'echo 2 >mine'; pull", want: "mine shared"},
		"a squash of a removal":          {after: "git switch -qc fix; rm other; commit Gone; git push -q origin fix; squash; pull", want: "other"},
		"a rebase on the forge":          {after: "propose; " + theirs + "forge 'git cherry-pick main..fix'; pull", want: "mine shared"},
		"a merge commit":                 {after: "propose; " + theirs + "forge 'git merge -q --no-edit fix'; pull; git branch -qd fix", want: "mine shared"},
		"a change that was taken back": {
			after: "propose; git reset -q --hard HEAD~; team 'echo 9 >>shared'; git pull -q --rebase origin main", want: "mine",
		},
		"a change that was reverted": {
			after: "propose; git revert --no-edit HEAD; team 'echo 9 >>shared'; git pull -q --rebase origin main", want: "mine",
		},
		"a squash from before the start": {before: "propose; squash; pull", after: "team 'echo 2 >mine'; pull"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			equal(t, "what the work changed", changedByWork(t, tc.before, tc.after), tc.want)
		})
	}
}

func TestWithoutAReflogNothingThatCameInIsExempt(t *testing.T) {
	t.Parallel()
	changed := changedByWork(t, "", "propose; team 'echo 1 >theirs'; squash; pull", "--config=core.logAllRefUpdates=false")
	equal(t, "what the work changed", changed, "mine shared theirs")
}

func TestDiscardingWhatWasDirtyIsAChange(t *testing.T) {
	t.Parallel()
	const dirt = "echo edited >shared; echo new >new; rm other"
	const submodule = `git -c protocol.file.allow=always submodule -q add "$(git remote get-url origin)" sub; commit Sub; echo edited >sub/other`
	for name, tc := range map[string]struct{ before, after, want string }{
		"a checkout":             {dirt, "git checkout -q .", "other shared"},
		"a clean":                {dirt, "git clean -fdq", "new"},
		"a stash":                {dirt, "git stash -qu", "new other shared"},
		"a reset of staged work": {dirt + "; git add -A", "git reset -q --hard", "new other shared"},
		"a reset and a pull":     {dirt, "git reset -q --hard; team 'echo 9 >>shared'; pull", "other shared"},
		"a stash and a pop":      {dirt, "git stash -qu; git stash pop -q", ""},
		"a commit":               {dirt, "commit All", ""},
		"a squash of it":         {dirt, "git switch -qc fix; commit All; git push -q origin fix; squash; pull", ""},
		"ignoring it":            {dirt, "echo new >.gitignore", ".gitignore"},
		"in a submodule":         {submodule, "git -C sub checkout -q .", "sub"},
		"a submodule left alone": {submodule, "", ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			equal(t, "what the work changed", changedByWork(t, tc.before, tc.after), tc.want)
		})
	}
}

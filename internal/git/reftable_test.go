package git

import (
	"context"
	"os/exec"
	"strings"
	"sync"
	"testing"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

// reftable is the option of `git init` and `git clone` for that format.
const reftable = "--ref-format=reftable"

// hasReftable is false before git 2.45. `make test` also runs these tests on the newest git.
var hasReftable = sync.OnceValue(func() bool {
	usage, _ := exec.CommandContext(context.Background(), "git", "init", "-h").CombinedOutput()
	return strings.Contains(string(usage), "ref-format")
})

func inEachRefFormat(t *testing.T, test func(t *testing.T, cloneArgs ...string)) {
	t.Run("files", func(t *testing.T) {
		t.Parallel()
		test(t)
	})
	if hasReftable() {
		t.Run("reftable", func(t *testing.T) {
			t.Parallel()
			test(t, reftable)
		})
	}
}

func commitARecord(t *testing.T, repo *gittest.Repo) error {
	repo.Write(".ai/record.md", "record\n")
	return NewBranch(repo.Dir).CommitRecord(t.Context(), "ada", "Record", "x1", []string{".ai/record.md"})
}

func TestAPersonsUnfinishedActSurvivesSyncAndRecords(t *testing.T) {
	t.Parallel()
	const clashing = "git switch -qc side v1~; echo side >a.txt; git commit -qam Side; git commit -q --allow-empty -m More; git switch -q main; "
	for name, tc := range map[string]struct{ begin, abort string }{
		"a pick":                 {clashing + "! git cherry-pick side~", "git cherry-pick --abort"},
		"a revert":               {"git revert --no-commit HEAD", "git revert --abort"},
		"a merge":                {clashing + "! git merge side", "git merge --abort"},
		"a series between picks": {clashing + "! git cherry-pick side~ side; git checkout -q HEAD a.txt; git commit -q --allow-empty -m One; git update-ref HEAD HEAD~", "git cherry-pick --abort"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inEachRefFormat(t, func(t *testing.T, cloneArgs ...string) {
				origin, served := mirrored(t, cloneArgs...)
				shell(t, served, tc.begin)
				shell(t, origin, "echo new >new; git add new; git commit -qm New")
				equal(t, "the sync is refused", fault.Is(planSync(t, served), fault.Refused), true)
				equal(t, "the record's commit is refused", fault.Is(commitARecord(t, served), fault.Refused), true)

				shell(t, served, tc.abort)
				must(t, planSync(t, served))
				must(t, commitARecord(t, served))
			})
		})
	}
}

func TestABranchThatIsNamedLikeAPickHindersNothing(t *testing.T) {
	t.Parallel()
	inEachRefFormat(t, func(t *testing.T, cloneArgs ...string) {
		_, served := mirrored(t, cloneArgs...)
		served.Git("branch", "CHERRY_PICK_HEAD")
		must(t, commitARecord(t, served))
	})
}

func TestWorkIsUnknownDuringAPick(t *testing.T) {
	t.Parallel()
	inEachRefFormat(t, func(t *testing.T, cloneArgs ...string) {
		_, clone := mirrored(t, cloneArgs...)
		stamper := stamperFor(t, clone.Dir)
		baseline := stamper.Work(t.Context(), nil).Baseline
		shell(t, clone, "echo mine >a.txt; git commit -qam Mine; ! git cherry-pick v1; git add a.txt")
		unknown := stamper.Work(t.Context(), &baseline).Unknown
		equal(t, "the changes are unknown", unknown != nil, true)
		equal(t, "the reason", unknown.Error(), "a cherry-pick is under way")
	})
}

package git

import (
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

// mirrored returns a remote whose last commit, tagged v1, changes a.txt, and a clone of it.
func mirrored(t *testing.T, cloneArgs ...string) (origin, served *gittest.Repo) {
	origin = seeded(t)
	shell(t, origin, "echo changed >a.txt; git commit -qam Change; git tag -am One v1")
	return origin, origin.Clone(cloneArgs...)
}

func rivalOf(t *testing.T, repo *gittest.Repo, rev string) string {
	if rival := NewBranch(repo.Dir).TipOf(t.Context(), rev).Rival; rival != nil {
		return rival.Commit
	}
	return ""
}

func planSync(t *testing.T, repo *gittest.Repo) error {
	_, err := NewBranch(repo.Dir).PlanSync(t.Context(), SyncOptions{})
	return err
}

const commitRecord = "echo more >>.ai/plan.md; git commit -qam Record -m '" + recordTrailer + ": 1'"

func TestABranchWithCommitsThatItsUpstreamDroppedIsStuckUntilItFollows(t *testing.T) {
	t.Parallel()
	const rewind = "git reset -q --hard v1~"
	for name, tc := range map[string]struct{ servedBefore, upstream, servedAfter string }{
		"a rewind":            {upstream: rewind},
		"a replacement":       {upstream: rewind + "; git commit -q --allow-empty -m Other"},
		"under a record":      {servedBefore: commitRecord, upstream: rewind},
		"under own work":      {servedBefore: "touch mine; git add mine; git commit -qm Mine", upstream: rewind},
		"with no reflogs":     {servedBefore: "git config core.logAllRefUpdates false; rm -r .git/logs", upstream: rewind},
		"fetched by a person": {upstream: rewind, servedAfter: "git fetch -q"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			origin, served := mirrored(t)
			shell(t, served, tc.servedBefore)
			shell(t, origin, tc.upstream)
			shell(t, served, tc.servedAfter)
			branch := NewBranch(served.Dir)
			for _, when := range []string{"at first", "once the reflog has expired"} {
				err := planSync(t, served)
				equal(t, "the sync is refused "+when, fault.Is(err, fault.Refused) && strings.Contains(err.Error(), "dropped"), true)
				equal(t, "the rival "+when, rivalOf(t, served, "main"), origin.Git("rev-parse", "main"))
				equal(t, "the dropped file is old "+when, branch.UpstreamChanges(t.Context(), "a.txt"), true)
				served.Git("reflog", "expire", "--expire=now", "--all")
			}
			equal(t, "another file is old", branch.UpstreamChanges(t.Context(), "lib/b.txt"), false)
			_, stale, err := NewWorkspaces(served.Dir, t.TempDir()).Resolve(t.Context(), "main")
			must(t, err)
			equal(t, "a run is warned", stale != nil, true)

			remedy := strings.Split(fault.From(planSync(t, served)).Suggestion, "`")[1]
			shell(t, served, remedy)
			must(t, planSync(t, served))
			equal(t, "the rival after the remedy", rivalOf(t, served, "main"), "")
		})
	}
}

func TestUnpushedCommitsAndDroppedRecordsHinderNothing(t *testing.T) {
	t.Parallel()
	origin, served := mirrored(t)
	shell(t, origin, commitRecord)
	shell(t, served, "git pull -q; echo mine >a.txt; git commit -qam Mine")
	for _, upstream := range []string{"true", "git reset -q --hard HEAD~"} {
		shell(t, origin, upstream)
		must(t, planSync(t, served))
		equal(t, "the rival", rivalOf(t, served, "main"), "")
		equal(t, "the file is old", NewBranch(served.Dir).UpstreamChanges(t.Context(), "a.txt"), false)
	}
}

func TestACheckoutWithNoUpstreamIsComparedWithTheRemotesDefaultBranch(t *testing.T) {
	t.Parallel()
	for _, leave := range []string{"git checkout -q --detach", "git checkout -q -b mine"} {
		origin, served := mirrored(t)
		shell(t, served, leave+"; echo mine >lib/b.txt; git commit -qam Mine")
		shell(t, origin, "echo newer >a.txt; git commit -qam Newer")
		served.Git("fetch", "-q")
		branch := NewBranch(served.Dir)
		equal(t, "the remote's change makes the file old after "+leave, branch.UpstreamChanges(t.Context(), "a.txt"), true)
		equal(t, "a change of its own does after "+leave, branch.UpstreamChanges(t.Context(), "lib/b.txt"), false)
		served.Git("remote", "remove", "origin")
		equal(t, "the file is old with no remote", branch.UpstreamChanges(t.Context(), "a.txt"), false)
	}
}

func TestAMovedTagHasARivalAndIsNeverOverwritten(t *testing.T) {
	t.Parallel()
	for name, cloneArgs := range map[string][]string{"whole": nil, "shallow": {"--depth=1"}, "another remote name": {"--origin=team"}} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			origin, served := mirrored(t, cloneArgs...)
			own := served.Git("rev-parse", "v1")
			served.Git("branch", "v1")
			for _, move := range []string{"git commit -q --allow-empty -m Next; git tag -f v1", "git tag -fam Back v1 main~2"} {
				shell(t, origin, move)
				must(t, planSync(t, served))
				for _, rev := range []string{"v1", "refs/tags/v1", "v1^{commit}"} {
					equal(t, "the rival of "+rev, rivalOf(t, served, rev), origin.Git("rev-parse", "v1^{}"))
				}
			}
			equal(t, "the checkout's own tag", served.Git("rev-parse", "refs/tags/v1"), own)

			for _, agreement := range []string{"git tag -fam Again v1 main~", "git tag -f v1 main; git tag -d v1"} {
				shell(t, origin, agreement)
				must(t, planSync(t, served))
				equal(t, "the rival after "+agreement, rivalOf(t, served, "v1"), "")
			}
		})
	}
}

func TestARunOnAMovedTagIsRefusedWithoutASync(t *testing.T) {
	t.Parallel()
	origin, served := mirrored(t)
	served.Git("tag", "mine")
	origin.Git("tag", "-f", "v1", "main~")
	spaces := NewWorkspaces(served.Dir, t.TempDir())
	_, _, refusal := spaces.Resolve(t.Context(), "v1")
	equal(t, "it is refused", fault.Is(refusal, fault.Refused), true)

	shell(t, served, strings.Split(fault.From(refusal).Suggestion, "`")[1])
	for tag, commit := range map[string]string{"v1": origin.Git("rev-parse", "v1"), "mine": served.Git("rev-parse", "HEAD")} {
		revision, stale, err := spaces.Resolve(t.Context(), tag)
		must(t, err)
		must(t, stale)
		equal(t, "the commit of "+tag, revision.Commit, commit)
	}

	served.Git("remote", "set-url", "origin", t.TempDir())
	_, stale, err := spaces.Resolve(t.Context(), "v1")
	must(t, err)
	equal(t, "a remote that is away gives a warning", stale != nil, true)
}

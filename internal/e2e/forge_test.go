package e2e

import (
	"net/http"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
)

func TestAStatusFollowsItsVerdict(t *testing.T) {
	t.Parallel()
	f := newForged(t, "")
	dev, commit := f.dev(), f.push("code", "fine")
	f.shows(commit, "pending: test has not run")
	dev.exec(0, "test")
	f.shows(commit, "success: 1 ran")
	failure := dev.with("FAIL=1").exec(1, "test")
	f.shows(commit, "failure: test failed")
	dev.exits(0, "evidence", "retract", failure.ID, "--why", "A bad machine")
	f.shows(commit, "pending: test has")
	pass := dev.exec(0, "test")
	f.shows(commit, "success: 1 ran")

	reworded := f.push("README.md", "# Better shop\n")
	f.shows(reworded, "success: 1 carried")
	f.awaitSent()
	f.Restart()
	dev.exits(0, "evidence", "retract", pass.ID, "--why", "A bad machine")
	f.shows(reworded, "pending")
	equal(t, "the number of statuses", len(f.forge.history(reworded)), 2)
}

func TestASyncByHandFindsAPushThatNoHookToldOf(t *testing.T) {
	t.Parallel()
	f := newForged(t, "")
	f.shows(f.push("code", "told"), "pending")
	untold := pushFeature(f.people, "code", "untold")
	f.dev().exits(0, "sync")
	f.shows(untold, "pending: test has not run")
}

func TestAPushIsVerifiedOnceAndANewerOneCancelsIt(t *testing.T) {
	t.Parallel()
	f := newForged(t, "run: true")
	f.shows(f.repo.Git("rev-parse", "HEAD"), "success: 1 ran")
	f.shows(f.push("code", "broken"), "failure: test failed")
	f.shows(f.push("code", "mended"), "success: 1 ran")
	f.shows(f.push("README.md", "# Better shop\n"), "success: 1 carried")
	f.hasRun("ran ran ran")

	release := f.latch("go")
	held := f.push("hold", "go")
	f.shows(held, "pending: Checks are running")
	older := f.awaitRun("capability=test&commit=" + held)
	newer := f.push("code", "newer")
	equal(t, "the older run's state", f.Wait(older).State, execution.Cancelled)
	f.awaitRun("capability=test&state=running&commit=" + newer)

	f.Kill()
	f.Restart()
	f.until("a second run", func() bool { return len(f.list("capability=test&commit="+newer)) == 2 })
	release()
	f.shows(newer, "success: 1 ran")
}

func TestARedefinedCheckFailsUntilItIsAccepted(t *testing.T) {
	t.Parallel()
	f := newForged(t, "run: true")
	commit := f.push("majordomus.yaml", strings.Replace(readFile(t, f.people.Dir, "majordomus.yaml"), "echo ran", "exit; echo ran", 1))
	f.shows(commit, "failure: test is redefined")
	equal(t, "runs of it", len(f.list("commit="+commit)), 0)
	f.dev().exits(0, "evidence", "accept", "test", "--rev", commit, "--why", "Reviewed")
	f.shows(commit, "success: 1 ran")
}

func TestAForksCodeWaitsForAnOperator(t *testing.T) {
	t.Parallel()
	f := newForged(t, "run: true")
	f.people.Write("code", "a stranger's")
	commit := f.people.Commit("Offer a change")
	f.people.Git("push", "-q", "origin", "HEAD:refs/pull/7/head")
	pull := map[string]any{
		"number": 7, "state": "open",
		"head": map[string]any{"sha": commit, "ref": "main", "repo": map[string]any{"id": 2}},
		"base": map[string]any{"ref": "main", "repo": map[string]any{"id": 1}},
	}
	f.forge.change(func() { f.forge.pulls = []any{pull} })
	equal(t, "the hook's outcome", f.deliver("pull_request", "1", hookSecret, map[string]any{"pull_request": pull}), "accepted")
	f.shows(commit, "pending: A fork's checks wait")
	equal(t, "runs of it", len(f.list("commit="+commit)), 0)
	f.dev().exits(0, "verify", "--rev", commit)
	f.shows(commit, "success: 1 ran")
}

func TestOnlyASignedAndNewHookIsHandled(t *testing.T) {
	t.Parallel()
	f := newForged(t, "run: true")
	first := f.repo.Git("rev-parse", "HEAD")
	f.shows(first, "success")
	equal(t, "a first delivery", f.deliver("push", "1", hookSecret, pushOf("main", first)), "accepted")
	f.Restart()
	equal(t, "the same after a restart", f.deliver("push", "1", hookSecret, pushOf("main", first)), "repeated")
	equal(t, "a wrong signature", f.deliver("push", "2", "a guess", pushOf("main", first)), "unauthorized")
	equal(t, "a tag", f.deliver("push", "3", hookSecret, map[string]any{"ref": "refs/tags/v1", "after": first}), "ignored")
	other := pushOf("main", first)
	other["repository"] = map[string]any{"full_name": "acme/other"}
	equal(t, "another repository's", f.deliver("push", "4", hookSecret, other), "ignored")
	f.shows(f.push("README.md", "# Better shop\n"), "success: 1 carried")
	equal(t, "the calls of verify.run", len(f.list("capability=verify.run")), 1)
}

func TestSyncFindsPushesWithNoHook(t *testing.T) {
	t.Parallel()
	f := newForged(t, "run: true", harness.Args("--sync", "200ms"))
	f.shows(f.repo.Git("rev-parse", "HEAD"), "success")
	f.shows(pushFeature(f.people, "code", "broken"), "failure: test failed")
}

func TestAStatusOutlastsAnOutageAndACrash(t *testing.T) {
	t.Parallel()
	f := newForged(t, "")
	dev, commit := f.dev(), f.push("code", "fine")
	dev.exec(0, "test")
	f.shows(commit, "success")
	f.forge.change(func() { f.forge.answer = http.StatusBadGateway })
	dev.with("FAIL=1").exec(1, "test")
	f.Kill()
	f.forge.change(func() { f.forge.answer = http.StatusCreated })
	f.Restart()
	f.shows(commit, "failure")

	// The forge keeps this success though it answers with an error, so the same failure must be sent again.
	f.forge.change(func() { f.forge.answer, f.forge.keepsAnyway = http.StatusGatewayTimeout, true })
	dev.exec(0, "test")
	f.shows(commit, "success")
	f.Kill()
	dev.with("FAIL=1").exits(1, "exec", "test")
	f.forge.change(func() { f.forge.answer, f.forge.keepsAnyway = http.StatusBadGateway, false })
	f.Restart()
	dev.exits(0, "exec", "--flush")
	f.forge.change(func() { f.forge.answer = http.StatusCreated })
	f.shows(commit, "failure")
}

func TestNoSuccessStandsUnderAPolicyThatIsOldOrBroken(t *testing.T) {
	t.Parallel()
	f := newForged(t, "run: true")
	commit := f.push("code", "fine")
	f.shows(commit, "success")
	config := readFile(t, f.repo.Dir, "majordomus.yaml")
	for _, unreadable := range []string{"verify: [", ""} {
		f.repo.Write("majordomus.yaml", unreadable)
		f.shows(commit, "pending: The server cannot judge")
		f.repo.Write("majordomus.yaml", config)
		f.shows(commit, "success")
	}

	f.people.Git("checkout", "-q", "main")
	reconfigure(t, f.people, "verify: [test]", "verify: [test, test@mac]")
	stricter := f.people.Commit("Ask for macOS too")
	f.people.Git("push", "-q", "origin", "main")
	f.deliver("push", "1", hookSecret, pushOf("main", stricter))
	f.shows(commit, "pending: The server has yet to sync")
}

func TestNoCommandGetsTheKeysOfTheForge(t *testing.T) {
	t.Parallel()
	f := newForged(t, "")
	const prying = `run: 'echo "[$SETTER$SIGNER] $(cat leaked)"'`
	config := "verify: [test]\ncommands: {test: {workspace: isolated, " + prying + "}}\n"
	f.people.Write("leaked", forgeToken)
	commit := f.push("majordomus.yaml", config)
	f.shows(commit, "failure: test is redefined")
	dev := f.dev()
	dev.exits(0, "evidence", "accept", "test", "--rev", commit, "--why", "Overlooked")
	dev.exits(0, "verify", "--rev", commit)
	equal(t, "the log", f.Log(f.list("capability=test")[0]), "[] ***\n")
}

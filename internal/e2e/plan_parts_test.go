package e2e

import (
	"fmt"
	"slices"
	"testing"

	"github.com/majordomus/majordomus/internal/feature/plan"
)

const partsConfig = `
verify: [lint]
commands:
  lint: {run: 'true'}
  test: {run: 'test -z "$FAIL"'}
  e2e: {run: echo e2e, needs: [test]}
  spoil: {run: 'test -z "$FAIL" || { echo >>log.txt; exit 1; }'}
  ci: {run: majordomus exec test}
gates: {merge: {definitions: served, flaky: refuse}}
`

// workOnIssue starts a task for I0001, which has one line of validation, and does some work.
func workOnIssue(t *testing.T, planKeys, validation string) (*project, *laptop) {
	p := newPlan(t, partsConfig+fmt.Sprintf("plan: {evidence: strict, %s}", planKeys))
	p.laptop("").exits(0, "plan", "edit", "I0001", "--validation", validation)
	p.repo.Commit("Say how to validate it")
	dev := p.laptop("")
	dev.exits(0, "start", "--issue", "I0001", "--scope", ".")
	dev.Write("till.go", "package till")
	return p, dev
}

func TestAValidationFallsWithTheChecksBehindIt(t *testing.T) {
	t.Parallel()
	for name, validation := range map[string]string{
		"started":                  "majordomus exec test",
		"started by more shell":    "(majordomus exec test)",
		"started by a command":     "majordomus exec ci",
		"repeated after &&":        `true && test -z "$FAIL"`,
		"needed by a repeated one": "echo e2e && true",
		"repeated before a pipe":   `test -z "$FAIL" 2>&1 | tail -5`,
		"verified":                 "majordomus verify test",
		"needed":                   "majordomus exec e2e",
		"repeated":                 `test -z "$FAIL"`,
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p, dev := workOnIssue(t, "", validation)
			dev.exits(0, "plan", "prove", "I0001")
			equal(t, "the proof at first", p.issue("I0001").Evidence[0].Standing, plan.Proven)

			failure := dev.with("FAIL=1").exec(1, "test")
			contains(t, p.issue("I0001").Evidence[0].NotProven, failure.ID)
			dev.says(10, failure.ID, "plan", "done", "I0001")

			dev.exec(0, "test")
			dev.says(0, "I0001 is DONE", finishCompleted...)
		})
	}
}

func TestAValidationFallsWithARetractedPassBehindIt(t *testing.T) {
	t.Parallel()
	p, dev := workOnIssue(t, "", "majordomus verify test")
	dev.exits(0, "plan", "prove", "I0001")
	dev.exits(0, "evidence", "retract", dev.verdict("test").ExecutionID, "--why", "It ran nothing")
	contains(t, p.issue("I0001").Evidence[0].NotProven, "was retracted")
	dev.says(0, "I0001 is DONE", finishCompleted...)
	equal(t, "test has run again", dev.verdict("test").Verified, true)
}

func TestAValidationIsNotRevivedByRetractingTheFailureThatTookItBack(t *testing.T) {
	t.Parallel()
	p, dev := workOnIssue(t, "", `test -z "$FAIL"`)
	dev.exits(0, "plan", "prove", "I0001")
	proof := p.issue("I0001").Evidence[0].Proof.ExecutionID
	failure := dev.with("FAIL=1").exec(1, "test")
	dev.says(10, "`majordomus exec test`", "plan", "evidence", "I0001", "--covers", "validation", "--execution", proof)
	dev.exits(0, "evidence", "retract", failure.ID, "--why", "A full disk")
	dev.says(10, "that was retracted", "plan", "done", "I0001")
	dev.says(0, "I0001 is DONE", finishCompleted...)
}

func TestAPipeHidesNoFailureFromAValidation(t *testing.T) {
	t.Parallel()
	_, dev := workOnIssue(t, "", "majordomus exec test | tail -5")
	dev.with("FAIL=1").says(10, "started a check that stands as failed", finishCompleted...)
	dev.exits(0, "evidence", "retract", dev.verdict("test").ExecutionID, "--why", "A full disk")
	dev.with("FAIL=1").says(10, "started a check that stands as failed", finishCompleted...)
	dev.exec(0, "test")
	dev.says(0, "I0001 is DONE", finishCompleted...)
}

func TestAValidationFallsWithACheckThatGaveNoResult(t *testing.T) {
	t.Parallel()
	_, dev := workOnIssue(t, "", "touch log.txt; majordomus exec spoil; rm log.txt")
	dev.with("FAIL=1").says(10, "which was disturbed", finishCompleted...)
	dev.says(0, "I0001 is DONE", finishCompleted...)
}

func TestAValidationFallsWithWhatItHadTheServerVerify(t *testing.T) {
	t.Parallel()
	_, dev := workOnIssue(t, "", "majordomus verify --rev origin/main | tail -3")
	dev.says(10, "did not find its checks verified", "plan", "prove", "I0001")
}

func TestDoneDoesNotPassOverALaterValidationWhosePipeHidAFailure(t *testing.T) {
	t.Parallel()
	_, dev := workOnIssue(t, "", "majordomus exec test | tail -5")
	dev.exits(0, "plan", "prove", "I0001")
	dev.Write("till.go", "package broken")
	dev.with("FAIL=1").exits(10, "plan", "prove", "I0001")
	dev.says(10, "started a check that stands as failed", "plan", "done", "I0001")
	dev.says(0, "I0001 is DONE", finishCompleted...)
}

func TestOnePartOfAValidationIsNoProofWhileAnotherStandsAsFailed(t *testing.T) {
	t.Parallel()
	_, dev := workOnIssue(t, "", "majordomus exec lint && majordomus exec test")
	record := []string{"plan", "evidence", "I0001", "--covers", "validation", "--execution", dev.exec(0, "lint").ID}
	dev.with("FAIL=1").exec(1, "--variant", "linux", "test")
	dev.says(10, "`majordomus exec --variant linux test`", record...)
	dev.exec(0, "--variant", "linux", "test")
	dev.exits(0, record...)
}

func TestARepeatedCommandLiftsNoFailureOfItsNeed(t *testing.T) {
	t.Parallel()
	_, dev := workOnIssue(t, "", "echo e2e")
	dev.with("FAIL=1").exec(1, "test")
	dev.says(10, "needs test, which failed", "plan", "prove", "I0001")
	dev.exec(0, "e2e")
	dev.exits(0, "plan", "prove", "I0001")
}

func TestATaskIsNotCompletedAfterTheValidationOfItsDoneIssueHasFailed(t *testing.T) {
	t.Parallel()
	_, dev := workOnIssue(t, "", "majordomus exec test")
	dev.exits(0, "plan", "prove", "I0001")
	dev.exits(0, "plan", "done", "I0001")
	dev.Write("till.go", "package broken")
	dev.with("FAIL=1").exits(1, "plan", "prove", "I0001")
	dev.says(10, "the newest run of the validation of I0001 failed", finishCompleted...)
	dev.exits(0, "plan", "prove", "I0001")
	dev.says(0, "I0001 is DONE", finishCompleted...)
}

func TestATasksLineOfShellFallsWithTheCommandThatItRepeats(t *testing.T) {
	t.Parallel()
	dev := newProject(t, partsConfig).laptop("")
	dev.startTask("--scope", ".")
	dev.Write("till.go", "package till")
	dev.exits(0, "verify")
	dev.with("FAIL=1").exec(1, "test")
	finish := []string{"finish", "--outcome", "completed", "-m", wholeNote, "--verify-command", `test -z "$FAIL" | tail -5`}
	dev.with("FAIL=1").says(10, "rests on test, which failed", finish...)
	dev.exec(0, "test")
	dev.exits(0, finish...)
}

func TestAValidationDoesNotGetACheckPastThePlansGate(t *testing.T) {
	t.Parallel()
	for refusal, spoil := range map[string]func(*laptop){
		"test is redefined":     func(dev *laptop) { reconfigure(dev.t, dev.Repo, `'test -z "$FAIL"'`, "'true'") },
		"refuses a flaky check": func(dev *laptop) { dev.with("FAIL=1").exec(1, "test") },
	} {
		t.Run(refusal, func(t *testing.T) {
			t.Parallel()
			p, dev := workOnIssue(t, "gate: merge", "majordomus exec test")
			spoil(dev)
			dev.says(10, refusal, finishCompleted...)
			equal(t, "its evidence", len(p.issue("I0001").Evidence), 0)
		})
	}
}

func TestACitedRunFallsWithItsNeed(t *testing.T) {
	t.Parallel()
	dev := newProject(t, partsConfig).laptop("")
	dev.startTask("--scope", ".")
	dev.Write("till.go", "package till")
	dev.exits(0, "verify", "lint", "e2e")
	finish := slices.Concat(finishCompleted, []string{"--verify-execution", dev.verdict("e2e").ExecutionID})
	dev.with("FAIL=1").exec(1, "test")
	dev.says(10, "needs test, which failed", finish...)
	dev.exec(0, "e2e")
	dev.feed(wholeNote, 0, finish...)
}

package e2e

import (
	"crypto/sha256"
	"fmt"
	"os"
	"runtime"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

const (
	aPass    = `<testcase classname="till" name="adds"/>`
	aSkip    = `<testcase classname="till" name="prints"><skipped/></testcase>`
	aFailure = `<testcase classname="till" name="rounds"><failure message="got 3"/></testcase>`
)

func junit(cases ...string) string { return "<testsuite>" + strings.Join(cases, "") + "</testsuite>" }

const buildConfig = `
commands:
  prepare: {run: 'true', facts: {other: echo not mine}}
  build:
    dir: web
    needs: [prepare]
    secrets: [DEPLOY]
    facts:
      tool: printf '\nv1 with %s\nmore\n' "$DEPLOY"
      java: echo 17 >&2
      absent: exit 3
    artifacts: [dist/*.tgz, "!dist/skipped.tgz", nothing]
    steps:
      - {name: pack, run: 'mkdir -p ../dist; printf new > ../dist/new.tgz; touch ../dist/skipped.tgz'}
      - {name: test, run: [sh, -c, 'sed "s/got 3/got $DEPLOY/" results.xml > "$MAJORDOMUS_RESULTS/unit.xml"']}
`

func TestARunRecordsWhatRanAndWhatItLeftWhereverItRuns(t *testing.T) {
	t.Parallel()
	temporal := harness.NewTemporal(t).Start()
	const secret = "DEPLOY=" + workersSecret
	p, people := newSharedProject(t, buildConfig, temporal.Option(), harness.Env(secret))
	p.repo.Write("web/results.xml", junit(aPass, aSkip, aFailure))
	p.repo.Write(".gitignore", "dist\n")
	p.repo.Commit("Add the results")
	p.repo.Git("push", "-q", "origin", "HEAD")
	dev := p.laptop(p.token("dev", auth.Reporter)).with(secret)

	digest := func(text string) string { return fmt.Sprintf("%x", sha256.Sum256([]byte(text))) }
	made := execution.Artifact{Path: "dist/new.tgz", Size: 3, SHA256: digest("new")}
	check := func(id string, dirty []string, artifacts ...execution.Artifact) {
		t.Helper()
		x := succeeded(t, p.get(id))
		equal(t, "the setup", x.Setup, execution.Setup{OS: runtime.GOOS, Arch: runtime.GOARCH, Definition: []execution.DefinedStep{
			{Name: "prepare", Run: "true"},
			{Name: "pack", Dir: "web", Run: "mkdir -p ../dist; printf new > ../dist/new.tgz; touch ../dist/skipped.tgz"},
			{Name: "test", Dir: "web", Run: `sh -c 'sed "s/got 3/got $DEPLOY/" results.xml > "$MAJORDOMUS_RESULTS/unit.xml"'`},
		}})
		equal(t, "the yield", x.Yield, execution.Yield{
			Facts: map[string]string{"tool": "v1 with ***", "java": "17"}, Artifacts: artifacts, Tests: &execution.TestCounts{Passed: 1, Failed: 1, Skipped: 1},
		})
		equal(t, "the dirty paths and their count", []any{x.Repository.DirtyPaths, x.Repository.DirtyCount}, []any{dirty, len(dirty)})
		equal(t, "the diagnostics", diagnosticCodes(x), []string{"fact_unknown", "tests_failed", "artifact_missing"})
		contains(t, p.Do("GET", "/executions/"+id+"/tests", "").Body, "got ***")
	}
	leftOver := execution.Artifact{Path: "dist/old.tgz", Size: 3, SHA256: digest("old"), LeftOver: true}
	for _, checkout := range []*laptop{p.ownCheckout(), dev} {
		checkout.Write("dist/old.tgz", "old")
		checkout.Write("README.md", "edited")
		checkout.Write("notes/new.txt", "")
	}
	dirty := []string{"README.md", "notes/new.txt"}
	check(p.Run("command.build", "{}").ID, dirty, made, leftOver)
	check(dev.exec(0, "build").ID, dirty, made, leftOver)

	reconfigure(t, p.repo, "dir: web", "dir: web\n    queue: big")
	p.repo.Commit("Build on a worker")
	p.repo.Git("push", "-q", "origin", "HEAD")
	(&fleet{project: p, people: people, temporal: temporal}).hire()
	check(p.Run("command.build", "{}").ID, nil, made)
	equal(t, "the secret is stored", p.stores(workersSecret), false)
}

func TestARecordNamesTheFirstDirtyPathsAndAListNone(t *testing.T) {
	t.Parallel()
	p := newProject(t, "commands: {test: {run: 'true'}}")
	for i := range 250 {
		p.repo.Write(fmt.Sprintf("new/%03d", i), "")
	}
	stamp := p.Run("command.test", "{}").Repository
	equal(t, "the count, and the last path named", []any{stamp.DirtyCount, stamp.DirtyPaths[199:]}, []any{250, []string{"new/199"}})
	listed := decode[execution.List](t, p.Do("GET", "/executions", "").Body).Items[0]
	equal(t, "a list's count, paths and steps", []int{listed.Repository.DirtyCount, len(listed.Repository.DirtyPaths), len(listed.Definition)}, []int{250, 0, 0})
}

func TestWithResultsAnExitOfZeroIsNotEnough(t *testing.T) {
	t.Parallel()
	p := newTeam(t, `
verify: [test]
commands:
  test: {run: 'eval "$WORK"', results: ["out/**/unit*.xml", $MAJORDOMUS_RESULTS/e2e.xml]}
`)
	p.repo.Write(".gitignore", "out\n")
	p.repo.Commit("Ignore the results")
	token := p.token("dev", auth.Reporter)
	writes := func(unit, e2e string) string {
		return fmt.Sprintf(`mkdir -p out/a; printf '%s' > out/a/unit.xml; printf '%s' > "$MAJORDOMUS_RESULTS/e2e.xml"`, unit, e2e)
	}
	onlyE2E := fmt.Sprintf(`printf '%s' > "$MAJORDOMUS_RESULTS/e2e.xml"`, junit(aPass))
	for _, c := range []struct{ name, earlier, work, code, says string }{
		{name: "no test", work: writes(junit(), junit()), code: "no_tests", says: "no test ran"},
		{name: "only skips", work: writes(junit(aSkip), junit()), code: "no_tests", says: "all 1 were skipped"},
		{name: "a failure", work: writes(junit(aPass), junit(aFailure)), code: "tests_failed", says: "1 of its 2 tests failed"},
		{name: "a file cut short", work: writes("<testsuite>"+aPass, junit(aPass)), code: "results_unreadable", says: "out/a/unit.xml"},
		{name: "an empty file", work: writes("", junit(aPass)), code: "results_unreadable", says: "out/a/unit.xml"},
		{name: "one of two files", work: onlyE2E, code: "results_missing", says: "wrote none to out/**/unit*.xml"},
		{name: "an earlier run's file", earlier: junit(aPass), work: onlyE2E, code: "results_missing", says: "left from an earlier run"},
		{name: "an earlier run's file with a new mode", earlier: junit(aPass), work: onlyE2E + "; chmod -R g+w out", code: "results_missing", says: "left from an earlier run"},
		{name: "too many", code: "results_too_large", says: "over 200000 tests",
			work: onlyE2E + `; mkdir out; { echo '<testsuite>'; seq -f '<testcase name="%.0f"/>' 200000; echo '</testsuite>'; } > out/unit.xml`},
	} {
		t.Log(c.name)
		dev := p.laptop(token).with("WORK=" + c.work)
		if c.earlier != "" {
			dev.Write("out/a/unit.xml", c.earlier)
		}
		x := p.get(dev.answers(10, "test:failed", "verify").Commands[0].ExecutionID)
		failedWith(t, x, fault.CommandFailed)
		contains(t, x.Error.Message, "exited with code 0, but", c.says)
		equal(t, "the diagnostics", diagnosticCodes(x), []string{c.code})
	}

	summary := p.laptop(token).with("WORK="+writes(junit(), junit())).exits(1, "exec", "test").Stderr
	equal(t, "how often exec tells the cause", strings.Count(summary, "no test ran"), 1)
	equal(t, "how often exec tells the remedy", strings.Count(summary, "Check the runner's filter"), 1)

	dev := p.laptop(token).with("WORK=" + writes(junit(aPass, aSkip), junit(aPass)))
	dev.Write("out/unit-of-a-deleted-class.xml", junit(aFailure))
	for range 2 {
		equal(t, "the counts", dev.exec(0, "test").Tests, &execution.TestCounts{Passed: 2, Skipped: 1})
	}
	dev.answers(0, "test:exact", "verified")
}

func TestANeedAnswersForItsOwnResults(t *testing.T) {
	t.Parallel()
	p := newTeam(t, `
commands:
  unit: {run: 'printf "$UNIT" > "$MAJORDOMUS_RESULTS/unit.xml"', results: $MAJORDOMUS_RESULTS}
  pack: {run: 'ls "$MAJORDOMUS_RESULTS"', needs: [unit]}
`)
	temporary := t.TempDir()
	dev := p.laptop(p.token("dev", auth.Reporter)).with("TMPDIR=" + temporary)
	failed := dev.with("UNIT="+junit(aFailure)).exec(1, "pack")
	equal(t, "the counts after a need's failure", failed.Tests, &execution.TestCounts{Failed: 1})
	passed := dev.with("UNIT="+junit(aPass)).exec(0, "pack")
	equal(t, "there are no counts after a need's pass", passed.Tests == nil, true)
	equal(t, "the log", p.Log(passed.ID), "")
	left, err := os.ReadDir(temporary)
	must(t, err)
	equal(t, "folders left behind", len(left), 0)
}

func TestTestsThatWaitOnDiskArriveWhole(t *testing.T) {
	t.Parallel()
	p := newTeam(t, `
commands:
  test:
    run: |
      { echo '<testsuite>'; seq -f '<testcase name="a test with a long name, number %.0f"/>' 30000; echo '</testsuite>'; } > "$MAJORDOMUS_RESULTS/all.xml"
`)
	dev := p.laptop(p.token("dev", auth.Reporter))
	p.Stop()
	dev.exits(0, "exec", "test")
	p.Restart()
	dev.exits(0, "exec", "--flush")
	equal(t, "the counts", p.get(p.list("capability=test")[0]).Tests, &execution.TestCounts{Passed: 30000})
}

func TestAReportCannotCountTestsThatItDidNotSend(t *testing.T) {
	t.Parallel()
	p := newTeam(t, "")
	id := decode[execution.Receipt](t, p.Do("POST", "/reports", `{"capability": "command.test", "repository": {}}`).Body).ID
	for range 2 {
		sent := p.Do("POST", "/reports/"+id+"/events", `{"tests": [{"name": "rounds", "outcome": "failed"}]}`)
		equal(t, "the tests that the server has", decode[execution.Receipt](t, sent.Body).Tests, 1)
	}
	refused(t, p.Do("POST", "/reports/"+id+"/events", `{"tests_from": 2, "tests": [{"name": "adds", "outcome": "passed"}]}`), 409, fault.Refused)
	refused(t, p.Do("POST", "/reports/"+id+"/events", `{"tests_from": 1, "tests": [{"name": "adds", "outcome": "ok"}]}`), 400, fault.InvalidInput)
	refused(t, p.Do("POST", "/reports/"+id+"/finish", `{"state": "succeeded", "tests": {"passed": 1, "failed": 0, "skipped": 0}}`), 409, fault.Refused)
	p.Do("POST", "/reports/"+id+"/finish", `{"state": "failed", "tests": {"passed": 0, "failed": 1, "skipped": 0}}`)
	equal(t, "the counts", p.get(id).Tests, &execution.TestCounts{Failed: 1})
}

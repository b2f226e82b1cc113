package e2e

import (
	"testing"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

// A team upgrades its server, laptops and CI on different days. These tests pair
// the last release's program with today's, each way round.

const pairConfig = `
verify: [test]
commands:
  test: {run: 'echo tested; test -z "$FAIL"'}
  format: {run: echo tidy > tidy.txt, effect: repository_mutation}
  deploy: {run: 'echo $DEPLOY', secrets: [DEPLOY]}
  outer: {run: majordomus exec test}
`

// edition is one build's CLI in a checkout.
type edition struct {
	*laptop
	program string
}

// editions returns the released CLI and today's, in one checkout.
func (p *project) editions(role auth.Role) (released, today edition) {
	p.t.Helper()
	dev := p.laptop(p.token("dev", role))
	return edition{dev, harness.Released(p.t)}, edition{dev, harness.Binary()}
}

func (e edition) with(env ...string) edition { return edition{e.laptop.with(env...), e.program} }

func (e edition) exits(code int, args ...string) harness.Result {
	e.t.Helper()
	return exited(e.t, harness.Begin(e.t, e.Dir, e.env, append([]string{e.program}, args...)...).Wait(), code)
}

// exec runs `exec`, which must deliver its report, and returns the execution.
func (e edition) exec(code int, args ...string) execution.Execution {
	e.t.Helper()
	return decode[execution.Execution](e.t, e.exits(code, append([]string{"exec", "--json", "--require-report"}, args...)...).Stdout)
}

func newReleasedTeam(t *testing.T) *project {
	t.Helper()
	return newTeam(t, pairConfig, harness.Program(harness.Released(t)))
}

func TestTheReleasedCLIRunsAndAsksTodaysServer(t *testing.T) {
	t.Parallel()
	p := newTeam(t, pairConfig)
	released, _ := p.editions(auth.Operator)
	released.exits(10, "verified")
	equal(t, "the output of a run", released.exits(0, "run", "test").Stdout, "tested\n")
	released.exits(0, "verified", "--rev", "HEAD")

	id := p.list("")[0]
	contains(t, released.exits(0, "executions", "list").Stdout, id)
	contains(t, released.exits(0, "executions", "show", id).Stdout, "succeeded")
	contains(t, released.exits(0, "history", "--json").Stdout, "execution.finished", id)
	released.exits(0, "doctor")
}

func TestReportsCrossBetweenTheReleaseAndToday(t *testing.T) {
	t.Parallel()
	scenarios := map[string]func(t *testing.T, p *project, reporter, released edition){
		"a pass and then a failure": func(t *testing.T, p *project, reporter, released edition) {
			reporter.Write("README.md", "# Better shop\n")
			released.exits(10, "verified")
			pass := succeeded(t, reporter.exec(0, "test"))
			equal(t, "the log", p.Log(pass.ID), "tested\n")
			contains(t, released.exits(0, "verified", "--json").Stdout, pass.ID)
			released.exits(10, "verified", "--rev", "HEAD")

			failure := reporter.with("FAIL=1").exec(1, "test")
			failedWith(t, failure, fault.CommandFailed)
			contains(t, released.exits(10, "verified", "--json").Stdout, failure.ID)
		},
		"variants": func(_ *testing.T, _ *project, reporter, released edition) {
			reporter.exec(0, "--variant", "linux", "test")
			released.exits(0, "verified", "test@linux")
			released.exits(10, "verified", "test@macos")
			reporter.with("FAIL=1").exec(1, "--variant", "macos", "test")
			released.exits(10, "verified")
		},
		"a writer": func(t *testing.T, p *project, reporter, _ edition) {
			equal(t, "changes", changes(p.get(reporter.exec(0, "format").ID)), []string{"added tidy.txt"})
		},
		"an undeclared command": func(t *testing.T, _ *project, reporter, released edition) {
			x := reporter.exec(0, "--", "sh", "-c", "echo more >> README.md")
			equal(t, "evidence", x.Evidence, false)
			released.exits(10, "verified")
		},
		"a secret": func(t *testing.T, p *project, reporter, _ edition) {
			succeeded(t, reporter.with("DEPLOY=deploy-secret").exec(0, "deploy"))
			equal(t, "the secret is stored", p.stores("deploy-secret"), false)
		},
		"today's exec inside it": func(t *testing.T, p *project, reporter, released edition) {
			succeeded(t, reporter.exec(0, "outer"))
			equal(t, "executions", len(p.list("state=succeeded")), 2)
			released.exits(0, "verified", "test", "outer")
		},
	}
	for name, play := range scenarios {
		t.Run("the released exec, today's server/"+name, func(t *testing.T) {
			t.Parallel()
			p := newTeam(t, pairConfig)
			released, _ := p.editions(auth.Reporter)
			play(t, p, released, released)
		})
		t.Run("today's exec, the released server/"+name, func(t *testing.T) {
			t.Parallel()
			p := newReleasedTeam(t)
			released, today := p.editions(auth.Reporter)
			play(t, p, today, released)
		})
	}
}

func TestAReportThatWaitedOnDiskCrossesBetweenTheReleaseAndToday(t *testing.T) {
	t.Parallel()
	for _, by := range []struct{ writer, flusher, server string }{
		{writer: "released", flusher: "released", server: "today"},
		{writer: "released", flusher: "today", server: "today"},
		{writer: "released", flusher: "today", server: "released"},
		{writer: "today", flusher: "today", server: "released"},
	} {
		t.Run("written by "+by.writer+", flushed by "+by.flusher+", to "+by.server, func(t *testing.T) {
			t.Parallel()
			programs := map[string]string{"released": harness.Released(t), "today": harness.Binary()}
			p := newTeam(t, pairConfig, harness.Program(programs[by.server]))
			released, _ := p.editions(auth.Reporter)
			writer, flusher := edition{released.laptop, programs[by.writer]}, edition{released.laptop, programs[by.flusher]}

			p.Stop()
			contains(t, writer.exits(0, "exec", "test").Stderr, "not delivered")
			writer.Write("README.md", "# Broken shop\n")
			writer.exits(0, "exec", "test")
			writer.with("FAIL=1").exits(1, "exec", "test")
			p.Restart()
			flusher.exits(0, "exec", "--flush")

			contains(t, flusher.exits(0, "exec", "--flush").Stderr, "No report waits")
			equal(t, "passes", len(p.list("state=succeeded")), 2)
			failures := p.list("state=failed")
			equal(t, "failures", len(failures), 1)
			equal(t, "the log", p.Log(failures[0]), "tested\n")
			released.exits(0, "verified", "--rev", "HEAD")
			contains(t, released.exits(10, "verified", "--json").Stdout, failures[0])
		})
	}
}

func TestTheReleasedCLIFinishesATaskOnTodaysServer(t *testing.T) {
	t.Parallel()
	p := newTeam(t, pairConfig)
	released, _ := p.editions(auth.Operator)
	released.exits(0, "start", "Improve the shop", "--scope", "README.md")
	released.Write("README.md", "# Better shop\n")
	released.exits(0, "decision", "add", "Count in cents", "--why", "Floats drift")
	handover := `printf '# Objective\nImprove.\n# Current State\nDone.\n# Next Action\nNone.\n' | "$0" handover`
	exited(t, harness.Begin(t, released.Dir, released.env, "sh", "-c", handover, released.program).Wait(), 0)

	finish := []string{"finish", "--outcome", "completed", "--verify-command", "test"}
	released.with("FAIL=1").exits(10, finish...)
	released.exits(0, finish...)
	contains(t, released.exits(0, "history", "--json").Stdout, "task.started", "task.finished")
}

func TestTheReleasedCLIWorksThePlanOnTodaysServer(t *testing.T) {
	t.Parallel()
	p := newTeam(t, pairConfig)
	released, _ := p.editions(auth.Operator)
	released.exits(0, "plan", "new", "milestone", "Till", "--criterion", "It adds up", "--validation", "true")
	released.exits(0, "plan", "new", "Add up", "--criterion", "It adds up", "--validation", "true")
	p.repo.Commit("Plan")
	released.Git("pull", "-q")
	contains(t, released.exits(0, "plan", "next").Stdout, "I0001")
	released.exits(0, "plan", "start", "I0001")
	released.exits(0, "plan", "prove", "I0001")
	released.exits(0, "plan", "done", "I0001")
	equal(t, "the issue's status", gjson.Get(released.exits(0, "plan", "show", "I0001", "--json").Stdout, "status").Str, "DONE")
}

package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/feature/brief"
)

const briefConfig = "verify: [test]\ncommands: {test: {run: '! grep -qs broken till/code'}}\n"

func (l *laptop) brief() brief.Brief {
	l.t.Helper()
	return decode[brief.Brief](l.t, l.exits(0, "brief", "--json").Stdout)
}

func (l *laptop) handOver(next string) {
	l.t.Helper()
	l.Write(".git/note", "## Objective\nAdd up\n## Current State\nBegun\n## Next Action\n"+next+"\n")
	l.script("majordomus handover < .git/note")
}

func TestTheBriefTellsWhereThisCheckoutStands(t *testing.T) {
	t.Parallel()
	p := newPlan(t, briefConfig, harness.AdminToken(adminToken))
	ann, bob := p.laptop(p.token("ann", auth.Operator)), p.laptop(p.token("bob", auth.Operator))
	first := ann.brief()
	equal(t, "there is no task", first.Task == nil, true)
	equal(t, "the issue", first.Issue.ID, "I0001")
	equal(t, "what is unverified", first.Unverified, []string{"test"})

	ann.exits(0, "plan", "edit", "I0001", "--scope", "till")
	ann.exits(0, "start", "--issue", "I0001")
	bob.exits(0, "start", "Round prices", "--scope", "till/round")
	ann.exits(0, "decision", "add", "Use cents", "--why", "Floats drift")
	ann.exits(0, "question", "add", "Which currency?")
	ann.exits(0, "question", "resolve", ann.brief().Questions[0].ID, "--answer", "Euro")
	ann.exits(0, "question", "add", "Which tax?")
	ann.handOver("Write the test")
	ann.Write("till/code", "broken")
	failed := ann.exec(1, "test")
	contains(t, ann.exits(0, "brief").Stdout, "Add up", "I0001 ACTIVE", "It works", "Write the test", "Use cents: Floats drift",
		"Which tax? → (open)", "Which currency? → Euro", "test (failed)", failed.ID, "of bob, in till: Round prices")
	other := bob.brief()
	equal(t, "another checkout's task", other.Task.Title, "Round prices")
	equal(t, "it has no issue", other.Issue == nil, true)
	equal(t, "it has no failure", other.LastFailure == nil, true)

	ann.Write("till/code", "mended")
	ann.exits(0, "verify")
	last := ann.brief()
	equal(t, "verified once it is mended", *last.Verified, true)
	equal(t, "the failure is gone", last.LastFailure == nil, true)
	equal(t, "the brief is cut", last.Cut, false)
	contains(t, p.Do("GET", "/brief", "").Body, `"verified":false`, "no task")
}

func TestTheBriefStaysWithin4KB(t *testing.T) {
	t.Parallel()
	config := "commands:\n"
	for i := range 300 {
		config += fmt.Sprintf("  a-check-with-a-long-name-%d: {run: 'true'}\n", i)
	}
	dev := newProject(t, config).ownCheckout()
	long := strings.Repeat(`é"<`, 130)
	dev.exits(0, "start", long, "--scope", ".")
	for range 12 {
		dev.exits(0, "decision", "add", long, "--why", long)
		dev.exits(0, "question", "add", long)
	}
	dev.handOver(strings.Repeat("a\n", 20_000))
	for _, args := range [][]string{{"brief"}, {"brief", "--json"}} {
		if size := len(dev.exits(0, args...).Stdout); size > 4000 {
			t.Errorf("%s printed %d bytes", args, size)
		}
	}
	equal(t, "it says that it was cut", dev.brief().Cut, true)
}

func TestAnAgentGoesFromTheBriefToAFinishedIssueWithCoreToolsAlone(t *testing.T) {
	t.Parallel()
	p := newPlan(t, briefConfig, harness.AdminToken(adminToken))
	clone := p.repo.Clone()
	a := p.agent(dial{stdio: true, tools: "core", dir: clone.Dir, url: p.URL, token: p.token("agent", auth.Operator)})
	received := 0
	call := func(tool, arguments string) string {
		result := a.call(tool, arguments)
		received += len(show(result))
		if result.IsError {
			t.Fatalf("%s: %s", tool, show(result))
		}
		return structured(result).Raw
	}
	issue := decode[brief.Brief](t, call("brief", `{}`)).Issue.ID
	call("task_start", `{"issue": "`+issue+`"}`)
	clone.Write("till/code", "broken")
	contains(t, call("verify", `{}`), `"verified":false`)
	contains(t, call("executions_why", `{}`), "till/code")
	clone.Write("till/code", "mended")
	call("decision_record", `{"decision": "Use cents", "why": "Floats drift"}`)
	contains(t, call("verify", `{}`), `"verified":true`)
	call("task_finish", `{"outcome": "completed", "note": "It adds up."}`)
	equal(t, "the issue", string(p.issue(issue).Status), "DONE")
	if t.Logf("the results had %d bytes", received); received >= 12_000 {
		t.Errorf("the results had %d bytes", received)
	}
}

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/plan"
)

func TestWithNoReadableConfigurationNothingIsProven(t *testing.T) {
	t.Parallel()
	remove := func(p *project) { must(p.t, os.Remove(filepath.Join(p.Dir, "majordomus.yaml"))) }
	for name, spoil := range map[string]func(*project){
		"broken":                   func(p *project) { p.repo.Write("majordomus.yaml", provenConfig+"<<<<<<< HEAD\n") },
		"emptied":                  func(p *project) { p.repo.Write("majordomus.yaml", "") },
		"deleted":                  remove,
		"deleted before a restart": func(p *project) { remove(p); p.Restart() },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPlan(t, provenConfig)
			dev := p.laptop("")
			_, proof := dev.provenWork()
			spoil(p)

			refusal := refused(t, p.Do("GET", "/verified?command=test&content="+proof.Repository.Content, ""), 400, fault.InvalidInput)
			equal(t, "the cause", refusal.Cause, fault.NoJudge)
			equal(t, "the run counts", *p.get(proof.ID).Counts, false)
			equal(t, "the proof's standing", p.issue("I0001").Evidence[0].Standing, plan.Claimed)
			dev.says(10, "majordomus.yaml", append(finishCompleted, "--verify-execution", proof.ID)...)
			dev.says(10, "majordomus.yaml", "plan", "done", "I0001")
			dev.says(2, "majordomus.yaml", "plan", "evidence", "I0002", "--covers", "validation", "--execution", proof.ID)
			dev.says(2, "majordomus.yaml", "plan", "evidence", "I0002", "--covers", "validation", "--command", "make")

			p.repo.Git("checkout", "majordomus.yaml")
			dev.exits(0, "plan", "done", "I0001")
		})
	}
}

func TestThePlanAndFinishDoubtAProofJustWhenVerifiedDoes(t *testing.T) {
	t.Parallel()
	p := newPlan(t, provenConfig+"verify_trust: [ci]\n", harness.AdminToken(adminToken))
	ci := p.laptop(p.token("ci", auth.Operator))
	dev := ci.with("MAJORDOMUS_TOKEN=" + p.token("dev", auth.Operator))
	_, proof := ci.provenWork()
	const passes, fails = 0, 1
	for _, step := range []struct {
		who     *laptop
		variant string
		exit    int
		doubt   string
	}{
		{dev, "", fails, ""},
		{ci, "macos", fails, "macos"},
		{ci, "linux", passes, "macos"},
		{dev, "macos", passes, "macos"},
		{ci, "macos", passes, ""},
	} {
		step.who.with("FAIL="+strings.Repeat("1", step.exit)).exec(step.exit, "--variant="+step.variant, "test")
		code, standing := 0, plan.Proven
		if step.doubt != "" {
			code, standing = 10, plan.Claimed
			ci.says(10, step.doubt, "plan", "done", "I0001")
		}
		ci.says(code, step.doubt, "verified")
		ci.says(code, step.doubt, "check", "--note", "-", "--verify-execution", proof.ID)
		equal(t, "the proof's standing", p.issue("I0001").Evidence[0].Standing, standing)
	}
	ci.says(10, "verify_trust", "plan", "evidence", "I0002", "--covers", "validation", "--execution", dev.exec(0, "test").ID)
	ci.exits(0, "plan", "done", "I0001")
}

func TestFinishTakesNoNarrowedRunAfterTheWholeFailed(t *testing.T) {
	t.Parallel()
	p := newProject(t, `commands: {test: {run: 'test "$PARAM_ONLY" = "the till" || ! test -e bug', params: {only: {default: all}}}}`)
	dev := p.laptop("")
	id := dev.startTask("--scope", ".")
	dev.Write("bug", "")
	earlier := dev.exec(0, "test", "only=the till")
	whole := dev.exec(1, "test")
	for _, narrowed := range []execution.Execution{earlier, dev.exec(0, "test", "only=the till")} {
		dev.says(10, whole.ID, "check", "--note", "-", "--verify-execution", narrowed.ID)
		dev.says(10, "narrowed", append(finishCompleted, "--verify-execution", narrowed.ID)...)
	}

	must(t, os.Rename(filepath.Join(dev.Dir, "bug"), filepath.Join(dev.Dir, "fix")))
	dev.feed(wholeNote, 0, append(finishCompleted, "--verify-execution", dev.exec(0, "test", "only=the till").ID)...)
	equal(t, "the command in the ledger", p.lastLine("task.finished").Get("verify.command").Str, "test only='the till'")
	equal(t, "the command in the task", p.task(id).Judged.Verify.Command, "test only='the till'")
}

// lastLine returns the newest line of an event in the exported ledger.
func (p *project) lastLine(event string) (last gjson.Result) {
	for line := range strings.Lines(p.Do("GET", "/ledger", "").Body) {
		if gjson.Get(line, "event").Str == event {
			last = gjson.Parse(line)
		}
	}
	return last
}

func TestAFinishedLineSaysWhatRanOnWhatAndWhere(t *testing.T) {
	t.Parallel()
	p := newProject(t, taskConfig)
	facts := func() string { return p.lastLine("execution.finished").Get("{content,variant,source,ci_url}").Raw }
	content := p.Run("command.test", "").Repository.Content
	equal(t, "a run on the server", facts(), `{"content":"`+content+`","source":"server"}`)

	job := p.laptop("").with("GITHUB_ACTIONS=true", "GITHUB_SERVER_URL=https://forge.example", "GITHUB_REPOSITORY=shop/till", "GITHUB_RUN_ID=7")
	x := job.with("FAIL=1").exec(1, "--variant", "linux", "test")
	contains(t, x.CI.URL, "https://forge.example/shop/till/actions/runs/7")
	equal(t, "a run in CI", facts(), `{"content":"`+content+`","variant":"linux","source":"reported","ci_url":"`+x.CI.URL+`"}`)
}

func TestEveryViewOfARunSaysWhetherItCountsNow(t *testing.T) {
	t.Parallel()
	p := newTeam(t, taskConfig)
	token := p.token("dev", auth.Operator)
	dev, a := p.laptop(token), p.agent(dial{token: token})
	first := dev.exec(0, "test").ID
	tool := func(name, arguments string) string { return string(show(a.call(name, arguments).StructuredContent)) }
	const request = `{"capability": "command.test"}`
	p.Do("POST", "/executions?wait=1m", request, "Idempotency-Key: once")

	for _, policy := range []struct {
		trust  string
		counts bool
	}{{"verify_trust: [ci]", false}, {"", true}} {
		p.repo.Write("majordomus.yaml", taskConfig+policy.trust)
		for view, text := range map[string]string{
			"GET":                p.Do("GET", "/executions/"+first, "").Body,
			"GET with a wait":    p.Do("GET", "/executions/"+first+"?wait=1s", "").Body,
			"the list":           gjson.Get(p.Do("GET", "/executions", "").Body, "items.0").Raw,
			"POST with a wait":   p.Do("POST", "/executions?wait=1m", request).Body,
			"a repeated POST":    p.Do("POST", "/executions", request, "Idempotency-Key: once").Body,
			"a call":             p.Do("POST", "/capabilities/executions.get/call", `{"id": "`+first+`"}`).Body,
			"run":                dev.exits(0, "run", "test", "--json").Stdout,
			"exec":               dev.exits(0, "exec", "--json", "test").Stdout,
			"executions show":    dev.exits(0, "executions", "show", first, "--json").Stdout,
			"a command's tool":   tool("command_test", `{}`),
			"the tool that gets": tool("executions_get", `{"id": "`+first+`"}`),
			"the tool's list":    gjson.Get(tool("executions_list", `{}`), "items.0").Raw,
		} {
			x := decode[execution.Execution](t, text)
			if !x.Evidence || x.Counts == nil || *x.Counts != policy.counts || strings.Contains(x.NotCounted, "verify_trust") == policy.counts {
				t.Errorf("%s under %q: want evidence with counts %t, got %s", view, policy.trust, policy.counts, text)
			}
		}
		for _, args := range [][]string{{"executions", "show", first}, {"run", "test"}, {"exec", "test"}} {
			result := dev.exits(0, args...)
			equal(t, fmt.Sprint(args, " names verify_trust"), strings.Contains(result.Stdout+result.Stderr, "verify_trust"), !policy.counts)
		}
	}
}

// openReport opens one of `test` as curl would, with more fields.
func (p *project) openReport(key, fields string) harness.Response {
	return p.Do("POST", "/reports", `{"capability": "command.test", `+fields+`}`, "Idempotency-Key: "+key)
}

func (p *project) finishReport(opened harness.Response, fields string) harness.Response {
	id := decode[execution.Receipt](p.t, opened.Body).ID
	return p.Do("POST", "/reports/"+id+"/finish", `{"repository": {"undisturbed": true}, `+fields+`}`)
}

func TestAReportsKeyIsForOneRunOnOneContent(t *testing.T) {
	t.Parallel()
	p := newProject(t, provenConfig)
	here, other := p.status(), strings.Repeat("b", 40)
	stamp := func(commit, content, more string) string {
		return fmt.Sprintf(`"repository": {"commit": %q, "content": %q%s}`, commit, content, more)
	}
	same := stamp(here.Commit, here.Content, "")
	first := p.openReport("job-7", same)
	for _, retry := range []string{
		stamp(other, other, ""), stamp(other, here.Content, ""), stamp(here.Commit, other, ""), stamp(here.Commit, here.Content, `, "partial": true`),
		same + `, "variant": "macos"`, same + `, "custom_input": true`, same + `, "host": "another"`,
		stamp(other, other, "") + `, "child_token_hash": "` + strings.Repeat("c", 64) + `"`,
	} {
		contains(t, first.Body, refused(t, p.openReport("job-7", retry), 409, fault.Refused).ExecutionID)
	}
	equal(t, "a true repeat", p.openReport("job-7", same).Body, first.Body)

	p.finishReport(first, `"state": "failed"`)
	refused(t, p.finishReport(p.openReport("job-7", same), `"state": "succeeded"`), 409, fault.Refused)
	p.laptop("").exits(10, "verified")
}

func TestNoWrongClockPutsAPassAfterALaterFailure(t *testing.T) {
	t.Parallel()
	p := newProject(t, provenConfig)
	dev := p.laptop("")
	content := `"repository": {"content": "` + dev.exec(0, "test").Repository.Content + `"}`
	in := func(shift time.Duration) string { return string(show(execution.At(time.Now().Add(shift)))) }
	p.finishReport(p.openReport("slow", content+`, "started_at": `+in(-time.Hour)), `"state": "failed", "finished_at": `+in(-time.Hour))
	dev.says(10, "failed", "verified")

	// Both passed an hour ago, by a clock that was then a day fast.
	for key, sent := range map[string]time.Duration{"set-right": 0, "still-fast": 24 * time.Hour} {
		opened := p.openReport(key, content+`, "started_at": `+in(23*time.Hour))
		equal(t, "the status", p.finishReport(opened, `"state": "succeeded", "finished_at": `+in(23*time.Hour)+`, "sent_at": `+in(sent)).Status, 200)
		dev.says(10, "failed", "verified")
	}

	dev.offline().exits(0, "exec", "test")
	dev.exits(0, "exec", "--flush")
	dev.exits(0, "verified")
}

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/e2e/mockmodel"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/plan"
	"github.com/majordomus/majordomus/internal/feature/skill"
	"github.com/majordomus/majordomus/internal/feature/task"
)

// The agent runs the line of its prompt that starts with "sh: ".
const branchConfig = `
verify: [test]
commands:
  test: {run: 'test ! -e broken', workspace: isolated}
skills:
  agent: 'eval "$(tee "$PIPES/prompt" | sed -n "s/^sh: //p")"'
  workspace: isolated
`

const (
	waitForGo    = `; echo waiting; read _ < $PIPES/go`
	agentCommits = `git add -A; git -c user.name=A -c user.email=a@example.invalid commit -qm`
)

func newSkilled(t *testing.T, config string, options ...harness.Option) *project {
	t.Helper()
	p := newPlan(t, config, append(options, harness.Env("TMPDIR="+t.TempDir()))...)
	p.repo.Write(".agents/skills/tidy/SKILL.md", tidySkill)
	p.repo.Commit("Learn to tidy")
	return p
}

func (p *project) tidy(script string) string {
	return p.Start("skill.tidy", string(show(map[string]string{"instructions": "sh: " + script}))).ID
}

func (p *project) hand(issue, script string) execution.Execution {
	return p.Start("skill.issue", string(show(map[string]string{"issue": issue, "instructions": "sh: " + script})))
}

// workOf returns a run's output, and what its branch changes.
func (p *project) workOf(x execution.Execution) (work skill.BranchOutput, changed string) {
	p.t.Helper()
	work = decode[skill.BranchOutput](p.t, x.Output)
	equal(p.t, "the branch's commit", p.repo.Git("rev-parse", work.Branch), work.Commit)
	return work, strings.Join(strings.Fields(p.repo.Git("diff", "--name-status", "HEAD", work.Branch)), " ")
}

func TestThreeSkillsAtOnceGiveThreeBranchesWithTheirOwnVerdicts(t *testing.T) {
	t.Parallel()
	p := newSkilled(t, branchConfig+"  push: true\n", harness.Args("--concurrency", "3"))
	remote := p.repo.Clone()
	p.repo.Git("remote", "add", "origin", remote.Dir)
	p.repo.Write("draft.txt", "a person's")
	served := func() []string {
		return []string{p.repo.Git("rev-parse", "HEAD"), p.repo.Git("status", "--short", "--branch")}
	}
	before, release := served(), p.latch("go")
	runs := []struct {
		script, changed string
		verified        bool
		id              string
	}{
		{script: "echo a > a.txt; rm README.md", changed: "D README.md A a.txt", verified: true},
		{script: "git checkout -qb mine; echo b > b.txt; " + agentCommits + " B; echo c > c.txt", changed: "A b.txt A c.txt", verified: true},
		{script: "touch broken", changed: "A broken", verified: false},
	}
	for i, run := range runs {
		runs[i].id = p.tidy(run.script + waitForGo)
	}
	for _, run := range runs {
		p.AwaitLog(run.id, "waiting")
	}
	for range runs {
		release()
	}
	for _, run := range runs {
		x := succeeded(t, p.Wait(run.id))
		work, changed := p.workOf(x)
		equal(t, "the branch's changes", changed, run.changed)
		equal(t, "its verdict", *work.Verified, run.verified)
		equal(t, "its verdict when asked", harness.CLI(t, p.repo.Dir, "verified", "--rev", work.Branch).Code == 0, run.verified)
		equal(t, "what was verified", p.get(work.Verification).Repository.Commit, work.Commit)
		equal(t, "what was pushed", remote.Git("rev-parse", work.Branch), work.Commit)
		checkGone(t, x.Checkout)
	}
	equal(t, "the runs of the check", len(p.list("capability=command.test")), len(runs))
	equal(t, "the served checkout", served(), before)
}

func TestASkillWithOneSlotIsVerifiedAndSaysThatItsPushFailed(t *testing.T) {
	t.Parallel()
	p := newSkilled(t, branchConfig+"  push: true\n", harness.Args("--concurrency", "1"))
	equal(t, "the output with no change", string(succeeded(t, p.Wait(p.tidy("true"))).Output), `{"exit_code":0}`)
	equal(t, "its branches", p.repo.Git("branch", "--list", "majordomus/*"), "")

	x := succeeded(t, p.Wait(p.tidy("touch left; "+agentCommits+" Left; git checkout -q HEAD~1; touch new")))
	work, changed := p.workOf(x)
	equal(t, "what changed", changed, "A new")
	equal(t, "the work is verified", *work.Verified, true)
	equal(t, "where it was pushed", work.PushedTo, "")
	contains(t, p.repo.Git("log", "--format=%s", work.Branch), "Left")
	contains(t, strings.Join(diagnosticCodes(x), " "), "not_pushed")
}

func TestASkillSaysThatACheckWhichIsNotIsolatedCannotRunOnItsBranch(t *testing.T) {
	t.Parallel()
	p := newSkilled(t, strings.Replace(branchConfig, ", workspace: isolated", "", 1))
	x := succeeded(t, p.Wait(p.tidy("touch new")))
	work, _ := p.workOf(x)
	equal(t, "verified", *work.Verified, false)
	contains(t, string(show(x.Diagnostics)), "not_verified", "isolated")
}

func TestWorkThatFailsOrTimesOutIsKeptOnItsBranch(t *testing.T) {
	t.Parallel()
	p := newSkilled(t, branchConfig)
	x := p.Wait(p.tidy(`touch half "$(git rev-parse --git-dir)/index.lock"; exit 3`))
	failedWith(t, x, fault.CommandFailed)
	_, changed := p.workOf(x)
	equal(t, "after a failure", changed, "A half")

	p.repo.Write("majordomus.yaml", branchConfig+"  timeout: 3s\n")
	x = p.Wait(p.tidy("touch slow; sleep 600"))
	failedWith(t, x, fault.Timeout)
	_, changed = p.workOf(x)
	equal(t, "after a timeout", changed, "A slow")
}

func TestAnIssueIsReleasedAndItsWorkKeptHoweverItsAgentEnds(t *testing.T) {
	t.Parallel()
	for ending, outcome := range map[string]task.Outcome{"success": task.Partial, "cancel": task.Failed, "crash": task.Failed, "reboot": task.Failed} {
		t.Run(ending, func(t *testing.T) {
			t.Parallel()
			p := newSkilled(t, branchConfig)
			release := p.latch("go")
			x := p.hand("i0001", "touch first; "+agentCommits+" First; touch second"+waitForGo)
			p.AwaitLog(x.ID, "waiting")
			contains(t, readFile(t, p.pipes, "prompt"), "<issue>", "Add up")
			equal(t, "the task that holds the issue", p.issue("I0001").Hold.TaskID, x.TaskID)
			failedWith(t, p.Wait(p.hand("I0001", "true").ID), fault.Refused)

			want := "A first A second"
			switch checkout := p.get(x.ID).Checkout; ending {
			case "success":
				release()
			case "cancel":
				p.Do("POST", "/executions/"+x.ID+"/cancel", "")
			case "crash":
				p.Kill()
				p.Restart()
			case "reboot":
				p.Kill()
				must(t, os.RemoveAll(filepath.Dir(checkout)))
				p.Restart()
				want = "A first"
			}
			work, changed := p.workOf(p.Wait(x.ID))
			equal(t, "the work", changed, want)
			contains(t, work.Branch, "majordomus/i0001-")
			p.until("the task to end", func() bool { return p.tasksOf("I0001")[0].State == task.Finished })
			equal(t, "its outcome", p.tasksOf("I0001")[0].Outcome, outcome)
			equal(t, "the issue", p.issue("I0001").Status, plan.Ready)
		})
	}
}

func TestAnAgentThatProvesItsIssueCompletesIt(t *testing.T) {
	t.Parallel()
	p := newSkilled(t, branchConfig)
	x := p.Wait(p.hand("I0001", fmt.Sprintf("touch sum; %q finish --outcome completed -m Done", harness.Binary())).ID)
	t.Log(p.Log(x.ID))
	work, changed := p.workOf(succeeded(t, x))
	equal(t, "what changed", changed, "A sum")
	equal(t, "the work is verified", *work.Verified, true)
	equal(t, "the issue", p.issue("I0001").Status, plan.Done)
}

func TestOnlyAnIssueThatCanStartIsHandedToAnAgent(t *testing.T) {
	t.Parallel()
	p := newSkilled(t, branchConfig)
	start := func(issue string) harness.Response {
		return p.Do("POST", "/executions", `{"capability": "skill.issue", "input": {"issue": "`+issue+`"}}`)
	}
	refused(t, start(""), 400, fault.InvalidInput)
	refused(t, start("I0009"), 404, fault.NotFound)
	refused(t, start("I0002"), 409, fault.Refused)
}

func TestTheManualsCodexCallsBackAsAChildOfItsSkill(t *testing.T) {
	t.Parallel()
	example := regexp.MustCompile("(?s)```yaml\n(.*?)```").FindStringSubmatch(readFile(t, "../../docs/skills.md"))[1]
	for _, workspace := range []string{"served", "isolated"} {
		t.Run(workspace, func(t *testing.T) {
			t.Parallel()
			call := mockmodel.Call{Server: "majordomus", Tool: "run", Arguments: `{"command": "where"}`}
			model := mockmodel.Start(t, mockmodel.Reply{Call: &call}, mockmodel.Reply{Text: "Done."})
			toMock := "- exec\n"
			for _, arg := range append(model.CodexArgs(), "--model", "mock") {
				toMock += fmt.Sprintf("    - %q\n", arg)
			}
			config := strings.Replace(example, "- exec\n", toMock, 1) + "  workspace: " + workspace + "\ncommands: {where: {run: pwd}}\n"
			bin := t.TempDir()
			must(t, os.Symlink(harness.Tool(t, "codex"), filepath.Join(bin, "codex")))
			must(t, os.Symlink(harness.Binary(), filepath.Join(bin, "majordomus")))
			p := newSkilled(t, config, harness.Env(mockmodel.CodexEnv(t)...), harness.Env("PATH="+bin+":"+os.Getenv("PATH")))

			x := p.Run("skill.tidy", "")
			t.Log(p.Log(x.ID))
			succeeded(t, x)
			child := succeeded(t, p.get(p.awaitRun("capability=command.where")))
			equal(t, "the call", []string{child.ParentID, child.Actor.Agent, p.Log(child.ID)}, []string{x.ID, "codex-mcp-client", x.Checkout + "\n"})
		})
	}
}

package e2e

import (
	"path/filepath"
	"slices"
	"testing"

	"github.com/majordomus/majordomus/internal/execution"
)

// `unit` fails on a content with the file `bug`.
const leaningConfig = `
commands:
  unit: {run: '! test -e bug'}
  unit-at: {run: '! test -e bug', workspace: isolated}
  by-run: {run: majordomus run unit}
  by-exec: {run: majordomus exec unit}
  by-ref: {run: majordomus run unit-at ref=main}
  by-middle: {run: majordomus exec by-run}
  by-clone: {run: 'cd $PIPES/clone && majordomus exec unit'}
  isolated-by-run: {run: majordomus run unit, workspace: isolated}
  isolated-by-exec: {run: majordomus exec unit, workspace: isolated}
  after-a-file: {run: touch made && majordomus exec unit && rm made}
  later: {run: 'echo > $PIPES/started; read _ < $PIPES/go; until majordomus run unit; do sleep 0.1; done'}
  blind: {run: 'echo > $PIPES/started; read _ < $PIPES/go; majordomus run unit'}
`

// leaned checks that x passed, is no evidence, and says which run it leaned on and what to do.
func (p *project) leaned(x execution.Execution) {
	p.t.Helper()
	child := p.list("parent=" + succeeded(p.t, x).ID)[0]
	if x.Evidence || *x.Counts || x.LeanedOn != child {
		p.t.Fatalf("want a run that leaned on %s, got %s", child, show(x))
	}
	contains(p.t, x.NotEvidence, child, "majordomus exec")
	equal(p.t, "it has the diagnostic", slices.Contains(diagnosticCodes(x), "leaned_on_other_content"), true)
	name, _ := x.CommandName()
	contains(p.t, p.Do("GET", "/verified?command="+name+"&content="+x.Repository.Content, "").Body, `"state":"unproven"`, child)
}

func counted(t *testing.T, x execution.Execution) {
	t.Helper()
	if !x.Evidence || !*x.Counts {
		t.Fatalf("want a run that counts, got %s", show(x))
	}
}

func TestAReportedRunCannotTakeTheServersResultForItsOwn(t *testing.T) {
	t.Parallel()
	p := newProject(t, leaningConfig)
	dev := p.laptop("")
	dev.Write("bug", "")
	for _, command := range []string{"by-run", "by-ref", "by-middle"} {
		p.leaned(dev.exec(0, command))
	}
	contains(t, dev.exits(0, "exec", "by-run").Stderr, "Not evidence: it leaned on")
	p.leaned(runOf(t, p.agent(dial{stdio: true, dir: dev.Dir, url: p.URL}).call("command_by-run", `{}`)).Execution)
	counted(t, dev.exec(1, "by-exec"))

	dev.startTask("--scope", ".")
	dev.Write("more", "")
	refusal := dev.feed(wholeNote, 10, "finish", "--outcome", "completed", "--note", "-", "--verify-command", "majordomus run unit")
	contains(t, refusal.Stdout+refusal.Stderr, "verification_ran", "leaned on")
}

func TestAServersRunCannotTakeAnotherCheckoutsResultForItsOwn(t *testing.T) {
	t.Parallel()
	p := newProject(t, leaningConfig)
	p.repo.Git("clone", "-q", ".", filepath.Join(p.pipes, "clone"))
	p.repo.Git("checkout", "-qb", "buggy")
	p.repo.Write("bug", "")
	p.repo.Commit("Add a bug")
	p.leaned(p.Run("command.by-ref", ""))
	p.leaned(p.Run("command.by-clone", ""))

	p.repo.Git("checkout", "-q", "main")
	p.leaned(p.Run("command.isolated-by-run", `{"ref": "buggy"}`))
	honest := p.Run("command.isolated-by-exec", `{"ref": "buggy"}`)
	counted(t, honest)
	equal(t, "the state through exec", honest.State, execution.Failed)
}

func TestANestedRunInTheSameCheckoutOrOnTheSameContentStaysEvidence(t *testing.T) {
	t.Parallel()
	p := newProject(t, leaningConfig)
	dev := p.laptop("")
	for _, command := range []string{"by-run", "by-ref", "by-middle", "after-a-file"} {
		counted(t, succeeded(t, p.Run("command."+command, "")))
		counted(t, dev.exec(0, command))
	}
	counted(t, succeeded(t, p.Run("command.isolated-by-run", `{"ref": "main"}`)))
}

func TestARunThatStartedWhileTheServerWasAwayCannotLeanUnseen(t *testing.T) {
	t.Parallel()
	for _, command := range []string{"later", "blind"} {
		t.Run(command, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, leaningConfig)
			started, release := p.lifeline("started"), p.latch("go")
			dev := p.laptop("")
			dev.Write("bug", "")
			p.Stop()
			running := dev.begin("exec", "--json", command)
			receive(t, "the command's start", started)
			p.Restart()
			release()
			// Its call is refused until the server has heard of it, and `blind` does not try again.
			if x := decode[execution.Execution](t, running.Wait().Stdout); command == "later" || x.State == execution.Succeeded {
				p.leaned(x)
			}
			dev.exits(10, "verified", command)
		})
	}
}

func TestANestedExecLeavesOtherRunsReportsToTheirOwnToken(t *testing.T) {
	t.Parallel()
	p := newProject(t, leaningConfig)
	dev := p.laptop("")
	tree := filepath.Join(t.TempDir(), "tree")
	dev.Git("worktree", "add", "-q", "--detach", tree)
	sibling := &laptop{Repo: dev.At(tree), t: t, env: dev.env}
	sibling.Write("other", "")
	sibling.offline().exits(0, "exec", "unit")

	outer := dev.exec(0, "by-exec")
	counted(t, outer)
	waited := p.get(p.list("")[0])
	if waited.Checkout != sibling.Dir || waited.ParentID != "" || waited.Forwarded {
		t.Fatalf("want the sibling's own report, sent last, got %s", show(waited))
	}
}

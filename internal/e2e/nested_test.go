package e2e

import (
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
)

const nestedCommands = `
commands:
  outer: {effect: repository_mutation, run: echo o > outer && majordomus run middle}
  middle: {run: majordomus run inner}
  inner: {effect: repository_mutation, run: echo i > inner}
  forever: {run: majordomus run forever}
  parent: {run: majordomus run sleeper --detach >/dev/null && echo started && sleep 600}
  sleeper: {run: sleep 600}
  climber: {run: majordomus run guarded}
  guarded: {role: admin, run: "true"}
  leak: {run: 'printf %s "$MAJORDOMUS_TOKEN" | tee "$PIPES/token"'}
`

func TestACommandThatCallsBackNeverWaitsForItself(t *testing.T) {
	t.Parallel()
	p := newProject(t, nestedCommands, harness.Args("--concurrency", "1"))
	p.Start("command.sleeper", "") // holds the only slot

	outer := succeeded(t, p.Run("command.outer", ""))
	middle := succeeded(t, p.get(p.list("parent=" + outer.ID)[0]))
	inner := succeeded(t, p.get(p.list("parent=" + middle.ID)[0]))
	equal(t, "the outer changes", changes(outer), []string{"added inner", "added outer"})
	equal(t, "the inner changes", changes(inner), []string{"added inner"})
	equal(t, "the inner actor", inner.Actor.Name, outer.Actor.Name)
}

func TestNestingEndsAtADepthOfFour(t *testing.T) {
	t.Parallel()
	p := newProject(t, nestedCommands)
	x := p.Run("command.forever", "")
	equal(t, "executions", len(p.list("")), 5)
	equal(t, "the log names the limit", strings.Contains(p.Log(x.ID), "depth of 4"), true)
}

func TestAChildIsCancelledWithItsParent(t *testing.T) {
	t.Parallel()
	p := newProject(t, nestedCommands)
	parent := p.Start("command.parent", "")
	p.AwaitLog(parent.ID, "started\n")
	p.Do("POST", "/executions/"+parent.ID+"/cancel", "")
	equal(t, "the child's state", p.Wait(p.list("parent=" + parent.ID)[0]).State, execution.Cancelled)
}

func TestAChildsTokenIsAnOperatorsAtMostAndEndsWithIt(t *testing.T) {
	t.Parallel()
	p := newProject(t, nestedCommands)
	succeeded(t, p.Run("command.guarded", ""))
	code, _ := p.Run("command.climber", "").ExitCode()
	equal(t, "the exit code of a forbidden call", code, 15)

	equal(t, "the log", p.Log(p.Run("command.leak", "").ID), "***")
	refused(t, p.Do("GET", "/executions", "", "Authorization: Bearer "+readFile(t, p.pipes, "token")), 401, "unauthorized")
}

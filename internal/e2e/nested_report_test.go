package e2e

import (
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/secret"
)

const crossingConfig = `
commands:
  outer: {effect: repository_mutation, run: majordomus exec -- majordomus exec -- majordomus run inner}
  inner: {effect: repository_mutation, run: echo i > inner}
  reader: {run: majordomus exec -- majordomus run leaf}
  leaf: {run: "true"}
  parent: {run: majordomus exec -- majordomus run sleeper}
  sleeper: {run: echo asleep; sleep 600}
  ping: {run: 'echo >> $PIPES/levels; majordomus exec pong'}
  pong: {run: 'echo >> $PIPES/levels; majordomus run ping'}
  echo: {run: 'echo >> $PIPES/levels; majordomus exec echo'}

  say: {run: 'echo "$PARAM_TEXT"', params: {text: {}}}
  relay: {run: 'majordomus exec say "text=$PARAM_TEXT"', params: {text: {}}}
  tell:
    run: 'for secret in "$DEPLOY" "$PARAM_PIN"; do $PARAM_HOW"$secret"; done'
    secrets: [DEPLOY]
    params: {pin: {secret: true}, how: {}}
  lend: {run: 'printf %s "$MAJORDOMUS_TOKEN" > $PIPES/token; echo lent; read _ < $PIPES/go', params: {pin: {secret: true}}}
`

// lineage returns an execution and those that it started, each under the last.
func (p *project) lineage(id string) []execution.Execution {
	line := []execution.Execution{p.Wait(id)}
	if children := p.list("parent=" + id); children != nil {
		return append(line, p.lineage(children[0])...)
	}
	return line
}

func capabilitiesOf(line []execution.Execution) (all []string) {
	for _, x := range line {
		all = append(all, x.Capability)
	}
	return all
}

func TestARunNeverWaitsForItselfAcrossAReport(t *testing.T) {
	t.Parallel()
	p := newProject(t, crossingConfig, harness.Args("--concurrency", "1"))
	writer := succeeded(t, p.Run("command.outer", ""))
	equal(t, "the writer's line", capabilitiesOf(p.lineage(writer.ID)), []string{"command.outer", "exec", "exec", "command.inner"})
	equal(t, "its changes", changes(writer), []string{"added inner"})

	reader := succeeded(t, p.Run("command.reader", ""))
	equal(t, "the line that had the only slot", capabilitiesOf(p.lineage(reader.ID)), []string{"command.reader", "exec", "command.leaf"})
}

func TestACancelCrossesAReport(t *testing.T) {
	t.Parallel()
	p := newProject(t, crossingConfig)
	parent := p.Start("command.parent", "")
	sleeper := p.awaitRun("capability=sleeper")
	p.AwaitLog(sleeper, "asleep")
	p.Do("POST", "/executions/"+parent.ID+"/cancel", "")
	equal(t, "the state of the grandchild", p.Wait(sleeper).State, execution.Cancelled)
}

func TestARecursionEndsAtTheSameDepthWhereverItRuns(t *testing.T) {
	t.Parallel()
	for name, begin := range map[string]func(*laptop) *harness.Process{
		"from the server":   func(l *laptop) *harness.Process { return l.begin("run", "ping") },
		"from exec":         func(l *laptop) *harness.Process { return l.begin("exec", "pong") },
		"only through exec": func(l *laptop) *harness.Process { return l.begin("exec", "echo") },
		"with no server":    func(l *laptop) *harness.Process { return l.offline().begin("exec", "echo") },
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, crossingConfig)
			result := begin(p.laptop("")).Wait()
			contains(t, result.Stdout+result.Stderr, "depth of 4")
			equal(t, "runs: the first, and four below it", strings.Count(readFile(t, p.pipes, "levels"), "\n"), 5)
		})
	}
}

func TestASecretStaysHiddenInWhateverItsRunStarts(t *testing.T) {
	t.Parallel()
	const deploy = "DEPLOY=deploy-classified"
	for _, verb := range []string{"run", "exec"} {
		for _, how := range []string{"majordomus run say text=", "majordomus exec say text=", "majordomus run relay text=", "majordomus exec -- echo x"} {
			t.Run(verb+" then "+how, func(t *testing.T) {
				t.Parallel()
				// Only the side that runs the first command knows its secret.
				p := newProject(t, crossingConfig, harness.Env(map[string][]string{"run": {deploy}}[verb]...))
				dev := p.laptop("").with(map[string][]string{"exec": {deploy}}[verb]...)
				dev.exits(0, verb, "tell", "pin=pin, 100% classified", "how="+how)

				children := p.list("parent=" + p.list("capability=tell")[0])
				equal(t, "children, one for each secret", len(children), 2)
				for _, id := range children {
					contains(t, p.Log(succeeded(t, p.get(id)).ID), secret.Mask)
				}
				equal(t, "a secret is stored", p.stores("classified"), false)
			})
		}
	}
}

func TestTheServerHidesAParentsSecretInAReportByCurl(t *testing.T) {
	t.Parallel()
	p := newProject(t, crossingConfig)
	defer p.latch("go")()
	p.AwaitLog(p.Start("command.lend", `{"pin": "pin-classified"}`).ID, "lent")
	child := bearer(readFile(t, p.pipes, "token"))

	opened := p.Do("POST", "/reports", `{"capability": "exec", "title": "pin-classified", "input": {"argv": ["pin-classified"]}}`, child)
	id := decode[execution.Receipt](t, opened.Body).ID
	p.Do("POST", "/reports/"+id+"/events", `{"events": [{"type": "execution.log", "data": {"text": "pin-classified"}},
		{"type": "execution.step.started", "data": {"step": {"name": "pin-classified"}}}]}`, child)
	p.Do("POST", "/reports/"+id+"/finish", `{"state": "failed", "error": {"code": "command_failed", "message": "pin-classified"}}`, child)
	equal(t, "the log", p.Log(id), secret.Mask)
	equal(t, "the error", p.get(id).Error.Message, secret.Mask)
	equal(t, "the secret is stored", p.stores("classified"), false)
}

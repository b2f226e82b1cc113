package e2e

import (
	"fmt"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/journal"
)

// stubborn starts a grandchild that ignores SIGTERM and holds the lifeline.
const stubborn = `'(trap "" TERM; exec 3> "$PIPES/alive"; echo started; exec sleep 600) & wait'`

func TestAGrandchildThatIgnoresSIGTERMDoesNotSurvive(t *testing.T) {
	t.Parallel()
	t.Run("a cancel", func(t *testing.T) {
		t.Parallel()
		p := newProject(t, `commands: {hang: {run: `+stubborn+`}}`)
		dead := p.lifeline("alive")
		x := p.Start("command.hang", "")
		p.AwaitLog(x.ID, "started")
		for range 2 {
			equal(t, "status", p.Do("POST", "/executions/"+x.ID+"/cancel", "").Status, 200)
		}
		x = p.Wait(x.ID)
		equal(t, "states", []execution.State{x.State, x.Steps[0].State}, []execution.State{execution.Cancelled, execution.Cancelled})
		<-dead
		equal(t, "a later cancel", decode[execution.Execution](t, p.Do("POST", "/executions/"+x.ID+"/cancel", "").Body), x)
	})
	t.Run("a timeout", func(t *testing.T) {
		t.Parallel()
		p := newProject(t, `commands: {hang: {timeout: 3s, run: `+stubborn+`}}`)
		dead := p.lifeline("alive")
		x := p.Run("command.hang", "")
		failedWith(t, x, "timeout")
		equal(t, "log", p.Log(x.ID), "started\n")
		<-dead
	})
}

func TestABackgroundProcessEndsWithItsCommand(t *testing.T) {
	t.Parallel()
	p := newProject(t, `commands: {quick: {run: 'exec 3> "$PIPES/alive"; sleep 600 & echo done'}}`)
	dead := p.lifeline("alive")
	equal(t, "log", p.Log(succeeded(t, p.Run("command.quick", "")).ID), "done\n")
	<-dead
}

func TestLargeOutputIsStoredExactlyAndInChunks(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
commands:
  blob: {run: head -c 10000000 /dev/zero | tr '\0' x}
  lines: {run: [awk, 'BEGIN { for (i = 1; i <= 1000000; i++) print i }']}
  bytes: {run: printf 'a\377\000b\r\n'}
  flood: {run: head -c 70000000 /dev/zero; echo the end}
`)
	idle := p.PeakMegabytes()
	var lines strings.Builder
	for i := range 1_000_000 {
		fmt.Fprintln(&lines, i+1)
	}
	for name, want := range map[string]string{"blob": strings.Repeat("x", 10_000_000), "lines": lines.String(), "bytes": "a\xff\x00b\r\n"} {
		equal(t, name, p.Log(succeeded(t, p.Run("command."+name, "")).ID) == want, true)
	}
	var rows int
	must(t, p.database().QueryRow(`SELECT count(*) FROM events`).Scan(&rows))
	if rows > 5000 {
		t.Fatalf("17 MB of log took %d rows", rows)
	}

	flood := succeeded(t, p.Run("command.flood", ""))
	log := p.Log(flood.ID)
	mark := fmt.Sprintf("%d bytes of output were cut", 70_000_008-journal.MaxLogBytes)
	equal(t, "the cut is marked and the end kept", strings.Contains(log, mark) && strings.HasSuffix(log, "the end\n"), true)
	equal(t, "diagnostics", diagnosticCodes(flood), []string{"log_truncated"})
	if peak := p.PeakMegabytes(); peak > idle+50 && !harness.Raced() {
		t.Fatalf("the server swelled from %d to %d MB", idle, peak)
	}
}

func TestAParameterArrivesUnchanged(t *testing.T) {
	t.Parallel()
	p := newProject(t, `commands: {say: {params: {text: {type: string}}, run: 'printf %s "$PARAM_TEXT"'}}`)
	const value = `a "b" 'c' $HOME; *`
	equal(t, "over HTTP", p.Log(p.Run("command.say", fmt.Sprintf(`{"text":%q}`, value)).ID), value)
	equal(t, "through the CLI", harness.CLI(t, p.Dir, "run", "say", "text="+value).Stdout, value)
}

func TestNoSecretIsShownOrStored(t *testing.T) {
	t.Parallel()
	secrets := []string{"declared-hunter2", "ambient-hunter2", "param-hunter2", "BAD-hunter2"}
	p := newProject(t, `
commands:
  deploy:
    secrets: [DEPLOY]
    params:
      password: {type: string, secret: true, pattern: "^[a-z]"}
      note: {type: string, default: ""}
    run: |
      printf declared-; echo ready >&2; read _ < "$PIPES/go"; echo hunter2
      echo "$DEPLOY $CLOUD_TOKEN $PARAM_PASSWORD $PARAM_NOTE"
      git commit -q --allow-empty -m "Deploy with $DEPLOY"; exit 1
  other: {run: 'echo "[$DEPLOY]"'}
`, harness.Env("DEPLOY="+secrets[0], "CLOUD_TOKEN="+secrets[1]))
	release := p.latch("go")
	x := p.Start("command.deploy", fmt.Sprintf(`{"password":%q,"note":"also %s"}`, secrets[2], secrets[1]))
	p.AwaitLog(x.ID, "ready")
	release()
	x = p.Wait(x.ID)
	equal(t, "log", p.Log(x.ID), "ready\n***\n*** *** *** also ***\n")
	equal(t, "input", string(x.Input), `{"note":"also ***","password":"***"}`)
	equal(t, "another command's view", p.Log(p.Run("command.other", "").ID), "[]\n")

	failure := refused(t, p.Do("POST", "/executions", `{"capability":"command.deploy","input":{"password":"`+secrets[3]+`"}}`), 400, "invalid_input")
	for _, secret := range secrets {
		if p.stores(secret) || strings.Contains(string(show(x))+string(show(failure))+p.Stderr(), secret) {
			t.Errorf("%s leaked", secret)
		}
	}
}

package e2e

import (
	"fmt"
	"io"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/secret"
)

const execConfig = `
commands:
  test: {run: "true"}
  hold: {run: 'echo before; read _ < $PIPES/go; seq 200000; printf "\377after"; echo > $PIPES/done'}
  deploy: {run: 'echo $DEPLOY $PARAM_PIN $MAJORDOMUS_TOKEN', secrets: [DEPLOY], params: {pin: {secret: true}}}
`

func wholeLog() string {
	var log strings.Builder
	log.WriteString("before\n")
	for n := 1; n <= 200000; n++ {
		fmt.Fprintln(&log, n)
	}
	return log.String() + "\377after"
}

func TestExecPassesEverythingThrough(t *testing.T) {
	t.Parallel()
	p := newTeam(t, execConfig)
	dev := p.laptop(p.token("dev", auth.Operator), "--depth=1")
	dev.Write("lib/keep", "")
	below := &laptop{Repo: dev.At(filepath.Join(dev.Dir, "lib")), t: t, env: dev.env}
	running := below.begin("exec", "--", "sh", "-c", "tee new.txt; echo warned >&2; majordomus run test 2>/dev/null; exit 7")
	_, err := io.WriteString(running.Stdin, "typed\n")
	must(t, err)
	result := exited(t, running.Wait(), 7)
	equal(t, "stdout", result.Stdout, "typed\n")
	contains(t, result.Stderr, "warned\n")
	x := p.get(p.list("capability=exec")[0])
	failedWith(t, x, fault.CommandFailed)
	equal(t, "the record", []any{x.Effect, x.Source, x.Checkout, x.Repository.ID, changes(x), len(p.list("parent=" + x.ID))},
		[]any{execution.RepositoryMutation, execution.SourceReported, dev.Dir, "", []string{"added lib/new.txt"}, 1})
	equal(t, "the index of a hook", dev.with("GIT_INDEX_FILE=next-index").exits(0, "exec", "--", "printenv", "GIT_INDEX_FILE").Stdout, "next-index\n")
	dev.exits(127, "exec", "--", "no-such-program")

	x = dev.with("DEPLOY=deploy-secret").exec(0, "deploy", "pin=1234-secret")
	equal(t, "the log", p.Log(x.ID), strings.Join(slices.Repeat([]string{secret.Mask}, 3), " ")+"\n")
	equal(t, "a secret is stored", p.stores("-secret"), false)

	many := dev.exec(0, "--", "sh", "-c", `mkdir many; cd many; seq -f "%0200g" 6000 | xargs touch`)
	equal(t, "changed paths, over 1 MiB of them", len(many.Repository.ChangedPaths), 6000)
	closed := harness.Begin(t, dev.Dir, dev.env, "sh", "-c", "majordomus exec -- yes | head -1").Wait()
	equal(t, "into a pipe that closes", closed.Stdout, "y\n")
}

func TestAReportOutlastsARestartOfTheServer(t *testing.T) {
	t.Parallel()
	for name, endsMeanwhile := range map[string]bool{"back before the end": false, "back after the end": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newTeam(t, execConfig)
			release, done := p.latch("go"), p.lifeline("done")
			dev := p.laptop(p.token("dev", auth.Reporter))
			running := dev.begin("exec", "hold")
			id := p.awaitRun("")
			p.AwaitLog(id, "before")
			p.Kill()
			release()
			receive(t, "the command's end", done)
			if endsMeanwhile {
				contains(t, exited(t, running.Wait(), 0).Stderr, "not delivered", "Not evidence yet")
				p.Restart()
				dev.exits(0, "exec", "--flush")
			} else {
				p.Restart()
				exited(t, running.Wait(), 0)
			}
			contains(t, dev.exits(0, "exec", "--flush").Stderr, "No report waits")
			equal(t, "executions", p.list(""), []string{id})
			succeeded(t, p.get(id))
			equal(t, "the log is whole", p.Log(id) == wholeLog(), true)
		})
	}
}

func TestARefusedReportWaitsForTheNextExec(t *testing.T) {
	t.Parallel()
	p := newTeam(t, execConfig)
	dev := p.laptop(p.token("dev", auth.Reporter))
	viewer := dev.with("MAJORDOMUS_TOKEN="+p.token("guest", auth.Viewer), "MAJORDOMUS_AGENT=first")
	result := viewer.exits(0, "exec", "--", "echo", "ran")
	equal(t, "stdout", result.Stdout, "ran\n")
	contains(t, result.Stderr, "warning", "needs the role reporter")
	viewer.exits(15, "exec", "--require-report", "test")
	viewer.exits(15, "exec", "--flush")
	dev.Write(".git/majordomus/reports/0-damaged.jsonl", "\x00\x00")

	contains(t, dev.exits(0, "exec", "test").Stderr, "0-damaged.rejected")
	equal(t, "executions", len(p.list("state=succeeded")), 3)
	equal(t, "the agent of the report that waited", p.get(p.list("capability=exec")[0]).Actor.Agent, "first")
}

func TestASilentReporterIsLostAndThenReplaced(t *testing.T) {
	t.Parallel()
	p := newProject(t, execConfig, harness.Env("MAJORDOMUS_REPORT_SILENCE=4s"))
	release, done := p.latch("go"), p.lifeline("done")
	dev := p.laptop("")
	asleep := dev.begin("exec", "hold")
	lost := p.awaitRun("")
	p.AwaitLog(lost, "before")
	asleep.Signal(syscall.SIGSTOP)
	failedWith(t, p.Wait(lost), fault.Lost)
	dev.exits(10, "verified", "hold")

	asleep.Signal(syscall.SIGCONT)
	release()
	receive(t, "the command's end", done)
	exited(t, asleep.Wait(), 0)
	again := succeeded(t, p.get(p.list("")[0]))
	equal(t, "replaces", again.Replaces, lost)
	equal(t, "the log is whole", p.Log(again.ID) == wholeLog(), true)
	failedWith(t, p.get(lost), fault.Lost)
}

func TestAKilledReporterLeavesNoResult(t *testing.T) {
	t.Parallel()
	p := newProject(t, execConfig)
	p.latch("go")
	dev := p.laptop("")
	killed := dev.begin("exec", "hold")
	id := p.awaitRun("")
	p.AwaitLog(id, "before")
	killed.Signal(syscall.SIGKILL)
	killed.Wait()
	dev.exits(0, "exec", "--flush")
	failedWith(t, p.get(id), fault.Interrupted)
	equal(t, "evidence", p.get(id).Evidence, false)
}

func TestReportsAreSafeToRepeatAndBelongToTheirToken(t *testing.T) {
	t.Parallel()
	p := newTeam(t, "")
	own := bearer(p.token("ci", auth.Reporter))
	open := func() string {
		return decode[execution.Receipt](t, p.Do("POST", "/reports", `{"capability": "exec"}`, own, "Idempotency-Key: k").Body).ID
	}
	id := open()
	equal(t, "a repeated opening", open(), id)
	events, finish := "/reports/"+id+"/events", "/reports/"+id+"/finish"
	const batch = `{"events": [{"type": "execution.log", "data": {"text": "once"}}], "changed_paths": [{"path": "a", "change": "added"}]}`
	p.Do("POST", events, batch, own)
	p.Do("POST", events, batch, own)
	refused(t, p.Do("POST", events, batch), 403, fault.Forbidden)
	refused(t, p.Do("POST", finish, `{"state": "succeeded"}`), 403, fault.Forbidden)
	refused(t, p.Do("POST", events, `{"events_from": 5, "events": [{"type": "execution.log", "data": {"text": "gap"}}]}`, own), 409, fault.Refused)
	refused(t, p.Do("POST", finish, `{"state": "succeeded", "events": 2}`, own), 409, fault.Refused)
	refused(t, p.Do("POST", finish, `{"state": "succeeded", "repository": {"changed_count": 2}}`, own), 409, fault.Refused)
	for _, bad := range [][2]string{
		{"/reports", `{"capability": "task.finish"}`}, {"/reports", `{"capability": "exec", "ci": {"url": "javascript:alert(1)"}}`},
		{"/reports", `{"capability": "exec", "repository": {"content": "main"}}`}, {"/reports", `{"capability": "exec", "input": []}`},
		{events, `{"events": [{"type": "execution.completed"}]}`}, {events, `{"events": [{"type": "execution.step.started"}]}`},
		{events, `{"changed_paths": [{"path": "../a", "change": "added"}]}`},
		{finish, `{"state": "running"}`}, {finish, `{"state": "succeeded", "output": {"exit_code": 1}}`},
	} {
		refused(t, p.Do("POST", bad[0], bad[1], own), 400, fault.InvalidInput)
	}
	p.Do("POST", finish, `{"state": "failed", "repository": {}}`, own)
	p.Do("POST", finish, `{"state": "succeeded"}`, own)
	failedWith(t, p.get(id), fault.CommandFailed)
	equal(t, "what arrived", []any{p.Log(id), changes(p.get(id))}, []any{"once", []string{"added a"}})
}

func TestAReportedLogKeepsItsStartAndItsEnd(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	id := decode[execution.Receipt](t, p.Do("POST", "/reports", `{"capability": "exec"}`).Body).ID
	for n := range 70 {
		text := fmt.Sprintf("%s[%d]", strings.Repeat("x", 1_000_000), n)
		p.Do("POST", "/reports/"+id+"/events", fmt.Sprintf(`{"events_from": %d, "events": [{"type": "execution.log", "data": {"text": %q}}]}`, n, text))
	}
	p.Do("POST", "/reports/"+id+"/finish", `{"state": "succeeded"}`)
	log := p.Log(id)
	equal(t, "the start is kept", strings.Contains(log, "[0]"), true)
	equal(t, "the cut is marked", strings.Contains(log, "were cut here"), true)
	equal(t, "the end is kept", strings.HasSuffix(log, "[69]"), true)
	equal(t, "the log is within its limit", len(log) < 66<<20, true)
}

func TestAReportThatCannotWaitInTheCheckoutIsSentAllTheSame(t *testing.T) {
	t.Parallel()
	p := newTeam(t, taskConfig)
	dev := p.laptop(adminToken).with("TMPDIR=" + t.TempDir())
	dev.Write(".git/majordomus/reports", "a file, where the folder should be")
	dev.with("MAJORDOMUS_TOKEN=wrong").exits(0, "exec", "test")
	dev.exits(0, "exec", "--flush")
	equal(t, "reported runs", len(p.list("capability=test")), 1)
}

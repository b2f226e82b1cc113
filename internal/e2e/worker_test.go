package e2e

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/dispatch"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

const workerConfig = `
verify: [test]
commands:
  test: {run: 'cat version', queue: big}
  hold:
    run: 'echo $MAJORDOMUS_EXECUTION >> $PIPES/starts; echo holding $PARAM_NOTE $DEPLOY; read _ < $PIPES/go; echo done'
    params: {note: {type: string, default: ""}}
    secrets: [DEPLOY]
    queue: big
  linger: {run: 'exec 3> $PIPES/alive; echo holding; sleep 600', queue: big}
  nest: {run: '$BINARY run test', queue: big}
  local: {run: 'true'}
`

const workersSecret = "only-the-worker-knows"

// fleet is a project with a Temporal.
type fleet struct {
	*project
	people   *gittest.Repo
	temporal *harness.Temporal
	hired    int
}

func newFleet(t *testing.T, temporal *harness.Temporal, options ...harness.Option) *fleet {
	t.Helper()
	f := &fleet{temporal: temporal}
	f.project, f.people = newSharedProject(t, workerConfig, append(options, temporal.Option())...)
	return f
}

// hire starts a worker with a clone and a token of its own.
func (f *fleet) hire(args ...string) (harness.Worker, *laptop) {
	f.hired++
	machine := f.laptop(f.token(fmt.Sprint("worker-", f.hired), auth.Worker)).with("DEPLOY="+workersSecret, "TMPDIR="+f.t.TempDir(), "BINARY="+harness.Binary())
	machine.Git("remote", "set-url", "origin", f.repo.Git("remote", "get-url", "origin"))
	return harness.Work(f.t, machine.Dir, machine.env, append([]string{"--queue", "big"}, args...)...), machine
}

func (f *fleet) starts() []string { return strings.Fields(readFile(f.t, f.pipes, "starts")) }

func (f *fleet) awaitDiagnostic(id, code string) {
	f.t.Helper()
	f.until(code, func() bool { return slices.Equal(diagnosticCodes(f.get(id)), []string{code}) })
}

func TestTwoWorkersShareAQueue(t *testing.T) {
	t.Parallel()
	f := newFleet(t, harness.NewTemporal(t).Start())
	f.hire("--concurrency", "2")
	f.hire("--concurrency", "2")
	checkRunsOnABranch(t, f.project, f.people)

	release := f.latch("go")
	var ids []string
	for range 20 {
		ids = append(ids, f.Start("command.hold", `{"note": "a-private-note"}`).ID)
	}
	f.until("four runs", func() bool { return len(f.list("state=running")) == 4 })
	for _, id := range f.list("state=running") {
		f.AwaitLog(id, "holding a-private-note ***")
	}
	f.awaitDiagnostic(f.list("state=queued")[0], execution.WorkersBusy)
	big := decode[dispatch.List](t, f.Do("GET", "/queues", "").Body).Items[0]
	equal(t, "the queue", []int{big.Queued, len(big.Workers), len(big.Workers[0].Running)}, []int{16, 2, 2})
	for range ids {
		release()
	}
	workers := map[string]bool{}
	for _, id := range ids {
		x := succeeded(t, f.Wait(id))
		equal(t, "the source", x.Source, execution.SourceWorker)
		equal(t, "it names a host", x.Host != "", true)
		equal(t, "the actor is not the worker", x.Actor.Name != x.Worker, true)
		equal(t, "its diagnostics", len(x.Diagnostics), 0)
		workers[x.Worker] = true
	}
	equal(t, "workers", len(workers), 2)
	equal(t, "starts", slices.Sorted(slices.Values(f.starts())), slices.Sorted(slices.Values(ids)))
	history := f.temporal.CLI("workflow", "show", "--workflow-id", ids[0], "--detailed")
	if contains(t, history, dispatch.RunName); regexp.MustCompile("private-note|holding|"+workersSecret).MatchString(history) || f.stores(workersSecret) {
		t.Errorf("a secret was stored, or a run's text is in Temporal's history:\n%s", history)
	}

	died, id := f.lifeline("alive"), f.Start("command.linger", "").ID
	f.AwaitLog(id, "holding")
	refused(t, f.Do("POST", "/reports/"+id+"/finish", `{"state": "succeeded"}`, bearer(f.token("other", auth.Worker))), 403, fault.Forbidden)
	f.Do("POST", "/executions/"+id+"/cancel", "")
	receive(t, "the remote process's end", died)
	equal(t, "state", f.Wait(id).State, execution.Cancelled)

	contains(t, f.Log(f.Run("command.nest", "").ID), "could wait for itself")

	unpushed := f.repo.Commit("Only the server has this")
	x := f.Run("command.test", "")
	failedWith(t, x, fault.NotFound)
	contains(t, x.Error.Message+x.Error.Suggestion, unpushed, "cannot be fetched", "Push it")
}

func TestAKilledWorkersRunIsLostAndNeverStartedAgain(t *testing.T) {
	t.Parallel()
	f := newFleet(t, harness.NewTemporal(t).Start(), harness.Args("--worker-timeout", "9s"))
	f.latch("go")
	doomed, machine := f.hire()
	id := f.Start("command.hold", "").ID
	f.AwaitLog(id, "holding")
	doomed.Kill()
	successor := harness.Work(t, machine.Dir, machine.env, "--queue", "big")
	x := f.Wait(id)
	failedWith(t, x, fault.Lost)
	checkGone(t, x.Checkout)

	next := f.Start("command.hold", "").ID
	f.AwaitLog(next, "holding")
	equal(t, "the exit code of a worker that is stopped", successor.Stop(), 0)
	failedWith(t, f.get(next), fault.Interrupted)
	equal(t, "starts and executions", [][]string{f.starts(), f.list("")}, [][]string{{id, next}, {next, id}})
}

func TestAWorkerThatWasOnlyStalledHearsOfItsCancel(t *testing.T) {
	t.Parallel()
	f := newFleet(t, harness.NewTemporal(t).Start(), harness.Args("--worker-timeout", "6s"))
	stalled, _ := f.hire()
	died, id := f.lifeline("alive"), f.Start("command.linger", "").ID
	f.AwaitLog(id, "holding")
	stalled.Signal(syscall.SIGSTOP)
	f.Do("POST", "/executions/"+id+"/cancel", "")
	failedWith(t, f.Wait(id), fault.Lost)
	stalled.Signal(syscall.SIGCONT)
	receive(t, "the remote process's end", died)
	late := f.get(f.awaitRun("state=cancelled"))
	equal(t, "the late report", []any{late.Replaces, late.Source, late.Actor}, []any{id, execution.SourceWorker, f.get(id).Actor})
}

func TestOutagesDelayAWorkersRunAndLoseNothing(t *testing.T) {
	t.Parallel()
	f := newFleet(t, harness.NewTemporal(t), harness.Env("MAJORDOMUS_REPORT_SILENCE=1s"))
	release := f.latch("go")
	id, unwanted := f.Start("command.hold", "").ID, f.Start("command.hold", "").ID
	f.awaitDiagnostic(id, execution.TemporalUnavailable)
	succeeded(t, f.Run("command.local", ""))
	f.temporal.Start()
	f.awaitDiagnostic(id, execution.NoWorker)
	equal(t, "a cancel with no worker", decode[execution.Execution](t, f.Do("POST", "/executions/"+unwanted+"/cancel", "").Body).State, execution.Cancelled)
	worker, _ := f.hire()
	f.AwaitLog(id, "holding")

	f.Kill()
	f.Restart()
	f.temporal.Kill()
	later := f.Start("command.hold", "").ID
	f.awaitDiagnostic(later, execution.TemporalUnavailable)
	f.temporal.Start()
	f.awaitDiagnostic(later, execution.WorkersBusy)
	// A new workflow finds the run under way, and calls its worker on that worker's own queue.
	f.temporal.CLI("workflow", "terminate", "--workflow-id", id)
	for tries := 0; !strings.Contains(f.temporal.CLI("workflow", "describe", "--workflow-id", id, "--output", "json"), `"PENDING_ACTIVITY_STATE_STARTED"`) ||
		!strings.Contains(f.temporal.CLI("workflow", "show", "--workflow-id", id, "--detailed"), "taskQueue.name: "+worker.ID); tries++ {
		equal(t, "the state", f.get(id).State, execution.Running)
		equal(t, "it is still worth waiting for", tries < 100, true)
	}

	f.Kill()
	release()
	release()
	f.Restart()
	succeeded(t, f.Wait(id))
	succeeded(t, f.Wait(later))
	equal(t, "the log", f.Log(id), "holding ***\ndone\n")
	equal(t, "starts", f.starts(), []string{id, later})
}

func TestWhatAWorkerCannotDoIsRefusedEarly(t *testing.T) {
	t.Parallel()
	p := newTeam(t, workerConfig)
	contains(t, refused(t, p.Do("POST", "/executions", `{"capability": "command.test"}`), 409, fault.Refused).Suggestion, "--temporal")
	contains(t, p.laptop(p.token("ada", auth.Operator)).exits(15, "worker", "--queue", "big").Stderr, "role worker")
	contains(t, p.laptop(p.token("w", auth.Worker)).exits(15, "worker", "--queue", "big").Stderr, "no Temporal")
	contains(t, p.laptop(adminToken).exits(10, "doctor").Stdout, "big can have no workers")
	p.repo.Write("majordomus.yaml", "commands: {a: {run: x, queue: big, params: {p: {type: string, secret: true}}}}")
	contains(t, p.Do("GET", "/capabilities", "").Body, "a queue and a secret parameter")
}

package dispatch

import (
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"log/slog"
	"slices"
	"sync"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/api/serviceerror"
	workflowpb "go.temporal.io/api/workflow/v1"
	"go.temporal.io/sdk/activity"
	temporalclient "go.temporal.io/sdk/client"
	temporalworker "go.temporal.io/sdk/worker"
	"go.temporal.io/sdk/workflow"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/engine"
	"github.com/majordomus/majordomus/internal/execution"
)

const (
	// reviewInterval is the least rest between two looks at every workflow.
	reviewInterval = time.Second
	// takeGrace is how long a free worker may need to take an execution.
	takeGrace = 2 * time.Second
)

// Dispatcher keeps one workflow going for each unfinished execution that is a worker's to run.
type Dispatcher struct {
	Engine   *engine.Engine
	Config   *config.Watcher
	Settings Settings
	Host     string
	Logger   *slog.Logger
	// Patience is how long a worker may be out of reach. Zero is DefaultPatience.
	Patience time.Duration

	temporal temporalclient.Client
	// own is the queue of this server's workflows. They run in the server, so a lost worker is noticed even if it was the last.
	own       string
	workflows temporalworker.Worker
	// told has the executions that have a workflow, and whether that was told to cancel.
	told map[string]bool
	down bool
}

// Open checks the settings, and makes no call. data is the server's data folder.
func (d *Dispatcher) Open(data string) (err error) {
	d.own = fmt.Sprintf("majordomus.server.%.6x", sha256.Sum256([]byte(d.Host+data)))
	d.told = map[string]bool{}
	d.temporal, err = d.Settings.Connect(d.own, d.Logger)
	return err
}

// Run works until ctx ends.
func (d *Dispatcher) Run(ctx context.Context) {
	defer d.close()
	review := time.After(0)
	for {
		select {
		case <-ctx.Done():
			return
		case <-d.Engine.WorkChanged():
			d.reconcile(ctx, false)
		case <-review:
			began := time.Now()
			d.reconcile(ctx, true)
			review = time.After(max(reviewInterval, min(5*time.Since(began), time.Minute)))
		}
	}
}

func (d *Dispatcher) close() {
	if d.workflows != nil {
		d.workflows.Stop()
	}
	d.temporal.Close()
}

// reconcile starts and cancels workflows to match the executions. A review also restarts
// the workflows that Temporal has lost, and explains why an execution still waits for a worker.
func (d *Dispatcher) reconcile(ctx context.Context, review bool) {
	all, err := d.Engine.Dispatched(ctx)
	if err != nil || len(all)+len(d.told) == 0 {
		return // the next round tries again
	}
	untaken, err := d.tell(ctx, all, review)
	if ctx.Err() != nil {
		return
	}
	if err != nil && !d.down {
		d.Logger.Warn("Temporal cannot be used; executions for workers stay queued", "address", d.Settings.Address, "error", err)
	}
	d.down = err != nil
	busy := map[string]bool{}
	for _, x := range all {
		hadTime := x.StartedAt != nil || time.Since(x.CreatedAt.Time) > takeGrace
		if hadTime && !untaken[x.ID] {
			busy[x.Queue] = true
		}
	}
	var explaining sync.WaitGroup // concurrent writes share one transaction
	for _, x := range all {
		if x.State != execution.Queued || (err == nil && !untaken[x.ID]) {
			continue
		}
		why := d.whyWaiting(x.Queue, err, busy[x.Queue])
		if !slices.ContainsFunc(x.Diagnostics, func(said execution.Diagnostic) bool { return said.Code == why.Code }) {
			explaining.Go(func() { _ = d.Engine.ExplainWait(ctx, x.ID, why) }) // the next review tries again
		}
	}
	explaining.Wait()
}

func (d *Dispatcher) whyWaiting(queue string, outage error, busy bool) execution.Diagnostic {
	switch {
	case outage != nil:
		return execution.Diagnostic{
			Severity: execution.SeverityWarning, Code: execution.TemporalUnavailable, Suggestion: "It runs once Temporal is back. Check that, and the server's --temporal flags.",
			Summary: fmt.Sprintf("Temporal at %s cannot be used: %.300s", d.Settings.Address, outage),
		}
	case busy:
		return execution.Diagnostic{Severity: execution.SeverityInfo, Code: execution.WorkersBusy, Summary: "Every worker of the queue " + queue + " is busy."}
	default:
		return execution.Diagnostic{
			Severity: execution.SeverityWarning, Code: execution.NoWorker, Summary: "No worker polls the queue " + queue + ".",
			Suggestion: "Start one with `majordomus worker --queue " + queue + "`.",
		}
	}
}

// tell sends the starts and cancels to Temporal, and returns the executions that no worker has taken. It stops at the first error.
func (d *Dispatcher) tell(ctx context.Context, all []engine.Dispatched, review bool) (untaken map[string]bool, _ error) {
	if err := d.hostWorkflows(ctx); err != nil {
		return nil, err
	}
	untaken, unfinished := map[string]bool{}, map[string]bool{}
	for _, x := range all {
		unfinished[x.ID] = true
		cancelled, started := d.told[x.ID]
		var err error
		if !started || review {
			untaken[x.ID], err = d.ensure(ctx, x)
		}
		if err == nil && x.State == execution.Cancelling && !cancelled {
			cancelled, err = true, d.cancel(ctx, x.ID)
		}
		if err != nil {
			return nil, err
		}
		d.told[x.ID] = cancelled
	}
	for id := range d.told {
		if unfinished[id] {
			continue
		}
		// One that was cancelled before it started has a workflow that still waits for a worker.
		if x, err := d.Engine.Get(ctx, id); err == nil && x.StartedAt == nil && x.State == execution.Cancelled {
			if err := d.cancel(ctx, id); err != nil {
				return nil, err
			}
		}
		delete(d.told, id)
	}
	return untaken, nil
}

func (d *Dispatcher) hostWorkflows(ctx context.Context) error {
	if d.workflows != nil {
		return nil
	}
	if err := Reach(ctx, d.temporal, d.own); err != nil {
		return err
	}
	host := temporalworker.New(d.temporal, d.own, temporalworker.Options{LocalActivityWorkerOnly: true, StickyScheduleToStartTimeout: time.Second, MaxConcurrentWorkflowTaskPollers: 4})
	host.RegisterWorkflowWithOptions(follow, workflow.RegisterOptions{Name: workflowName})
	host.RegisterActivityWithOptions(d.settle, activity.RegisterOptions{Name: settleName})
	if err := host.Start(); err != nil {
		return err
	}
	d.workflows = host
	return nil
}

// ensure starts an execution's workflow, unless that runs. It reports whether it waits in vain for a worker.
func (d *Dispatcher) ensure(ctx context.Context, x engine.Dispatched) (untaken bool, _ error) {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	described, err := d.temporal.DescribeWorkflow(ctx, x.ID, "")
	if err != nil && !isNotFound(err) {
		return false, err
	}
	about := cmp.Or(described, &temporalclient.WorkflowExecutionDescription{}).RawResponse
	// A workflow on another queue dates from before the server's host or data folder changed, and is replaced.
	if info := about.GetWorkflowExecutionInfo(); info.GetStatus() == enums.WORKFLOW_EXECUTION_STATUS_RUNNING && info.GetTaskQueue() == d.own {
		return x.StartedAt == nil && slices.ContainsFunc(about.GetPendingActivities(), func(pending *workflowpb.PendingActivityInfo) bool {
			return pending.GetState() == enums.PENDING_ACTIVITY_STATE_SCHEDULED && time.Since(x.CreatedAt.Time) > takeGrace
		}), nil
	}
	if now, err := d.Engine.Get(ctx, x.ID); err != nil || now.State.Final() {
		return false, nil //nolint:nilerr // that is no failure of Temporal's, and the next review looks again
	}
	_, err = d.temporal.ExecuteWorkflow(ctx, temporalclient.StartWorkflowOptions{
		ID: x.ID, TaskQueue: d.own, WorkflowIDConflictPolicy: enums.WORKFLOW_ID_CONFLICT_POLICY_TERMINATE_EXISTING,
	}, workflowName, job{x.ID, cmp.Or(d.Patience, DefaultPatience)})
	return false, err
}

func (d *Dispatcher) cancel(ctx context.Context, id string) error {
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	if err := d.temporal.CancelWorkflow(ctx, id, ""); !isNotFound(err) {
		return err
	}
	return nil
}

func isNotFound(err error) bool {
	_, missing := errors.AsType[*serviceerror.NotFound](err)
	return missing
}

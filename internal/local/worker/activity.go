package worker

import (
	"context"
	"errors"
	"fmt"
	"net/http"
	"net/url"
	"os"
	"time"

	"go.temporal.io/sdk/activity"
	"go.temporal.io/sdk/temporal"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/local/report"
)

// lastDelivery is how long a worker that is stopping waits for a server that is away.
const lastDelivery = 5 * time.Second

// errNotRun is all that Temporal hears of a failure, since its history must hold no text of a run's.
var errNotRun = errors.New("this worker did not run it; its log says why")

// take runs an execution. It is the activity on the shared queue.
func (w *Worker) take(task context.Context, id string) error {
	ended := make(chan struct{})
	if _, again := w.running.LoadOrStore(id, ended); again {
		return w.await(task, id)
	}
	defer w.running.Delete(id)
	defer close(ended)
	go beat(task, ended)

	// The task also ends when Temporal is out of reach, which must not end the command.
	ctx, cancel := context.WithCancel(w.life)
	defer cancel()
	defer context.AfterFunc(task, func() {
		if temporal.IsCanceledError(context.Cause(task)) {
			cancel()
		}
	})()
	err := w.run(ctx, id)
	if fault.Is(err, fault.Unauthorized) || fault.Is(err, fault.Forbidden) {
		w.fail(err)
	}
	if err != nil {
		w.Logger.Warn("an execution was not run or not reported", "id", id, "error", err)
		return errNotRun
	}
	return nil
}

// await is the activity on the worker's own queue. It returns once the execution no longer runs here.
func (w *Worker) await(task context.Context, id string) error {
	if running, ok := w.running.Load(id); ok {
		ended, _ := running.(chan struct{})
		beat(task, ended)
	}
	return task.Err()
}

// beat offers heartbeats, of which the SDK sends only as many as their timeout needs.
// They may be that rare because a run hears of a cancel from its report's receipt.
func beat(task context.Context, until <-chan struct{}) {
	rest := activity.GetInfo(task).HeartbeatTimeout / 4
	for {
		activity.RecordHeartbeat(task)
		select {
		case <-time.After(rest):
		case <-until:
			return
		case <-task.Done():
			return
		}
	}
}

func (w *Worker) run(ctx context.Context, id string) error {
	route := "/reports/" + url.PathEscape(id)
	var assignment execution.Assignment
	err := w.insist(ctx, "the server", func() (err error) {
		assignment, err = call[execution.Assignment](ctx, w, client.Request{Path: route + "/assignment"})
		return err
	})
	if fault.Is(err, fault.Refused) {
		return nil // it has ended, or runs elsewhere
	} else if err != nil {
		return err
	}
	run, err := w.prepare(ctx, assignment)
	if err == nil {
		defer run.Close()
		return w.execute(ctx, run, id)
	} else if ctx.Err() != nil {
		return err // another worker may take it
	}
	host, _ := os.Hostname() // absent where it is unknown
	why := *fault.From(err)
	why.Message = fmt.Sprintf("the worker on %s cannot start it: %s", host, why.Message)
	if why.Code == fault.NotFound && assignment.Revision.Ref == "" {
		why.Suggestion = "Push it there: it is a commit of the served branch."
	}
	w.Logger.Warn("an execution cannot be started", "id", id, "error", err)
	return w.insist(ctx, "the server", func() error {
		_, err := call[execution.Receipt](ctx, w, client.Request{Method: http.MethodPost, Path: route + "/decline", Body: why})
		return err
	})
}

func (w *Worker) prepare(ctx context.Context, assignment execution.Assignment) (*report.Run, error) {
	workspace, err := w.Workspaces.Open(ctx, assignment.Revision.Commit)
	if err != nil {
		return nil, err
	}
	reporter := w.Reporter
	reporter.Root = workspace.Root
	return reporter.Prepare(ctx, report.Job{
		Capability: assignment.Capability, Input: assignment.Input, Caller: auth.Caller{Actor: execution.Actor{Kind: execution.ViaCLI}},
		Assigned: &report.Assigned{Assignment: assignment, Holder: w.id, Workspace: workspace},
	})
}

func (w *Worker) execute(ctx context.Context, run *report.Run, id string) error {
	// The command starts only once the server has said that it is this worker's, and never again.
	var receipt execution.Receipt
	err := w.insist(ctx, "the server", func() (err error) {
		receipt, err = run.Open(ctx)
		return err
	})
	if err != nil || receipt.Duplicate || receipt.State.Final() {
		run.Discard()
		return err
	}
	w.Logger.Info("running", "id", id)
	x := run.Execute(ctx, func(err error) { w.Logger.Warn("the report waits on disk for now", "id", id, "cause", err) })
	w.Logger.Info("execution finished", "id", id, "capability", x.Capability, "state", x.State)
	for {
		stopping := w.life.Err() != nil
		delivery := run.Deliver(context.WithoutCancel(ctx), lastDelivery)
		if stopping || delivery.Path == "" || !report.IsTransient(delivery.Err) {
			return delivery.Err
		}
	}
}

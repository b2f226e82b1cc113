package dispatch

import (
	"cmp"
	"context"
	"errors"
	"time"

	"go.temporal.io/api/enums/v1"
	"go.temporal.io/sdk/temporal"
	"go.temporal.io/sdk/workflow"

	"github.com/majordomus/majordomus/internal/fault"
)

const (
	workflowName = "majordomus.execution"
	settleName   = "majordomus.settle"
	// RunName is the activity that a worker offers. On a named queue it runs an
	// execution, and on the worker's own queue it waits for one that runs there.
	RunName = "majordomus.run"

	// DefaultPatience is how long a worker may be out of Temporal's reach before its runs are lost.
	DefaultPatience = 30 * time.Second
	// longestRun only satisfies Temporal. A command has its own timeout.
	longestRun = 365 * 24 * time.Hour
)

// job is the input of a workflow.
type job struct {
	ID       string
	Patience time.Duration
}

// attempt is what the workflow has found out since it last asked the server.
type attempt struct {
	ID string
	// WorkerGone says that the worker which started the execution does not answer for it.
	WorkerGone bool
	Cancelled  bool
}

// destination is the server's answer. With no queue, the execution has ended.
type destination struct {
	Queue string
	// Held says that the queue is that of the one worker which has started it.
	Held bool
}

// follow sees an execution to its end. It keeps no state that the server lacks,
// so it can be started again at any time.
//
// Missed heartbeats alone do not lose a run, since they are also missed while
// Temporal itself is down. The worker is first called on its own queue.
func follow(ctx workflow.Context, j job) error {
	regardless, _ := workflow.NewDisconnectedContext(ctx)
	asking := workflow.WithLocalActivityOptions(regardless, workflow.LocalActivityOptions{
		StartToCloseTimeout: 10 * time.Second, ScheduleToCloseTimeout: longestRun, RetryPolicy: &temporal.RetryPolicy{MaximumInterval: 10 * time.Second},
	})
	found := attempt{ID: j.ID}
	for round := 0; ; round++ {
		var next destination
		found.Cancelled = ctx.Err() != nil
		if err := workflow.ExecuteLocalActivity(asking, settleName, found).Get(asking, &next); err != nil || next.Queue == "" {
			return cmp.Or(err, ctx.Err())
		}
		if workflow.GetInfo(ctx).GetContinueAsNewSuggested() {
			return workflow.NewContinueAsNewError(regardless, workflowName, j)
		}
		options := workflow.ActivityOptions{
			TaskQueue: next.Queue, StartToCloseTimeout: longestRun, HeartbeatTimeout: j.Patience / 3,
			WaitForCancellation: true, RetryPolicy: &temporal.RetryPolicy{MaximumAttempts: 1},
		}
		if next.Held {
			options.ScheduleToStartTimeout = j.Patience - options.HeartbeatTimeout
		} else if round > 0 {
			_ = workflow.Sleep(ctx, time.Duration(min(round, 30))*time.Second) // a cancel cuts it short, and is seen below
		}
		running := ctx
		if found.Cancelled {
			running = regardless // the worker's report tells it of the cancel too
		}
		err := workflow.ExecuteActivity(workflow.WithActivityOptions(running, options), RunName, j.ID).Get(regardless, nil)
		timeout, timedOut := errors.AsType[*temporal.TimeoutError](err)
		found.WorkerGone = next.Held && (err == nil || timedOut && timeout.TimeoutType() == enums.TIMEOUT_TYPE_SCHEDULE_TO_START)
	}
}

// settle records a cancel or a lost worker that the workflow reports, and returns the queue that it should use next.
func (d *Dispatcher) settle(ctx context.Context, found attempt) (destination, error) {
	if found.Cancelled {
		if err := d.Engine.CancelElsewhere(ctx, found.ID, nil); err != nil {
			return destination{}, err
		}
	}
	switch x, err := d.Engine.FindDispatched(ctx, found.ID); {
	case fault.Is(err, fault.NotFound), err == nil && x.State.Final():
		return destination{}, nil
	case err != nil:
		return destination{}, errors.New("the server cannot read its database")
	case x.StartedAt == nil:
		return destination{Queue: x.Queue}, nil
	case found.WorkerGone || x.Holder == "":
		return destination{}, d.Engine.LoseWorker(ctx, found.ID)
	default:
		return destination{Queue: x.Holder, Held: true}, nil
	}
}

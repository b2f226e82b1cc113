// Package worker takes executions from a queue, runs each in a throw-away checkout, and reports it as `exec` does.
package worker

import (
	"cmp"
	"context"
	"log/slog"
	"math"
	"slices"
	"sync"
	"time"

	"go.temporal.io/sdk/activity"
	temporalclient "go.temporal.io/sdk/client"
	temporalworker "go.temporal.io/sdk/worker"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/dispatch"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/local/report"
)

// retryRest is the pause before a server or a Temporal that is away is tried again.
const retryRest = time.Second

// Worker serves one queue from one clone.
type Worker struct {
	Queue       string
	Concurrency int
	// Temporal's address and namespace default to the server's.
	Temporal dispatch.Settings
	// Reporter is that of the clone.
	Reporter   report.Reporter
	Workspaces *git.Workspaces
	Logger     *slog.Logger

	id string
	// life ends when what runs is to be interrupted, and fail ends the worker.
	life context.Context
	fail context.CancelCauseFunc
	// running has a channel for each execution, which closes at its end.
	running sync.Map
}

var errStopped = fault.New(fault.Interrupted, "the worker was stopped while this ran").Suggest("Run it again. `worker --drain 5m` gives runs time to finish.")

// Run takes work until polling ends, and interrupts what still runs when life does. It calls ready once it polls.
func (w *Worker) Run(polling, life context.Context, ready func(id string)) error {
	var interrupt context.CancelCauseFunc
	w.id = dispatch.NewWorkerID()
	w.life, interrupt = context.WithCancelCause(context.WithoutCancel(life))
	defer interrupt(nil)
	defer context.AfterFunc(life, func() { interrupt(errStopped) })()
	ctx, fail := context.WithCancelCause(polling)
	w.fail = fail
	defer fail(nil)

	err := w.serve(ctx, ready)
	if polling.Err() != nil {
		return nil
	}
	return cmp.Or(context.Cause(ctx), err)
}

func (w *Worker) serve(ctx context.Context, ready func(id string)) error {
	if err := w.insist(ctx, "the server", func() error { return w.meetServer(ctx) }); err != nil {
		return err
	}
	w.tidy(ctx)
	temporal, err := w.Temporal.Connect(w.id, w.Logger)
	if err != nil {
		return err
	}
	defer temporal.Close()
	err = w.insist(ctx, "Temporal", func() error {
		if err := dispatch.Reach(ctx, temporal, w.Queue); err != nil {
			return fault.New(fault.Unavailable, "Temporal at %s cannot be used: %v", w.Temporal.Address, err)
		}
		return nil
	})
	if err != nil {
		return err
	}
	// Its own queue is started first and so stopped last, since that tells Temporal what still runs here.
	own := w.poller(temporal, w.id, 1000, w.await)
	shared := w.poller(temporal, w.Queue, w.Concurrency, w.take)
	for _, poller := range []temporalworker.Worker{own, shared} {
		if err := poller.Start(); err != nil {
			return fault.New(fault.Unavailable, "the worker cannot poll: %v", err).Suggest("Check the --temporal flags.")
		}
		defer poller.Stop()
	}
	ready(w.id)
	for {
		select {
		case <-ctx.Done():
			return nil
		case <-time.After(time.Minute):
			w.tidy(ctx)
		}
	}
}

func (w *Worker) poller(temporal temporalclient.Client, name string, slots int, do func(context.Context, string) error) temporalworker.Worker {
	poller := temporalworker.New(temporal, name, temporalworker.Options{
		DisableWorkflowWorker: true, MaxConcurrentActivityExecutionSize: slots, WorkerStopTimeout: math.MaxInt64,
		OnFatalError: func(err error) {
			w.fail(fault.New(fault.Unavailable, "Temporal refuses this worker: %v", err).Suggest("Check the --temporal flags."))
		},
	})
	poller.RegisterActivityWithOptions(do, activity.RegisterOptions{Name: dispatch.RunName})
	return poller
}

// meetServer checks the token, and learns where Temporal is.
func (w *Worker) meetServer(ctx context.Context) error {
	session, err := call[struct{ Role auth.Role }](ctx, w, client.Request{Path: "/session"})
	if err != nil {
		return err
	}
	if err := (auth.Caller{Role: session.Role}).Require(auth.Worker, "a worker"); err != nil {
		return err
	}
	queues, err := call[dispatch.List](ctx, w, client.Request{Path: "/queues"})
	if err != nil {
		return err
	} else if queues.Temporal == nil {
		return fault.New(fault.Refused, "the server has no Temporal, so it hands out no work").Suggest("Start it with --temporal HOST:PORT.")
	}
	if !slices.ContainsFunc(queues.Items, func(q dispatch.Queue) bool { return q.Name == w.Queue }) {
		w.Logger.Warn("no command of the server names this queue yet", "queue", w.Queue)
	}
	w.Temporal.Address = cmp.Or(w.Temporal.Address, queues.Temporal.Address)
	w.Temporal.Namespace = cmp.Or(w.Temporal.Namespace, queues.Temporal.Namespace)
	return nil
}

// tidy deals with what an earlier worker left in the clone.
func (w *Worker) tidy(ctx context.Context) {
	if err := w.Workspaces.Sweep(ctx); err != nil {
		w.Logger.Warn("an old throw-away checkout cannot be removed", "error", err)
	}
	// A run that died with its worker is not reported from here: Temporal finds that it is lost.
	report.DropUnfinished(w.Reporter.Folder)
	if _, err := w.Reporter.Flush(ctx, 0); err != nil {
		w.Logger.Warn("a report still waits on disk", "error", err)
	}
}

func call[T any](ctx context.Context, w *Worker, request client.Request) (value T, _ error) {
	server, err := w.Reporter.Connect(ctx)
	if err != nil {
		return value, err
	}
	reply, err := client.Call[T](ctx, server, request)
	return reply.Value, err
}

// insist repeats an attempt for as long as waiting could mend its failure.
func (w *Worker) insist(ctx context.Context, whom string, attempt func() error) error {
	for warned := false; ; warned = true {
		err := attempt()
		if !report.IsTransient(err) || ctx.Err() != nil {
			return err
		}
		if !warned {
			w.Logger.Warn("waiting for "+whom, "cause", err)
		}
		select {
		case <-time.After(retryRest):
		case <-ctx.Done():
		}
	}
}

package app

import (
	"context"
	"errors"
	"runtime/debug"
	"slices"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/engine"
	"github.com/majordomus/majordomus/internal/feature/plan"
	"github.com/majordomus/majordomus/internal/notice"
	"github.com/majordomus/majordomus/internal/store"
)

// pruneInterval is the longest that a log outlives --keep-logs.
const pruneInterval = time.Hour

// tickInterval is the latest that a scheduled command starts.
const tickInterval = 5 * time.Second

// packInterval is how soon after its run's end a log is compressed.
const packInterval = 5 * time.Second

func (a *App) startUpkeep(ctx context.Context, options Options) {
	a.repeat(ctx, time.Second, a.stopUpkeepIfDetached)
	a.repeat(ctx, time.Second, a.branchWatcher(ctx))
	a.repeat(ctx, time.Minute, a.shrinkIfIdle)
	a.repeat(ctx, time.Minute, a.logged("approvals cannot be expired", a.Engine.ExpireApprovals))
	a.repeat(ctx, tickInterval, a.logged("a schedule cannot be kept", a.schedules.Tick))
	a.repeat(ctx, packInterval, a.logged("logs cannot be compressed", a.Store.PackLogs))
	if options.hasWorkers() {
		a.watchers.Go(func() { a.dispatcher.Run(ctx) })
	}
	a.watchers.Go(func() { a.outbox.Run(ctx) })
	a.watchers.Go(func() { a.notifier.FollowDefaultBranch(ctx) })
	a.watchers.Go(func() { a.Forge.Run(ctx) })
	a.watchers.Go(func() { a.followLandings(ctx) })
	a.followSkills(ctx)
	if options.Sync > 0 {
		a.repeatOrHurry(asServer(ctx, auth.ActSync), options.Sync, a.syncSoon, a.repository.Syncer())
	}
	if options.KeepLogs > 0 {
		a.repeat(ctx, min(options.KeepLogs, pruneInterval), func(ctx context.Context) {
			a.pruneLogs(ctx, options.KeepLogs)
			a.pruneTests(ctx, options.KeepLogs)
		})
	}
}

// logged returns work whose failure is a warning in the log.
func (a *App) logged(what string, work func(context.Context) error) func(context.Context) {
	return func(ctx context.Context) {
		if err := work(ctx); err != nil && ctx.Err() == nil {
			a.Logger.Warn(what, "error", err)
		}
	}
}

// repeat does work in the background: now, and again after each rest.
func (a *App) repeat(ctx context.Context, rest time.Duration, work func(context.Context)) {
	a.repeatOrHurry(ctx, rest, nil, work)
}

// repeatOrHurry is repeat with a signal that ends a rest.
func (a *App) repeatOrHurry(ctx context.Context, rest time.Duration, hurry <-chan struct{}, work func(context.Context)) {
	a.watchers.Go(func() {
		for ctx.Err() == nil {
			work(ctx)
			select {
			case <-time.After(rest):
			case <-hurry:
			case <-ctx.Done():
			}
		}
	})
}

// stopUpkeepIfDetached keeps a server that has lost its data folder from syncing or
// dispatching for what may now be another server's checkout.
func (a *App) stopUpkeepIfDetached(context.Context) {
	if a.Store.Check() != nil {
		a.stopWatching()
	}
}

// shrinkIfIdle gives back the memory and the disk that start-up or a burst of work took.
func (a *App) shrinkIfIdle(ctx context.Context) {
	if a.Engine.Load() == (engine.Load{}) {
		debug.FreeOSMemory()
		if err := a.Store.TrimWAL(ctx); err != nil {
			a.Logger.Warn("the write-ahead log cannot be trimmed", "error", err)
		}
	}
}

func (a *App) pruneLogs(ctx context.Context, keep time.Duration) {
	pruned, err := a.Store.PruneLogs(ctx, time.Now().Add(-keep), a.announcePruned)
	if pruned > 0 {
		a.Logger.Info("dropped old logs", "executions", pruned)
	}
	if err != nil && ctx.Err() == nil {
		a.Logger.Error("old logs cannot be dropped", "error", err)
	}
}

func (a *App) pruneTests(ctx context.Context, keep time.Duration) {
	pruned := 0
	cited, err := a.citedRuns(ctx)
	if err == nil {
		pruned, err = a.Store.PruneTests(ctx, time.Now().Add(-keep), cited, a.announcePruned)
	}
	if pruned > 0 {
		a.Logger.Info("dropped old tests", "executions", pruned)
	}
	if err != nil && ctx.Err() == nil {
		a.Logger.Error("old tests cannot be dropped", "error", err)
	}
}

func (a *App) announcePruned(row store.Row) {
	a.Feed.Publish(notice.Notice{Topic: notice.Execution, ExecutionID: row.Execution.ID, State: row.Execution.State, Sequence: row.Sequence})
}

// citedRuns returns the ids of the runs that the plan's evidence or a finished task names.
func (a *App) citedRuns(ctx context.Context) (map[string]bool, error) {
	byPlan, planErr := plan.NewFolder(a.Site.Root, plan.Dir).Cited()
	byTasks, tasksErr := a.Store.View(ctx).CitedByTasks()
	cited := map[string]bool{}
	for _, id := range slices.Concat(byPlan, byTasks) {
		cited[id] = true
	}
	return cited, errors.Join(planErr, tasksErr)
}

// Backup returns a copy of the database to the admin in ctx, who must close it.
func (a *App) Backup(ctx context.Context) (*store.Copy, error) {
	if err := auth.CallerFrom(ctx).Require(auth.Admin, "a backup"); err != nil {
		return nil, err
	}
	return a.Store.Backup(ctx)
}

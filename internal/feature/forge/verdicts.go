package forge

import (
	"context"
	"errors"
	"maps"
	"slices"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/commits"
	"github.com/majordomus/majordomus/internal/notice"
	"github.com/majordomus/majordomus/internal/store"
)

const (
	// longestVerdictRest is the longest wait between two rounds. No notice tells of a pass that outlives its gate's max_age.
	longestVerdictRest = time.Minute
	// shortestVerdictRest lets one round handle a burst of notices.
	shortestVerdictRest = 50 * time.Millisecond
)

// followed is a commit that is the head of something, with its verdict.
type followed struct {
	commits.Row
	columns commits.Columns
	// fork and dormant hold only if they do for every head at this commit.
	fork, dormant bool
	// run is the last that a push started for it, or nil.
	run *execution.Execution
}

func (m *Module) followVerdicts(ctx context.Context) {
	starter := starter{Module: m, started: map[string]string{}}
	changes := notice.Follower{Feed: m.Feed}
	for ctx.Err() == nil {
		if m.setting() == nil {
			changes.Await(ctx, 0, notice.Notice.MayChangeConfig)
			continue
		}
		began := time.Now()
		if err := m.reconcile(ctx, starter); err != nil && ctx.Err() == nil {
			m.Logger.Warn("the statuses cannot be worked out", "error", err)
		}
		// However busy the server is, this takes at most half of one core.
		select {
		case <-time.After(max(shortestVerdictRest, time.Since(began))):
		case <-ctx.Done():
		}
		changes.Await(ctx, longestVerdictRest, func(n notice.Notice) bool { return n.Topic != notice.Log })
	}
}

// reconcile starts and stops the heads' runs, and queues a status for each head whose verdict the forge does not show.
func (m *Module) reconcile(ctx context.Context, starter starter) error {
	c, err := m.connect(ctx)
	if err != nil {
		return nil //nolint:nilerr // the other loop reports it
	}
	heads, err := m.Store.View(ctx).Heads()
	if err != nil {
		return err
	}
	all, err := m.judge(ctx, c, heads)
	if err != nil {
		return err
	}
	trunk, _ := m.Branch.Default(ctx) // it only says when to compare tests again
	m.vanished.keepOnly(all, trunk.Commit)
	err = starter.keepUp(ctx, c, all)
	for _, head := range all {
		err = errors.Join(err, m.queueStatus(ctx, c, head))
	}
	return err
}

// judge returns the commits of the heads, each once, newest first.
func (m *Module) judge(ctx context.Context, c connection, heads []store.Head) ([]*followed, error) {
	byCommit := map[string]*followed{}
	for _, head := range heads {
		one := byCommit[head.Commit]
		if one == nil {
			one = &followed{fork: true, dormant: true}
			byCommit[head.Commit] = one
		}
		one.fork, one.dormant = one.fork && head.Fork, one.dormant && head.Dormant
	}
	columns, rows, err := m.Commits.Judge(ctx, c.Gate, slices.Collect(maps.Keys(byCommit)))
	if err != nil {
		return nil, err
	}
	slices.SortFunc(rows, func(a, b commits.Row) int { return b.Time.Compare(a.Time.Time) })
	all := make([]*followed, len(rows))
	for i, row := range rows {
		all[i] = byCommit[row.ID]
		all[i].Row, all[i].columns = row, columns
		if all[i].run, _, err = lastRun(m.Store.View(ctx), all[i]); err != nil {
			return nil, err
		}
	}
	return all, nil
}

// policyIsStale reports whether the default branch has a majordomus.yaml that the server does not go by yet.
func (f *followed) policyIsStale() bool {
	return slices.ContainsFunc(f.columns.Diagnostics, func(d execution.Diagnostic) bool { return d.Code == "policy_stale" })
}

// checks returns the names of the checks whose cell fits.
func (f *followed) checks(fits func(commits.Cell) bool) (names []string) {
	for i, cell := range f.Cells {
		if fits(cell) {
			names = append(names, f.columns.Checks[i])
		}
	}
	return names
}

func in(state commits.CellState) func(commits.Cell) bool {
	return func(cell commits.Cell) bool { return cell.State == state }
}

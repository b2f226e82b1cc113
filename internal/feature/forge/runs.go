package forge

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/commits"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

const (
	// runsAtOnce keeps a burst of pushes from filling the queue. The others start as these end.
	runsAtOnce = 8
	// maxAttempts bounds how often an interrupted run is started again, in case it is what crashes the server.
	maxAttempts = 5
)

// pusher starts the runs of pushes. As an operator, it cannot give a command's secrets to a branch's code.
var pusher = auth.Server(auth.ActPush, auth.Operator)

// starter starts one verify.run for each pushed commit.
type starter struct {
	*Module
	// started has the id of each run that may be under way, by commit. A restart ends them all.
	started map[string]string
}

// keepUp cancels the runs of commits that are no longer heads, and starts those that are due.
func (s starter) keepUp(ctx context.Context, c connection, heads []*followed) (failures error) {
	ctx = auth.WithCaller(ctx, pusher)
	for commit, id := range s.started {
		settle := s.Engine.Get
		if !slices.ContainsFunc(heads, func(head *followed) bool { return head.ID == commit }) {
			settle = s.Engine.Cancel
		}
		x, err := settle(ctx, id)
		failures = errors.Join(failures, err)
		if x.State.Final() {
			delete(s.started, commit)
		}
	}
	for _, head := range heads {
		if c.Run && head.wantsRun() && !s.isVerifying(head.Content, heads) && len(s.started) < runsAtOnce {
			failures = errors.Join(failures, s.start(ctx, c, head))
		}
	}
	return failures
}

// isVerifying reports whether a run is under way for any head with this content. It will prove them all.
func (s starter) isVerifying(content string, heads []*followed) bool {
	return slices.ContainsFunc(heads, func(head *followed) bool { return head.Content == content && s.started[head.ID] != "" })
}

// runnable returns the checks that a push may start. One that has failed is not run again, as it might pass by chance and hide the failure.
func (f *followed) runnable() []string {
	return f.checks(func(cell commits.Cell) bool { return cell.State == commits.CellNeverRun && !cell.Redefined })
}

// wantsRun reports whether to start a head's checks. It is false while someone else, such as CI, runs one of them, so that none runs twice.
func (f *followed) wantsRun() bool {
	if f.fork || f.dormant || f.policyIsStale() {
		return false
	}
	return len(f.runnable()) > 0 && len(f.checks(in(commits.CellRunning))) == 0
}

func (s starter) start(ctx context.Context, c connection, head *followed) error {
	_, key, err := lastRun(s.Store.View(ctx), head)
	if key == "" || err != nil {
		return err
	}
	input, err := plainjson.Marshal(verified.RunInput{Ref: head.ID, Gate: c.Gate, Command: head.runnable()})
	if err != nil {
		return err
	}
	x, err := s.Engine.Start(ctx, execution.Request{Capability: verified.RunID, Input: input}, key)
	if err == nil {
		head.run, s.started[head.ID] = &x, x.ID
	}
	return err
}

// lastRun returns the last run that a push started for a commit, and the idempotency key of the next if one is due.
// A definition that has been accepted since, or another gate, is a reason to start afresh.
func lastRun(view store.View, head *followed) (last *execution.Execution, nextKey string, _ error) {
	accepted := head.checks(func(cell commits.Cell) bool { return cell.Accepted })
	terms := sha256.Sum256(fmt.Append(nil, head.columns.Gate, accepted))
	for attempt := 1; attempt <= maxAttempts; attempt++ {
		key := fmt.Sprintf("push-%s-%.4x-%d", head.ID, terms, attempt)
		id, err := view.ExecutionByKey(pusher.Actor.Name, key)
		if id == "" || err != nil {
			return last, key, err
		}
		row, err := view.Execution(id)
		last = &row.Execution
		if err != nil || !wasCutShort(row.Execution) {
			return last, "", err
		}
	}
	return last, "", nil
}

// wasCutShort reports whether a restart or a newer push ended a run. One that a person cancelled stays so.
func wasCutShort(x execution.Execution) bool {
	superseded := x.State == execution.Cancelled && x.CancelledBy != nil && *x.CancelledBy == pusher.Actor
	return superseded || (x.Error != nil && x.Error.Code == fault.Interrupted)
}

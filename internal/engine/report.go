package engine

import (
	"cmp"
	"context"
	"time"

	"github.com/majordomus/majordomus/internal/capability"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/secret"
	"github.com/majordomus/majordomus/internal/store"
)

const (
	// DefaultSilence is how long a reporter may say nothing before its run is lost.
	DefaultSilence = 2 * time.Minute
	// MaxOpenReports is how many runs elsewhere may be open at once.
	MaxOpenReports = 1000
)

// report is an unfinished run elsewhere. All else about it is in the store.
type report struct {
	ancestry
	// own is set for a worker's run whose capability is not the registry's.
	own *capability.Capability
	// child is who the run's own token acts as.
	child     auth.Caller
	childHash string
	// parentID is the execution that started it.
	parentID string
	// silence is nil where Temporal watches the run.
	silence *time.Timer
	// awaiting says that no worker has started it yet.
	awaiting         bool
	inServedCheckout bool
	forwarded        bool
}

// OpenReport records the start of a run elsewhere, for the caller in ctx. A
// request that repeats an idempotency key gets the report that the key first opened.
func (e *Engine) OpenReport(ctx context.Context, opening execution.Report, idempotencyKey string) (execution.Receipt, error) {
	caller := auth.CallerFrom(ctx)
	if err := cmp.Or(caller.Require(auth.Reporter, "reporting a run"), checkKey(idempotencyKey), opening.Check()); err != nil {
		return execution.Receipt{}, err
	}
	if opening.Assignment != "" && opening.Replaces == "" {
		return e.startForWorker(ctx, opening)
	}
	inherited, err := e.ancestryUnder(caller.ParentID)
	if err != nil {
		return execution.Receipt{}, err
	}
	masker := secret.NewMasker(inherited.secrets...)
	opening.Setup = opening.MapTexts(masker.String)
	// The sender of a forwarded report did not run what that run starts, either.
	opening.Forwarded = opening.Forwarded || e.isForwarded(caller.ParentID)
	x := opening.Execution()
	x.Title, x.Input = masker.String(x.Title), masker.JSON(x.Input)
	x.Actor, x.TaskID, x.ParentID = caller.Actor, caller.TaskID, caller.ParentID
	x.CI = caller.CIOf(opening)
	if idempotencyKey != "" && auth.IsJob(caller.Actor) {
		idempotencyKey = caller.Actor.Subject + " " + idempotencyKey // the jobs of one rule share a name
	}
	admission := store.Admission{Role: string(caller.Role), Person: caller.Person, Job: caller.Job, ChildHash: opening.ChildTokenHash, IdempotencyKey: idempotencyKey}

	var receipt execution.Receipt
	err = e.store.Write(ctx, func(tx *store.Tx) error {
		cancelled, err := inheritFromReplaced(tx, caller, admission, &x)
		if err != nil {
			return err
		}
		if earlier, err := tx.ExecutionByKey(x.Actor.Name, idempotencyKey); err != nil || earlier != "" {
			if err == nil {
				receipt, err = e.reopen(ctx, tx, earlier, x, opening)
			}
			return err
		}
		if err := e.roomForReport(); err != nil {
			return err
		}
		x.CreatedAt = execution.At(e.now())
		x.ID = execution.NewID(x.CreatedAt.Time)
		row, err := tx.InsertExecution(x, admission)
		if err != nil {
			return err
		}
		events := []execution.Event{e.eventAt(opening.StartedAt, execution.EventStarted, opening.Started())}
		if cancelled {
			events = append(events, e.event(execution.EventCancelling, execution.EventData{}))
		}
		if row, err = tx.Advance(row, events...); err != nil {
			return err
		}
		tx.AfterCommit(func() {
			e.expect(row, admission, inherited)
			if x.Source == execution.SourceReported {
				e.tieChildToken(caller.Grant, x.ID)
			}
			e.announce(row, true)
		})
		receipt = e.receiptOf(ctx, row, store.Delivery{})
		return tx.SetDelivery(row, store.Delivery{})
	})
	return receipt, err
}

func (e *Engine) isForwarded(id string) bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.reports[id] != nil && e.reports[id].forwarded
}

// tieChildToken makes a run's own token stop working when the credential that opened its report does.
func (e *Engine) tieChildToken(grant context.Context, id string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if open := e.reports[id]; open != nil {
		open.child.Grant = grant
	}
}

// reopen answers an opening whose idempotency key is already taken.
func (e *Engine) reopen(ctx context.Context, tx *store.Tx, id string, asked execution.Execution, opening execution.Report) (execution.Receipt, error) {
	row, err := tx.Execution(id)
	if err != nil {
		return execution.Receipt{}, err
	}
	first, err := tx.Admission(row)
	if err != nil {
		return execution.Receipt{}, err
	}
	duplicate := first.ChildHash != opening.ChildTokenHash
	// An agent that repeats a call is told so and runs nothing, so it does not matter if its files have changed.
	// Any other reporter may go on to send a result, which must be about the same files.
	repeatedCall := duplicate && asked.Actor.Kind == execution.ViaMCP && first.ChildHash != "" && opening.ChildTokenHash != ""
	if !sameRequest(row.Execution, asked) || (!repeatedCall && !sameSubject(row.Execution, asked, opening)) {
		return execution.Receipt{}, keyTaken(id)
	}
	delivery, err := tx.Delivery(row)
	receipt := e.receiptOf(ctx, row, delivery)
	receipt.Duplicate = duplicate
	return receipt, err
}

// sameSubject keeps the result of one run from being filed under what another ran on.
func sameSubject(x, asked execution.Execution, opening execution.Report) bool {
	first, stamp := x.Repository, opening.Repository
	sameFiles := first.Commit == stamp.Commit && first.Content == stamp.Content && first.Partial == stamp.Partial && first.Redefined == stamp.Redefined
	return sameFiles && x.Variant == asked.Variant && x.CustomInput == asked.CustomInput
}

func (e *Engine) roomForReport() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.reports)-e.awaiting >= MaxOpenReports {
		return fault.New(fault.Busy, "%d reports are open, which is the limit", MaxOpenReports).Suggest("Send it again when some have ended.")
	}
	return nil
}

// inheritFromReplaced checks that the caller may replace a lost report. A worker's replacement is credited
// to whoever started the run. cancelled says that the run was asked to stop before it was lost.
func inheritFromReplaced(tx *store.Tx, caller auth.Caller, admission store.Admission, x *execution.Execution) (cancelled bool, _ error) {
	if x.Replaces == "" {
		return false, nil
	}
	row, err := tx.Execution(x.Replaces)
	if err != nil {
		return false, err
	}
	first, err := tx.Admission(row)
	old := row.Execution
	// A worker's token may have been replaced meanwhile. Only the run itself knows its hash.
	sameWorker := old.Source == execution.SourceWorker && caller.Role.Covers(auth.Worker) && first.ChildHash == admission.ChildHash
	sameReporter := old.Source != execution.SourceWorker && old.Actor.Name == caller.Actor.Name && auth.SameJob(old.Actor, caller.Actor)
	switch {
	case err != nil:
		return false, err
	case !old.Lost(), !sameWorker && !sameReporter:
		return false, fault.New(fault.Refused, "%s is not a lost report of %s", old.ID, caller.Actor.Name).Suggest("Leave `replaces` out.")
	case sameWorker:
		x.Actor, x.TaskID = old.Actor, old.TaskID
		x.Source, x.Revision, x.Queue = old.Source, old.Revision, old.Queue
		x.Worker = caller.Actor.Name
	}
	return first.Cancelled, nil
}

func (e *Engine) receiptOf(ctx context.Context, row store.Row, delivery store.Delivery) execution.Receipt {
	x := row.Execution
	e.judge.Weigh(ctx, &x)
	return execution.Receipt{
		ID: x.ID, State: x.State, Cancelled: x.State == execution.Cancelling || x.State == execution.Cancelled,
		Lost: x.Lost(), NotEvidence: x.NotCounted, StartedChecks: x.StartedChecks,
		Events: delivery.Events, Paths: delivery.Paths, Tests: delivery.Tests,
	}
}

func (e *Engine) eventAt(at *execution.Time, kind execution.EventType, data execution.EventData) execution.Event {
	event := e.event(kind, data)
	if at != nil {
		event.Timestamp = execution.At(at.Time)
	}
	return event
}

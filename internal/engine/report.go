package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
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
	// child is who the run's own token acts as.
	child     auth.Caller
	childHash string
	// parent is the execution that started it.
	parent string
	// silence is nil where Temporal watches the run.
	silence *time.Timer
	// awaiting says that no worker has started it yet.
	awaiting bool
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
	x := opening.Execution()
	x.Actor, x.TaskID, x.ParentID = caller.Actor, caller.TaskID, caller.ParentID
	admission := store.Admission{Role: string(caller.Role), ChildHash: opening.ChildTokenHash, IdempotencyKey: idempotencyKey}

	var receipt execution.Receipt
	err := e.Store.Write(ctx, func(tx *store.Tx) error {
		cancelled, err := inheritFromReplaced(tx, caller, admission, &x)
		if err != nil {
			return err
		}
		if earlier, err := tx.ExecutionByKey(x.Actor.Name, idempotencyKey); err != nil || earlier != "" {
			if err == nil {
				receipt, err = e.reopen(tx, earlier, x, admission)
			}
			return err
		}
		if err := e.roomForReport(); err != nil {
			return err
		}
		x.CreatedAt = execution.At(e.Now())
		x.ID = execution.NewID(x.CreatedAt.Time)
		row, err := tx.InsertExecution(x, admission)
		if err != nil {
			return err
		}
		events := []execution.Event{e.eventAt(opening.StartedAt, execution.EventStarted, execution.EventData{Repository: opening.Repository.AtStart()})}
		if cancelled {
			events = append(events, e.event(execution.EventCancelling, execution.EventData{}))
		}
		if row, err = tx.Advance(row, events...); err != nil {
			return err
		}
		tx.AfterCommit(func() {
			e.expect(row, admission)
			e.announce(row, true)
		})
		receipt = e.receiptOf(row, store.Delivery{})
		return tx.SetDelivery(row, store.Delivery{})
	})
	return receipt, err
}

func (e *Engine) reopen(tx *store.Tx, id string, asked execution.Execution, admission store.Admission) (execution.Receipt, error) {
	row, err := tx.Execution(id)
	if err != nil {
		return execution.Receipt{}, err
	}
	if !sameRequest(row.Execution, asked) {
		return execution.Receipt{}, keyTaken(id)
	}
	first, admissionErr := tx.Admission(row)
	delivery, deliveryErr := tx.Delivery(row)
	receipt := e.receiptOf(row, delivery)
	receipt.Duplicate = first.ChildHash != admission.ChildHash
	return receipt, errors.Join(admissionErr, deliveryErr)
}

func (e *Engine) roomForReport() error {
	e.mu.Lock()
	defer e.mu.Unlock()
	if len(e.reports)-e.awaiting >= MaxOpenReports {
		return fault.New(fault.Busy, "%d reports are open, which is the limit", MaxOpenReports).Suggest("Send it again when some have ended.")
	}
	return nil
}

// inheritFromReplaced keeps a worker's late report that of whoever asked for the run. It reports whether a cancel went unheard.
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
	switch {
	case err != nil:
		return false, err
	case !old.Lost() || !sameWorker && (old.Source == execution.SourceWorker || old.Actor.Name != caller.Actor.Name):
		return false, fault.New(fault.Refused, "%s is not a lost report of %s", old.ID, caller.Actor.Name).Suggest("Leave `replaces` out.")
	case sameWorker:
		x.Source, x.Actor, x.TaskID, x.Revision, x.Queue, x.Worker = old.Source, old.Actor, old.TaskID, old.Revision, old.Queue, caller.Actor.Name
	}
	return first.Cancelled, nil
}

func (e *Engine) receiptOf(row store.Row, delivery store.Delivery) execution.Receipt {
	x := row.Execution
	receipt := execution.Receipt{
		ID: x.ID, State: x.State, Cancelled: x.State == execution.Cancelling || x.State == execution.Cancelled,
		Lost: x.Lost(), Events: delivery.Events, Paths: delivery.Paths,
	}
	if receipt.NotEvidence = x.NotEvidence; x.Evidence && !e.Trusts(x.Source, x.Actor.Name) {
		receipt.NotEvidence = "is by " + x.Actor.Name + ", whom the server's verify_trust does not list"
	}
	return receipt
}

func (e *Engine) eventAt(at *execution.Time, kind execution.EventType, data execution.EventData) execution.Event {
	event := e.event(kind, data)
	if at != nil {
		event.Timestamp = execution.At(at.Time)
	}
	return event
}

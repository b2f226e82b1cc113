package engine

import (
	"cmp"
	"context"
	"errors"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/journal"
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
	silence   *time.Timer
}

// OpenReport records the start of a run elsewhere, for the caller in ctx. A
// request that repeats an idempotency key gets the report that the key first opened.
func (e *Engine) OpenReport(ctx context.Context, opening execution.Report, idempotencyKey string) (execution.Receipt, error) {
	caller := auth.CallerFrom(ctx)
	if err := cmp.Or(caller.Require(auth.Reporter, "reporting a run"), checkKey(idempotencyKey), opening.Check()); err != nil {
		return execution.Receipt{}, err
	}
	x := opening.Execution()
	x.Actor, x.TaskID, x.ParentID = caller.Actor, caller.TaskID, caller.ParentID
	admission := store.Admission{Role: string(caller.Role), ChildHash: opening.ChildTokenHash, IdempotencyKey: idempotencyKey}

	var receipt execution.Receipt
	err := e.Store.Write(ctx, func(tx *store.Tx) error {
		if earlier, err := tx.ExecutionByKey(x.Actor.Name, idempotencyKey); err != nil || earlier != "" {
			if err == nil {
				receipt, err = e.reopen(tx, earlier, x, admission)
			}
			return err
		}
		if err := cmp.Or(e.roomForReport(), checkReplaced(tx, x)); err != nil {
			return err
		}
		x.CreatedAt = execution.At(e.Now())
		x.ID = execution.NewID(x.CreatedAt.Time)
		row, err := tx.InsertExecution(x, admission)
		if err != nil {
			return err
		}
		started := e.eventAt(opening.StartedAt, execution.EventStarted, execution.EventData{Repository: opening.Repository.AtStart()})
		if row, err = tx.Advance(row, started); err != nil {
			return err
		}
		tx.AfterCommit(func() {
			e.expect(row, caller, admission)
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
	if len(e.reports) >= MaxOpenReports {
		return fault.New(fault.Busy, "%d reports are open, which is the limit", MaxOpenReports).Suggest("Send it again when some have ended.")
	}
	return nil
}

func checkReplaced(tx *store.Tx, x execution.Execution) error {
	if x.Replaces == "" {
		return nil
	}
	row, err := tx.Execution(x.Replaces)
	if old := row.Execution; err == nil && (!old.Lost() || old.Actor.Name != x.Actor.Name) {
		return fault.New(fault.Refused, "%s is not a lost report of %s", old.ID, x.Actor.Name).Suggest("Leave `replaces` out.")
	}
	return err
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

// expect starts to count a report's silence.
func (e *Engine) expect(row store.Row, caller auth.Caller, admission store.Admission) {
	id := row.Execution.ID
	e.mu.Lock()
	defer e.mu.Unlock()
	e.reports[id] = &report{child: caller.AsChildOf(id), childHash: admission.ChildHash, silence: time.AfterFunc(e.Silence, func() { e.lose(id) })}
}

// hear notes that a report is alive.
func (e *Engine) hear(id string) {
	e.mu.Lock()
	defer e.mu.Unlock()
	if open := e.reports[id]; open != nil {
		open.silence.Reset(e.Silence)
	}
}

func (e *Engine) lose(id string) {
	if isClosed(e.draining) {
		return // the next server counts afresh
	}
	silent := fault.New(fault.Lost, "nothing was heard of this run for %s, so its result and its changes are unknown", e.Silence).
		Suggest("If its report waits on that machine, `majordomus exec --flush` there sends it as a new execution.")
	err := e.Store.Write(context.Background(), func(tx *store.Tx) error {
		row, err := tx.Execution(id)
		if err != nil || row.Execution.State.Final() {
			return err
		}
		if _, err := tx.TakePaths(row); err != nil {
			return err
		}
		_, err = e.endReport(tx, row, e.ending(silent, execution.EventData{}))
		return err
	})
	if err != nil {
		e.Logger.Error("a lost report cannot be recorded; trying again later", "id", id, "error", err)
		e.hear(id)
	}
}

// endReport stores the end of the log, and the last event.
func (e *Engine) endReport(tx *store.Tx, row store.Row, last execution.Event) (execution.Receipt, error) {
	delivery, err := tx.Delivery(row)
	if err != nil {
		return execution.Receipt{}, err
	}
	events := journal.Ending(delivery.Dropped, delivery.Tail, last.Timestamp)
	if row, err = advance(tx, row, append(events, last)...); err != nil {
		return execution.Receipt{}, err
	}
	tx.AfterCommit(func() {
		e.mu.Lock()
		if open := e.reports[row.Execution.ID]; open != nil {
			open.silence.Stop()
			delete(e.reports, row.Execution.ID)
		}
		e.mu.Unlock()
		e.announce(row, true)
	})
	delivery.Tail = nil
	return e.receiptOf(row, delivery), tx.SetDelivery(row, delivery)
}

// cancelReport asks a run elsewhere, and all that it started, to stop. It hears of that with its next receipt.
func (e *Engine) cancelReport(ctx context.Context, id string, by *execution.Actor) error {
	err := e.Store.Write(ctx, func(tx *store.Tx) error {
		row, err := tx.Execution(id)
		if err != nil || row.Execution.State != execution.Running {
			return err
		}
		row, err = tx.Advance(row, e.event(execution.EventCancelling, execution.EventData{Actor: by}))
		tx.AfterCommit(func() { e.announce(row, true) })
		return err
	})
	return errors.Join(err, e.cancelChildren(ctx, id))
}

// cancelChildren cancels what an execution started, here or elsewhere.
func (e *Engine) cancelChildren(ctx context.Context, parent string) (err error) {
	for _, state := range []execution.State{execution.Queued, execution.Running} {
		children, listErr := e.Store.Executions(ctx, store.Filter{ParentID: parent, State: string(state), Limit: MaxQueued})
		err = errors.Join(err, listErr)
		for _, child := range children.Items {
			if child.Source != execution.SourceServer {
				err = errors.Join(err, e.cancelReport(ctx, child.ID, nil))
			} else if r := e.find(child.ID); r != nil {
				err = errors.Join(err, r.cancel(nil))
				r.stopDescendants()
			}
		}
	}
	return err
}

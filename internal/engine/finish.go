package engine

import (
	"errors"
	"slices"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// outcome is how a handler ended.
type outcome struct {
	output any
	err    error
	stamp  *execution.Repository
}

// finish commits, as one change, the journal's last events, what the handler
// asked to commit, the execution's end and its ledger line.
func (c *call) finish(result outcome) {
	events := c.Close()
	if result.err != nil {
		c.change = nil
	}
	attempt := func() error {
		return c.run.commitChange(true, func(tx *store.Tx, row store.Row) (store.Row, error) {
			last, err := c.conclude(tx, result)
			if err != nil {
				return row, rejection{err}
			}
			return c.advance(tx, row, append(slices.Clip(events), last))
		})
	}
	// It fails only when the server stops; the next one then finds the run interrupted.
	_ = c.run.insist(func() error {
		err := attempt()
		if isPanic(err) {
			err = rejection{err}
		}
		// Trying again mends a full disk, but not a change that is refused or wrong.
		if rejected, ok := errors.AsType[rejection](err); ok {
			if c.change == nil || c.entry == nil || !fault.Is(rejected, fault.Unmet) {
				result.output, c.entry = nil, nil
			}
			result.err, c.change = rejected.error, nil
			return attempt()
		}
		return err
	})
}

// rejection is a failure of the handler's own part of the last transaction.
type rejection struct{ error }

func (r rejection) Unwrap() error { return r.error }

// conclude makes the handler's change, which may complete its output, and returns the last event.
func (c *call) conclude(tx *store.Tx, result outcome) (execution.Event, error) {
	if c.change != nil {
		if err := c.change(tx); err != nil {
			return execution.Event{}, err
		}
	}
	data := execution.EventData{Repository: result.stamp}
	if result.output != nil {
		output, err := plainjson.Marshal(result.output)
		if err != nil {
			return execution.Event{}, err
		}
		data.Output = c.masker.JSON(output)
	}
	if result.err != nil && !errors.Is(result.err, errCancelled) {
		result.err = c.masker.Error(result.err)
	}
	return c.run.engine.ending(result.err, data), nil
}

func (c *call) advance(tx *store.Tx, row store.Row, events []execution.Event) (store.Row, error) {
	if c.entry == nil {
		return advance(tx, row, events...)
	}
	row, err := tx.Advance(row, events...)
	if err != nil {
		return row, err
	}
	entry := *c.entry
	payload, err := plainjson.Marshal(entry.Payload)
	if err != nil {
		return row, rejection{err}
	}
	entry.Payload = c.masker.JSON(payload)
	return row, appendLine(tx, entry, row.Execution)
}

// advance stores events and, with an execution's end, the ledger line that sums it up.
func advance(tx *store.Tx, row store.Row, events ...execution.Event) (store.Row, error) {
	row, err := tx.Advance(row, events...)
	if x := row.Execution; err == nil && x.State.Final() && x.Capability != ledgerline.ImportCapability && x.Capability != ledgerline.ImportNotesCapability {
		err = appendLine(tx, ledgerline.Finished(x), x)
	}
	return row, err
}

func appendLine(tx *store.Tx, entry ledgerline.Entry, x execution.Execution) error {
	line, err := entry.Line(x)
	if err != nil {
		return rejection{err}
	}
	_, err = tx.AppendLine(line)
	return err
}

// ending returns the last event of a run that ended with err.
func (e *Engine) ending(err error, data execution.EventData) execution.Event {
	switch {
	case err == nil:
		return e.event(execution.EventCompleted, data)
	case errors.Is(err, errCancelled):
		return e.event(execution.EventCancelled, data)
	default:
		data.Error = fault.From(err)
		return e.event(execution.EventFailed, data)
	}
}

package engine

import (
	"context"
	"io"
	"math"
	"strconv"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
)

// copyBytes is how much of a log a download holds at a time.
const copyBytes = 512 << 10

// watch returns an execution's durable record, and a channel that closes when
// that may have changed.
func (e *Engine) watch(ctx context.Context, id string) (store.Row, <-chan struct{}, error) {
	anything := e.feed.Changed()
	if r := e.find(id); r != nil {
		current := r.current.Load()
		return current.Row, current.superseded, nil
	}
	row, err := e.store.Execution(ctx, id)
	return row, anything, err
}

// Get returns an execution as it stands.
func (e *Engine) Get(ctx context.Context, id string) (execution.Execution, error) {
	row, _, err := e.watch(ctx, id)
	e.judge.Weigh(ctx, &row.Execution)
	return row.Execution, err
}

// Wait returns an execution once it has ended, or as it stands when the limit
// has passed or ctx has ended.
func (e *Engine) Wait(ctx context.Context, id string, limit time.Duration) (execution.Execution, error) {
	if limit <= 0 {
		return e.Get(ctx, id)
	}
	waiting, stop := context.WithTimeout(ctx, limit)
	defer stop()
	for {
		row, changed, err := e.watch(context.WithoutCancel(ctx), id)
		if err != nil || row.Execution.State.Final() || waiting.Err() != nil {
			e.judge.Weigh(ctx, &row.Execution)
			return row.Execution, err
		}
		select {
		case <-changed:
		case <-waiting.Done():
		}
	}
}

// Result waits for an execution's end, and returns its failure as an error.
func (e *Engine) Result(ctx context.Context, id string) (execution.Execution, error) {
	x, err := e.Wait(ctx, id, math.MaxInt64)
	if err != nil {
		return x, err
	}
	return x, x.Failure()
}

// Events returns a page of an execution's events after a sequence.
func (e *Engine) Events(ctx context.Context, id string, after int64, limit int) (execution.EventList, error) {
	row, _, err := e.watch(ctx, id)
	if err != nil {
		return execution.EventList{}, err
	}
	events, err := e.store.Events(ctx, row, after, limit, math.MaxInt)
	list := execution.EventList{Items: events}
	if last := len(events) - 1; last >= 0 && events[last].Sequence < row.Sequence {
		list.NextCursor = strconv.FormatInt(events[last].Sequence, 10)
	}
	return list, err
}

// EndedBy reports whether an execution has ended with no event after a sequence.
func (e *Engine) EndedBy(ctx context.Context, id string, sequence int64) (bool, error) {
	row, _, err := e.watch(ctx, id)
	return row.Execution.State.Final() && row.Sequence <= sequence, err
}

// Log is an execution's log as it stood when it was opened.
type Log struct {
	store *store.Store
	row   store.Row
}

// OpenLog returns an execution's log.
func (e *Engine) OpenLog(ctx context.Context, id string) (Log, error) {
	row, _, err := e.watch(ctx, id)
	if row.Execution.LogPruned {
		return Log{}, fault.New(fault.NotFound, "the log of %s was dropped, as it is older than the server's --keep-logs", id).
			Suggest("The execution's record is kept. An older backup may have the log.")
	}
	return Log{e.store, row}, err
}

// Execution returns the record that the log belongs to.
func (l Log) Execution() execution.Execution { return l.row.Execution }

// Read returns up to limit bytes from an offset.
func (l Log) Read(ctx context.Context, offset, limit int64) ([]byte, error) {
	return l.store.Log(ctx, l.row, offset, limit)
}

// Copy writes the log from an offset to w.
func (l Log) Copy(ctx context.Context, w io.Writer, offset int64) error {
	for {
		part, err := l.Read(ctx, offset, copyBytes)
		if err != nil || len(part) == 0 {
			return err
		}
		if _, err := w.Write(part); err != nil {
			return err
		}
		offset += int64(len(part))
	}
}

package report

import (
	"context"
	"net/http"
	"net/url"
	"time"

	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

const (
	// batchBytes leaves room below the server's limit of 1 MiB.
	batchBytes = 900 << 10
	// requestTimeout keeps a server that does not answer from holding a command's end up for long.
	requestTimeout = 15 * time.Second
	// doubtfulTimeout is for a server that has not answered yet.
	doubtfulTimeout = 3 * time.Second
	// maxReplacements bounds the chain of lost executions that one report follows.
	maxReplacements = 1000
)

// sender takes one spool to the server. Each of its steps is safe to repeat.
type sender struct {
	spool    *spool
	connect  func(context.Context) (*client.Client, error)
	server   *client.Client
	doubtful bool

	// receipt is the latest. Its ID is empty until the report is open.
	receipt execution.Receipt
	// sent is how far into the spool the server has everything.
	sent cursor
}

type cursor struct{ offset, events, paths int64 }

// push sends all that the spool holds now, or else a sign of life.
func (s *sender) push(ctx context.Context) error {
	err := s.catchUp(ctx)
	// The server gave the report up, or was restored to before some of it.
	if s.receipt.ID != "" && (fault.Is(err, fault.Refused) || fault.Is(err, fault.NotFound)) {
		s.receipt = execution.Receipt{}
		err = s.catchUp(ctx)
	}
	if fault.Is(err, fault.Unavailable) {
		s.server = nil // it may come back at another address
	}
	return err
}

func (s *sender) catchUp(ctx context.Context) error {
	if s.receipt.ID == "" {
		if err := s.open(ctx); err != nil {
			return err
		}
	}
	for !s.receipt.State.Final() {
		closed := s.spool.closed.Load()
		batch, next, end, more := s.nextBatch()
		if end == nil && !more && closed {
			end = s.brokenOff()
		}
		if end == nil || len(batch.Events)+len(batch.ChangedPaths) > 0 {
			if err := s.post(ctx, "/events", "", batch); err != nil {
				return err
			}
		}
		if s.sent = next; end != nil {
			end.Events, end.SentAt = next.events, new(execution.At(time.Now()))
			return s.post(ctx, "/finish", "", end)
		}
		// Someone who cancels must not wait for a backlog that may never end.
		if !more || (s.receipt.Cancelled && !closed) {
			break
		}
	}
	return nil
}

// open finds the report's execution. Each replacement has a key that follows
// from the execution that it replaces, so none is made twice.
func (s *sender) open(ctx context.Context) error {
	opening, key := s.spool.Report, s.spool.Key
	s.sent = cursor{offset: s.spool.body}
	for range maxReplacements {
		if err := s.post(ctx, "", key, opening); err != nil || !s.receipt.Lost || s.receipt.Duplicate {
			return err
		}
		opening.Replaces, key = s.receipt.ID, "again-"+s.receipt.ID
		s.receipt = execution.Receipt{}
	}
	return fault.New(fault.TooLarge, "the report was lost %d times", maxReplacements)
}

func (s *sender) nextBatch() (batch execution.ReportBatch, next cursor, end *execution.ReportEnd, more bool) {
	next, size := s.sent, 0
	for e, length := range s.spool.entries(next.offset) {
		if size > 0 && size+length > batchBytes {
			more = true
			break
		}
		if end = e.End; end != nil {
			break
		}
		next.offset += int64(length)
		if e.Event != nil {
			if next.events++; next.events > s.receipt.Events {
				batch.Events, size = append(batch.Events, *e.Event), size+length
			}
		} else if e.Path != nil {
			if next.paths++; next.paths > s.receipt.Paths {
				batch.ChangedPaths, size = append(batch.ChangedPaths, *e.Path), size+length
			}
		}
	}
	batch.EventsFrom, batch.PathsFrom = next.events-int64(len(batch.Events)), next.paths-int64(len(batch.ChangedPaths))
	return batch, next, end, more
}

// brokenOff ends a spool that has no end of its own.
func (s *sender) brokenOff() *execution.ReportEnd {
	end := &execution.ReportEnd{
		State: execution.Failed,
		Error: fault.New(fault.Interrupted, "the report breaks off before the run's end, so its result and its changes are unknown").
			Suggest("Run it again. The reporter was killed, or its disk was full."),
	}
	if info, err := s.spool.file.Stat(); err == nil {
		end.FinishedAt = new(execution.At(info.ModTime()))
	}
	return end
}

// post calls a route of the report, or with no route opens it.
func (s *sender) post(ctx context.Context, route, key string, body any) (err error) {
	if s.server == nil {
		if s.server, err = s.connect(ctx); err != nil {
			return err
		}
	}
	request := client.Request{Method: http.MethodPost, Path: "/reports", Body: body, Header: http.Header{
		"Majordomus-Client": {string(s.spool.Kind)},
		"Majordomus-Agent":  {url.PathEscape(s.spool.Agent)},
		"Majordomus-Task":   {url.PathEscape(s.spool.Task)},
	}}
	if route == "" {
		request.Header.Set("Idempotency-Key", url.PathEscape(key))
	} else {
		request.Path += "/" + url.PathEscape(s.receipt.ID) + route
	}
	timeout := requestTimeout
	if s.doubtful {
		timeout = doubtfulTimeout
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fault.New(fault.Unavailable, "the server at %s does not answer", s.server.URL()))
	defer cancel()
	reply, err := client.Call[execution.Receipt](ctx, s.server, request)
	if err == nil && reply.Value.ID == "" {
		err = fault.New(fault.Unavailable, "%s answered with no receipt", s.server.URL()).Suggest("Check that this is the address of a Majordomus server.")
	}
	if err == nil {
		s.receipt, s.doubtful = reply.Value, false
	}
	return err
}

// Passing reports whether waiting a little could mend a failure.
func Passing(err error) bool {
	return fault.Is(err, fault.Unavailable) || fault.Is(err, fault.Busy) || fault.Is(err, fault.Internal)
}

// deliver pushes a closed spool, for as long as patience lasts, and removes it once the server has it all.
func (s *sender) deliver(ctx context.Context, patience time.Duration) error {
	deadline := time.Now().Add(patience)
	for {
		err := s.push(ctx)
		if err == nil {
			s.spool.remove()
		}
		if !Passing(err) || !time.Now().Before(deadline) {
			return err
		}
		select {
		case <-time.After(250 * time.Millisecond):
		case <-ctx.Done():
			return err
		}
	}
}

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
	// requestTimeout keeps a server that does not answer from holding a command's end up for long.
	requestTimeout = 15 * time.Second
	// firstAnswerTimeout is for a server that has not answered yet.
	firstAnswerTimeout = 3 * time.Second
	// maxReplacements bounds the chain of lost executions that one report follows.
	maxReplacements = 1000
)

// sender takes one spool to the server. Each of its steps is safe to repeat.
type sender struct {
	spool      *spool
	connect    func(context.Context) (*client.Client, error)
	server     *client.Client
	unanswered bool

	// receipt is the latest. Its ID is empty until the report is open.
	receipt execution.Receipt
	// sent is how far into the spool the server has everything.
	sent cursor
	// mostEntries bounds a batch after a larger one was refused. Zero is no bound.
	mostEntries int
	// forwarded says that the token is not the run's own.
	forwarded bool
	// firstFormat says that the server knows only the fields of the first release.
	firstFormat  bool
	testsRefused bool
}

type cursor struct{ offset, events, paths, tests int64 }

// push sends all that the spool holds now, or else a sign of life.
func (s *sender) push(ctx context.Context) error {
	err := s.catchUp(ctx)
	// The server gave the report up, or lost some of it when a backup was restored. It is opened again.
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
		b := s.nextBatch()
		if b.end == nil && !b.more && closed {
			b.end = s.brokenOff()
		}
		if b.end == nil || b.Len() > 0 {
			if sent, err := s.sendBatch(ctx, b); err != nil {
				return err
			} else if !sent {
				continue
			}
		}
		s.sent = b.next
		if b.end != nil {
			return s.finish(ctx, *b.end)
		}
		// Return on a cancel, so that the run is stopped now and not after a backlog that may never end.
		if !b.more || (s.receipt.Cancelled && !closed) {
			break
		}
	}
	return nil
}

// open finds the report's execution. Each replacement has a key that follows
// from the execution that it replaces, so none is made twice.
func (s *sender) open(ctx context.Context) error {
	if err := s.reach(ctx); err != nil {
		return err
	}
	opening, key := s.spool.Report.Clipped(), s.spool.Key
	// A worker's run is known by its assignment, whichever token tells of it.
	s.forwarded = opening.Assignment == "" && s.spool.Author != authorOf(key, s.server.Token())
	opening.Forwarded = s.forwarded
	s.sent = cursor{offset: s.spool.body}
	for range maxReplacements {
		if err := s.sendOpening(ctx, key, opening); err != nil || !s.receipt.Lost || s.receipt.Duplicate {
			return err
		}
		opening.Replaces, key = s.receipt.ID, "again-"+s.receipt.ID
		s.receipt = execution.Receipt{}
	}
	return fault.New(fault.TooLarge, "the report was lost %d times", maxReplacements)
}

func (s *sender) sendOpening(ctx context.Context, key string, opening execution.Report) error {
	err := s.post(ctx, "", key, opening)
	// An opening that is too large goes without its details. Of the parameters, the judge needs only custom_input.
	if fault.Is(err, fault.TooLarge) {
		opening.Definition, opening.Repository.DirtyPaths = nil, nil
		if opening.CustomInput != nil {
			opening.Input = nil
		}
		err = s.post(ctx, "", key, opening)
	}
	if fault.Is(err, fault.InvalidInput) {
		err = s.post(ctx, "", key, openingInFirstFormat(opening))
		s.firstFormat = err == nil
	}
	return err
}

func (s *sender) finish(ctx context.Context, last entry) error {
	end, now := last.End.Clipped(), time.Now()
	end.Events = s.sent.events
	end.SentAt = new(execution.At(now))
	end.WaitedMS = waited(end, last.Ended, uptimeNow(), now)
	if hasTooManyPaths(end) {
		end.Repository.ChangedCount = nil
	}
	if end.Tests != nil && int64(end.Tests.Total()) != s.sent.tests {
		end.Tests = nil // with only some tests, the others would seem to have vanished
	}
	if !s.firstFormat {
		if err := s.post(ctx, "/finish", "", end); !fault.Is(err, fault.InvalidInput) {
			return err
		}
	}
	reduced := endInFirstFormat(end, s.forwarded && s.spool.Author != "")
	// A server that took the fingerprint may carry the pass, so it must hear of the reads that forbid that.
	if !s.firstFormat && s.spool.Report.Fingerprint != "" {
		reduced.Reads = end.Reads
	}
	return s.post(ctx, "/finish", "", reduced)
}

// brokenOff returns the end to send for a spool that is cut short or has a damaged line.
// That is its own end if the run failed, and otherwise a failure that says so.
func (s *sender) brokenOff() *entry {
	if last := s.spool.ending(); last != nil && last.End.State == execution.Failed {
		if stamp := last.End.Repository; stamp != nil {
			stamp.ChangedCount = nil
		}
		return last
	}
	end := &execution.ReportEnd{
		State: execution.Failed,
		Error: fault.New(fault.Interrupted, "the report breaks off before the run's end, so its result and its changes are unknown").
			Suggest("Run it again. The reporter was killed, or its disk was full."),
	}
	if info, err := s.spool.file.Stat(); err == nil {
		end.FinishedAt = new(execution.At(info.ModTime()))
	}
	return &entry{End: end}
}

func (s *sender) reach(ctx context.Context) (err error) {
	if s.server == nil {
		s.server, err = s.connect(ctx)
	}
	return err
}

// post calls a route of the report, or with no route opens it.
func (s *sender) post(ctx context.Context, route, key string, body any) (err error) {
	if err := s.reach(ctx); err != nil {
		return err
	}
	request := client.Request{Method: http.MethodPost, Path: "/reports", Body: body, AsksNothing: true, Header: http.Header{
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
	if s.unanswered {
		timeout = firstAnswerTimeout
	}
	ctx, cancel := context.WithTimeoutCause(ctx, timeout, fault.New(fault.Unavailable, "the server at %s does not answer", s.server.URL()))
	defer cancel()
	reply, err := client.Call[execution.Receipt](ctx, s.server, request)
	if err == nil && reply.Value.ID == "" {
		err = fault.New(fault.Unavailable, "%s answered with no receipt", s.server.URL()).Suggest("Check that this is the address of a Majordomus server.")
	}
	if err == nil {
		s.receipt, s.unanswered = reply.Value, false
	}
	return err
}

// IsTransient reports whether waiting a little could mend a failure.
func IsTransient(err error) bool {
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
		if !IsTransient(err) || !time.Now().Before(deadline) {
			return err
		}
		select {
		case <-time.After(250 * time.Millisecond):
		case <-ctx.Done():
			return err
		}
	}
}

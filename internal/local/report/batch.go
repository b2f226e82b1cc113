package report

import (
	"context"
	"fmt"
	"sync"

	"github.com/majordomus/majordomus/internal/execution"
)

// batchBytes leaves room below the server's limit of 1 MiB.
const batchBytes = 900 << 10

// batch is the next part of a spool that the server lacks.
type batch struct {
	execution.ReportBatch
	// next is where the batch ends in the spool.
	next cursor
	// end is the run's end, if that comes next.
	end *entry
	// more says that entries follow which did not fit.
	more bool
}

func (s *sender) nextBatch() batch {
	b, size := batch{next: s.sent}, 0
	skipPaths := sync.OnceValue(func() bool {
		last := s.spool.ending()
		return last != nil && hasTooManyPaths(*last.End)
	})
	for e, length := range s.spool.entries(b.next.offset) {
		b.more = size > 0 && (size+length > batchBytes || b.Len() == s.mostEntries)
		if b.more {
			break
		}
		if e.End != nil {
			b.end = &e
			break
		}
		b.next.offset += int64(length)
		switch {
		case e.Event != nil:
			b.next.events++
			if b.next.events > s.receipt.Events {
				b.Events = append(b.Events, e.Event.Clipped())
				size += length
			}
		case e.Path != nil && !skipPaths():
			b.next.paths++
			if b.next.paths > s.receipt.Paths {
				b.ChangedPaths = append(b.ChangedPaths, e.Path.Clipped())
				size += length
			}
		case e.Test != nil && !s.firstFormat && !s.testsRefused:
			b.next.tests++
			if b.next.tests > s.receipt.Tests {
				b.Tests = append(b.Tests, *e.Test)
				size += length
			}
		}
	}
	if len(b.Tests) > 0 {
		b.TestsFrom = b.next.tests - int64(len(b.Tests))
	}
	b.EventsFrom = b.next.events - int64(len(b.Events))
	b.PathsFrom = b.next.paths - int64(len(b.ChangedPaths))
	return b
}

// hasTooManyPaths reports whether a run's changes must be recorded as unknown.
func hasTooManyPaths(end execution.ReportEnd) bool {
	return end.Repository != nil && end.Repository.ChangedCount != nil && *end.Repository.ChangedCount > execution.MaxReportedPaths
}

// sendBatch returns false for a batch that must be made again, smaller. An event that is
// refused even alone, by the server or a proxy, gives way to a note, and a refused test
// leaves the run's tests unknown, so that its result still arrives.
func (s *sender) sendBatch(ctx context.Context, b batch) (sent bool, _ error) {
	err := s.post(ctx, "/events", "", b.ReportBatch)
	switch {
	case err == nil:
		s.mostEntries = min(2*s.mostEntries, batchBytes)
	case isUnfit(err) && b.Len() > 1:
		s.mostEntries = b.Len() / 2
		return false, nil
	case isUnfit(err) && len(b.Tests) == 1:
		s.testsRefused = true
		return false, nil
	case isUnfit(err) && len(b.Events) == 1:
		note := fmt.Sprintf("\n[majordomus: an event of the type %.40s was left out here: %.200v]\n", b.Events[0].Type, err)
		b.Events[0] = execution.ReportedEvent{Type: execution.EventLog, Data: execution.EventData{Stream: execution.Stderr, Text: note}}
		err = s.post(ctx, "/events", "", b.ReportBatch)
	}
	return err == nil, err
}

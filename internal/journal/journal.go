// Package journal turns what a run says into batches of events: masked, in
// order, and with its log in chunks and within its limit.
package journal

import (
	"io"
	"sync"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/secret"
)

const (
	// flushDelay is the longest that an event waits for company.
	flushDelay = 50 * time.Millisecond
	// batchBytes of log are flushed at once. A writer that gets that far ahead
	// of the sink waits, so memory stays bounded.
	batchBytes = 2 << 20
)

// Journal collects the events of one run. It implements capability.Reporter.
type Journal struct {
	sink    func([]execution.Event)
	masker  *secret.Masker
	now     func() time.Time
	streams map[execution.Stream]*streamWriter

	mu       sync.Mutex
	room     *sync.Cond
	pending  batch
	overflow overflow
	closed   bool

	some, full, closing chan struct{}
	flusher             sync.WaitGroup
}

// New returns a journal that hands its batches to sink, one at a time. The
// events have no sequence yet.
func New(sink func([]execution.Event), masker *secret.Masker, now func() time.Time) *Journal {
	j := &Journal{
		sink: sink, masker: masker, now: now,
		some: make(chan struct{}, 1), full: make(chan struct{}, 1), closing: make(chan struct{}),
	}
	j.room = sync.NewCond(&j.mu)
	j.streams = map[execution.Stream]*streamWriter{
		execution.Stdout: newStreamWriter(j, execution.Stdout),
		execution.Stderr: newStreamWriter(j, execution.Stderr),
	}
	j.flusher.Go(j.flushLoop)
	return j
}

// Log returns the writer of one stream of the log.
func (j *Journal) Log(stream execution.Stream) io.Writer { return j.streams[stream] }

// Step opens a step, and returns the function that ends it.
func (j *Journal) Step(name string) func(execution.State) {
	started := execution.Step{Name: name, State: execution.Running, StartedAt: execution.At(j.now())}
	j.add(execution.EventStepStarted, execution.EventData{Step: &started})
	return func(state execution.State) {
		ended := started
		ended.State, ended.FinishedAt = state, new(execution.At(j.now()))
		j.add(execution.EventStepCompleted, execution.EventData{Step: &ended})
	}
}

// Progress says how far the run has come.
func (j *Journal) Progress(progress execution.Progress) {
	j.add(execution.EventProgress, execution.EventData{Progress: &progress})
}

// Diagnose adds a diagnostic.
func (j *Journal) Diagnose(diagnostic execution.Diagnostic) {
	j.add(execution.EventDiagnostic, execution.EventData{Diagnostic: &diagnostic})
}

// Close ends the journal, and returns the events that the sink has not had, so
// that they can be committed together with the run's end.
func (j *Journal) Close() []execution.Event {
	j.streams[execution.Stdout].close()
	j.streams[execution.Stderr].close()
	close(j.closing)
	j.flusher.Wait()

	j.mu.Lock()
	defer j.mu.Unlock()
	j.closed = true
	j.overflow.drain(&j.pending, execution.At(j.now()))
	return j.pending.take()
}

func (j *Journal) add(kind execution.EventType, data execution.EventData) {
	j.mu.Lock()
	defer j.mu.Unlock()
	if !j.closed {
		j.pending.add(Masked(execution.Event{Timestamp: execution.At(j.now()), Type: kind, Data: data}, j.masker))
		signal(j.some)
	}
}

// write takes masked text that ends on a whole character.
func (j *Journal) write(stream execution.Stream, text []byte) {
	j.mu.Lock()
	defer j.mu.Unlock()
	for j.pending.logBytes >= batchBytes {
		j.room.Wait()
	}
	j.overflow.write(&j.pending, stream, text, execution.At(j.now()))
	signal(j.some)
	if j.pending.logBytes >= batchBytes {
		signal(j.full)
	}
}

func (j *Journal) flushLoop() {
	for {
		select {
		case <-j.some:
		case <-j.closing:
			return
		}
		select {
		case <-time.After(flushDelay):
		case <-j.full:
		case <-j.closing:
			return
		}

		j.mu.Lock()
		events := j.pending.take()
		j.room.Broadcast()
		j.mu.Unlock()
		if len(events) > 0 {
			j.sink(events)
		}
	}
}

func signal(c chan<- struct{}) {
	select {
	case c <- struct{}{}:
	default:
	}
}

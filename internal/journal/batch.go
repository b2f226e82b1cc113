package journal

import (
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
)

const (
	// ChunkBytes is the most that one log event holds.
	ChunkBytes = 64 << 10
	// maxSwitches is how many chunks in a row keep the exact order between the
	// two streams. Past it, text joins its own stream's chunk, so that a program
	// that alternates between them does not cost a row a line.
	maxSwitches = 32
)

// batch is the events that wait for the next flush.
type batch struct {
	entries  []*entry
	logBytes int
	// chunks counts the log entries at the end of entries.
	chunks int
}

type entry struct {
	event execution.Event
	text  strings.Builder
}

func (b *batch) add(e execution.Event) {
	// Only the newest progress is worth telling.
	if last := len(b.entries) - 1; e.Type == execution.EventProgress && last >= 0 && b.entries[last].event.Type == e.Type {
		b.entries = b.entries[:last]
	}
	b.entries, b.chunks = append(b.entries, &entry{event: e}), 0
}

func (b *batch) write(stream execution.Stream, text []byte, at execution.Time) {
	b.logBytes += len(text)
	for chunk := b.openChunk(stream); len(text) > 0; chunk = nil {
		if chunk == nil {
			chunk = &entry{event: execution.Event{Timestamp: at, Type: execution.EventLog, Data: execution.EventData{Stream: stream}}}
			b.entries = append(b.entries, chunk)
			b.chunks++
		}
		fits := prefixWithin(text, ChunkBytes-chunk.text.Len())
		chunk.text.Write(text[:fits])
		text = text[fits:]
	}
}

// openChunk returns the chunk that the stream's next text may join, or nil.
func (b *batch) openChunk(stream execution.Stream) *entry {
	reach := min(b.chunks, 1)
	if b.chunks >= maxSwitches {
		reach = b.chunks
	}
	for back := 1; back <= reach; back++ {
		if chunk := b.entries[len(b.entries)-back]; chunk.event.Data.Stream == stream {
			return chunk
		}
	}
	return nil
}

func (b *batch) take() []execution.Event {
	events := make([]execution.Event, len(b.entries))
	for i, waiting := range b.entries {
		events[i] = waiting.event
		events[i].Data.Text = waiting.text.String()
	}
	*b = batch{}
	return events
}

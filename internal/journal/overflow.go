package journal

import (
	"fmt"

	"github.com/majordomus/majordomus/internal/execution"
)

const (
	// MaxLogBytes is the most output that a log keeps.
	MaxLogBytes = 64 << 20
	// tailBytes of it are the output's end, where the cause of a failure is.
	tailBytes = 1 << 20
)

// overflow passes the start of a log on, and of the rest keeps only the end.
type overflow struct {
	passed   int
	overfull bool
	tail     []piece
	held     int
	dropped  int64
}

type piece struct {
	stream execution.Stream
	text   []byte
}

func (o *overflow) write(out *batch, stream execution.Stream, text []byte, at execution.Time) {
	if !o.overfull {
		fits := prefixWithin(text, MaxLogBytes-tailBytes-o.passed)
		out.write(stream, text[:fits], at)
		o.passed += fits
		text = text[fits:]
	}
	if len(text) == 0 {
		return
	}
	o.overfull = true
	whole := o.dropped == 0
	o.hold(stream, text)
	if whole && o.dropped > 0 {
		out.add(execution.Event{Timestamp: at, Type: execution.EventDiagnostic, Data: execution.EventData{Diagnostic: &execution.Diagnostic{
			Severity:   execution.SeverityWarning,
			Code:       "log_truncated",
			Summary:    fmt.Sprintf("The output passed %d MiB. The log keeps its start, and gets its last %d MiB when the run ends.", MaxLogBytes>>20, tailBytes>>20),
			Suggestion: "Make the command quieter, or have it write to a file.",
		}}})
	}
}

func (o *overflow) hold(stream execution.Stream, text []byte) {
	if last := len(o.tail) - 1; last >= 0 && o.tail[last].stream == stream && len(o.tail[last].text) < ChunkBytes {
		o.tail[last].text = append(o.tail[last].text, text...)
	} else {
		o.tail = append(o.tail, piece{stream, append([]byte(nil), text...)})
	}
	o.held += len(text)

	for excess := o.passed + o.held - MaxLogBytes; excess > 0; {
		oldest := &o.tail[0]
		kept := FromCharacter(oldest.text[min(excess, len(oldest.text)):])
		gone := len(oldest.text) - len(kept)
		o.held, o.dropped, excess = o.held-gone, o.dropped+int64(gone), excess-gone
		if oldest.text = kept; len(kept) == 0 {
			o.tail = o.tail[1:]
		}
	}
}

// drain writes the mark of the cut, if there is one, and the end of the log.
func (o *overflow) drain(out *batch, at execution.Time) {
	if o.dropped > 0 {
		out.write(execution.Stderr, fmt.Appendf(nil, "\n[majordomus: %d bytes of output were cut here; a log keeps %d MiB]\n", o.dropped, MaxLogBytes>>20), at)
	}
	for _, p := range o.tail {
		out.write(p.stream, p.text, at)
	}
	o.tail = nil
}

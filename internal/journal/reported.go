package journal

import (
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/secret"
)

// MaxReportedBytes is how much of a reported log is stored as it comes. It has
// room for all that a journal passes on, with the mark of its cut.
const MaxReportedBytes = MaxLogBytes + 1<<10

// Chunks returns the log events that hold text.
func Chunks(stream execution.Stream, text []byte, at execution.Time) []execution.Event {
	var b batch
	b.write(stream, text, at)
	return b.take()
}

// KeepTail returns as much of the end of text as a log keeps, and how many bytes go.
func KeepTail(text []byte) (tail []byte, dropped int64) {
	if len(text) <= tailBytes {
		return text, 0
	}
	tail = FromCharacter(text[len(text)-tailBytes:])
	return tail, int64(len(text) - len(tail))
}

// Ending returns the events that end a log whose tail was held back.
func Ending(dropped int64, tail []byte, at execution.Time) []execution.Event {
	var b batch
	(&overflow{dropped: dropped, tail: []piece{{execution.Stdout, tail}}}).drain(&b, at)
	return b.take()
}

// Masked returns an event with the secrets masked in its text.
func Masked(event execution.Event, masker *secret.Masker) execution.Event {
	event.Data = event.Data.MapTexts(masker.String)
	event.Data.Text = masker.String(event.Data.Text)
	return event
}

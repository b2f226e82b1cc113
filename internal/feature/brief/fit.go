package brief

import (
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// maxSize bounds a brief's JSON. It leaves room for the CLI's indentation within 4 KB.
const maxSize = 3200

// fitted returns the brief with its texts and lists as long as the size allows.
func (b Brief) fitted() *Brief {
	for room := maxSize; ; room = room * 3 / 4 {
		cut := b.cutTo(room)
		if encoded, _ := plainjson.Marshal(cut); len(encoded) <= maxSize || room < 64 { // it is plain data
			return &cut
		}
	}
}

// shears cuts each text and list to its share of some room, and notes whether it had to.
type shears struct {
	room int
	used bool
}

func (s *shears) text(text string, share int) string {
	cut := execution.Cut(text, max(16, s.room/share))
	s.used = s.used || cut != text
	return cut
}

// some keeps a list's first items, each passed through cut. It changes nothing in place.
func some[T any](s *shears, items []T, share int, cut func(T) T) (kept []T) {
	most := max(1, s.room/share)
	s.used = s.used || len(items) > most
	for _, item := range items[:min(len(items), most)] {
		kept = append(kept, cut(item))
	}
	return kept
}

func (b Brief) cutTo(room int) Brief {
	// A handover may take half of the room, and a line an eighth. A list gets one item for every so many bytes of room.
	const lines, names = 300, 60
	s := &shears{room: room}
	line := func(text string) string { return s.text(text, 8) }
	if t := b.Task; t != nil {
		b.Task = &Task{ID: t.ID, Title: line(t.Title), Profile: line(t.Profile), Scope: append([]string{}, some(s, t.Scope, names, line)...)}
	}
	if i := b.Issue; i != nil {
		b.Issue = &Issue{
			ID: i.ID, Title: line(i.Title), Status: i.Status, Objective: s.text(i.Objective, 4),
			Criteria: some(s, i.Criteria, lines, line), Validation: some(s, i.Validation, lines, line),
		}
	}
	if h := b.Handover; h != nil {
		b.Handover = &Handover{Name: h.Name, TaskID: h.TaskID, By: line(h.By), At: h.At, Body: s.text(h.Body, 2)}
	}
	if f := b.LastFailure; f != nil {
		b.LastFailure = &Failure{ExecutionID: f.ExecutionID, Summary: line(f.Summary), Tests: some(s, f.Tests, lines, line)}
	}
	b.Decisions, b.Unknown = some(s, b.Decisions, lines, line), some(s, b.Unknown, lines, line)
	b.Unverified, b.Commands = some(s, b.Unverified, names, line), some(s, b.Commands, names, line)
	b.Questions = some(s, b.Questions, lines, func(q Question) Question { return Question{q.ID, line(q.Question), line(q.Answer)} })
	b.Overlaps = some(s, b.Overlaps, lines, func(o Overlap) Overlap {
		return Overlap{o.TaskID, line(o.Owner), line(o.Title), some(s, o.Scope, lines, line)}
	})
	b.Cut = s.used
	return b
}

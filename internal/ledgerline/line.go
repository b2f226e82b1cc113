// Package ledgerline is the model of a ledger line.
package ledgerline

import (
	"cmp"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/plainjson"
	"github.com/majordomus/majordomus/internal/version"
)

// MaxLineBytes is the longest line.
const MaxLineBytes = 1 << 20

// Line is one line of the ledger, with the fields by which it is found.
type Line struct {
	At     time.Time
	Event  string
	TaskID string
	// Bytes are the line itself, without a line end.
	Bytes []byte
}

// Entry is what an execution has to say in the ledger.
type Entry struct {
	Event  string
	TaskID string
	// Payload is a struct. Its fields follow task_id on the line.
	Payload any
	// Verbatim leaves the payload unmasked, since a mask could spoil a name that an audit looks up. Its free text must be masked already.
	Verbatim bool
}

// What a line says where there is no commit, or no branch.
const (
	NoHead   = "NONE"
	Detached = "DETACHED"
)

// Line writes the entry as the line of the finished execution x.
func (e Entry) Line(x execution.Execution, seal Seal) (Line, error) {
	at := x.FinishedAt.UTC().Truncate(time.Second)
	envelope := struct {
		TS     string `json:"ts"`
		Event  string `json:"event"`
		Head   string `json:"head"`
		Branch string `json:"branch"`
		By     string `json:"by"`
		TaskID string `json:"task_id,omitempty"`
	}{at.Format(time.RFC3339), e.Event, NoHead, Detached, "majordomus/" + version.String(), e.TaskID}
	if stamp := x.Repository; stamp != nil {
		envelope.Head, envelope.Branch = cmp.Or(stamp.Commit, NoHead), cmp.Or(stamp.Branch, Detached)
	}
	origin := struct {
		Actor       string `json:"actor"`
		ExecutionID string `json:"execution_id"`
	}{x.Actor.Name, x.ID}

	line, err := flatten(envelope, e.Payload, origin, seal)
	if len(line) > MaxLineBytes {
		return Line{}, fault.New(fault.TooLarge, "its ledger line would be longer than 1 MiB").Suggest("Say it in fewer words.")
	}
	return Line{At: at, Event: e.Event, TaskID: e.TaskID, Bytes: line}, err
}

// flatten writes the fields of several structs as one object.
func flatten(parts ...any) ([]byte, error) {
	object := []byte{'{'}
	for _, part := range parts {
		encoded, err := plainjson.Marshal(part)
		if err != nil {
			return nil, err
		}
		if fields := encoded[1 : len(encoded)-1]; len(fields) > 0 {
			object = append(append(object, fields...), ',')
		}
	}
	object[len(object)-1] = '}'
	return object, nil
}

package executions

import (
	"context"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// Document returns what executions.get does, as JSON. Programs poll that, so the stored record is not decoded.
func (m Module) Document(ctx context.Context, id string) ([]byte, error) {
	record, err := m.Store.Document(ctx, id)
	if err != nil {
		return nil, err
	}
	x := outline(record)
	m.Judges.Weigh(ctx, &x)
	if x.Counts == nil {
		return slices.Clip(record), nil
	}
	weight, err := plainjson.Marshal(struct {
		Counts     bool   `json:"counts"`
		NotCounted string `json:"not_counted,omitempty"`
	}{*x.Counts, x.NotCounted})
	// Join the two objects: drop the record's closing brace, and the weight's opening one.
	return slices.Concat(record[:len(record)-1], []byte(","), weight[1:]), err
}

// outline decodes only the fields that decide whether a run counts.
func outline(record []byte) (x execution.Execution) {
	gjson.ParseBytes(record).ForEach(func(key, value gjson.Result) bool {
		switch key.Str {
		case "capability":
			x.Capability = value.Str
		case "state":
			x.State = execution.State(value.Str)
		case "source":
			x.Source = execution.Source(value.Str)
		case "actor":
			x.Actor.Name = value.Get("name").Str
		case "forwarded":
			x.Forwarded = value.Bool()
		case "retracted":
			x.Retracted = &execution.Ruling{By: value.Get("by").Str, Why: value.Get("why").Str}
		case "evidence":
			x.Evidence = value.Bool()
		case "not_evidence":
			x.NotEvidence = value.Str
		}
		return true
	})
	return x
}

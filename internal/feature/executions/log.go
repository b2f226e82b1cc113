package executions

import (
	"cmp"
	"context"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/journal"
)

const (
	defaultLogPage = 16 << 10
	maxLogPage     = 1 << 20
)

// LogInput is the input of executions.log.
type LogInput struct {
	IDInput
	Offset int64 `json:"offset,omitempty" jsonschema:"The byte to start at: 0, or the next_offset of the page before."`
	Limit  int64 `json:"limit,omitempty" jsonschema:"The most bytes to return."`
	Tail   bool  `json:"tail,omitempty" jsonschema:"Return the end of the log, in place of what follows the offset."`
}

// Constrain implements capability.Constrainer.
func (LogInput) Constrain(properties map[string]*jsonschema.Schema) {
	properties["offset"].Minimum = new(0.0)
	capability.Bound(properties["limit"], utf8.UTFMax, defaultLogPage, maxLogPage)
}

// LogPage is the output of executions.log.
type LogPage struct {
	Text       string          `json:"text"`
	Offset     int64           `json:"offset" jsonschema:"The byte at which text starts."`
	NextOffset int64           `json:"next_offset" jsonschema:"The byte after text. There is more while this is below log_bytes."`
	LogBytes   int64           `json:"log_bytes" jsonschema:"The size of the whole log so far."`
	State      execution.State `json:"state" jsonschema:"The execution's state. The log may grow until that is final."`
}

func (m Module) log(ctx context.Context, in LogInput) (*LogPage, error) {
	log, err := m.Engine.OpenLog(ctx, in.ID)
	if err != nil {
		return nil, err
	}
	x := log.Execution()
	limit, offset := cmp.Or(in.Limit, defaultLogPage), min(in.Offset, x.LogBytes)
	if in.Tail {
		offset = max(0, x.LogBytes-limit)
	}
	text, err := log.Read(ctx, offset, limit)
	if err != nil {
		return nil, err
	}
	end := offset + int64(len(text))
	if in.Tail && offset > 0 {
		text = journal.FromCharacter(text)
		offset = end - int64(len(text))
	}
	if end < x.LogBytes {
		text = text[:journal.WholeCharacters(text)]
	}
	return &LogPage{Text: string(text), Offset: offset, NextOffset: offset + int64(len(text)), LogBytes: x.LogBytes, State: x.State}, nil
}

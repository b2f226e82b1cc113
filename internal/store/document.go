package store

import (
	"bytes"
	"context"
	"database/sql"
	"encoding/json"
	"slices"
	"sync"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/execution"
)

// The cache holds at most 2 MiB, and starts afresh when it is full.
const (
	cachedDocuments = 256
	maxCachedBytes  = 8 << 10
)

// documents holds finished executions that were asked for lately. Only the pruning of a log and a ruling change one.
type documents struct {
	mu   sync.Mutex
	byID map[string]json.RawMessage
	// era counts such changes, so that what was read before one is not kept after it.
	era int
}

func (d *documents) get(id string) (_ json.RawMessage, era int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	return d.byID[id], d.era
}

func (d *documents) keep(id string, document json.RawMessage, era int) {
	d.mu.Lock()
	defer d.mu.Unlock()
	if d.byID == nil || len(d.byID) == cachedDocuments {
		d.byID = make(map[string]json.RawMessage, cachedDocuments)
	}
	if era == d.era {
		d.byID[id] = document
	}
}

func (d *documents) forget() {
	d.mu.Lock()
	defer d.mu.Unlock()
	d.byID, d.era = nil, d.era+1
}

// Document returns what Execution does, as JSON, and spares decoding it only to encode it again. It must not be changed.
func (s *Store) Document(ctx context.Context, id string) (json.RawMessage, error) {
	document, era := s.documents.get(id)
	if document != nil {
		return document, context.Cause(s.attached)
	}
	var state execution.State
	err := s.View(ctx).each(func(rows *sql.Rows) error {
		var record, paths sql.RawBytes
		if err := rows.Scan(&state, &record, &paths); err != nil {
			return err
		}
		document = withPaths(record, paths)
		return errEnough
	}, `SELECT state, record, changed_paths FROM executions WHERE id = ?`, id)
	if err == nil && document == nil {
		err = errNoExecution(id)
	}
	if err == nil && state.Final() && len(document) <= maxCachedBytes {
		s.documents.keep(id, document, era)
	}
	return document, err
}

// withPaths returns a copy of a record with the changed paths as the last field of its stamp.
func withPaths(record, paths []byte) []byte {
	if paths == nil {
		return bytes.Clone(record)
	}
	stamp := gjson.GetBytes(record, "repository")
	end := stamp.Index + len(stamp.Raw) - 1 // it has changed_count at least
	return slices.Concat(record[:end], []byte(`,"changed_paths":`), paths, record[end:])
}

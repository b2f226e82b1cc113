package store

import "github.com/majordomus/majordomus/internal/event"

// AppendLine adds a line to the ledger.
func (t *Tx) AppendLine(line event.Line) error {
	return t.exec(`INSERT INTO ledger (at, event, task_id, line) VALUES (?, ?, ?, ?)`,
		line.At.UnixMicro(), line.Event, orNull(line.TaskID), line.Bytes)
}

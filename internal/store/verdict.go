package store

import (
	"database/sql"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
)

// Verdict is a finished run of a check on one content.
type Verdict struct {
	ExecutionID string
	// At is when it ended, by the server's clock.
	At        time.Time
	Variant   string
	Source    execution.Source
	Actor     string
	Forwarded bool
	// Passed is nil if the run gave no result.
	Passed *bool
}

// Failed reports whether the run's result is a failure.
func (v Verdict) Failed() bool { return v.Passed != nil && !*v.Passed }

// AddVerdict stores that of an execution.
func (t *Tx) AddVerdict(row Row, content, check string, v Verdict) error {
	return t.exec(`INSERT INTO verdicts (content, command, finished_at, position, variant, source, actor, forwarded, passed) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)`,
		content, check, v.At.UnixMicro(), row.Position, v.Variant, v.Source, v.Actor, v.Forwarded, v.Passed)
}

// NewestVerdictTime returns the latest At of a check on a content, or the start of 1970.
func (v View) NewestVerdictTime(content, check string) (time.Time, error) {
	at, err := v.number(`SELECT finished_at FROM verdicts WHERE content = ? AND command = ? ORDER BY finished_at DESC LIMIT 1`, content, check)
	return time.UnixMicro(at), err
}

// Verdicts returns the runs of a check on a content, newest first. Of runs
// that differ only in their time, it returns the newest.
func (v View) Verdicts(content, check string) ([]Verdict, error) {
	return v.verdicts(`SELECT * FROM verdicts WHERE content = ? AND command = ?`, content, check)
}

// VerdictsByInputID is Verdicts for the runs of a capability whose input has an id, on any content.
func (v View) VerdictsByInputID(capability, id string) ([]Verdict, error) {
	return v.verdicts(`SELECT v.* FROM executions e CROSS JOIN verdicts v ON v.content = e.record ->> '$.repository.content' AND v.position = e.position
		WHERE e.capability = ? AND e.record ->> '$.input.id' = ?`, capability, id)
}

func (v View) verdicts(selection string, args ...any) (all []Verdict, err error) {
	err = v.each(func(rows *sql.Rows) error {
		var one Verdict
		var at int64
		err := rows.Scan(&one.ExecutionID, &at, &one.Variant, &one.Source, &one.Actor, &one.Forwarded, &one.Passed)
		one.At = time.UnixMicro(at)
		all = append(all, one)
		return err
	}, `SELECT e.id, v.finished_at, v.variant, v.source, v.actor, v.forwarded, v.passed FROM (
			SELECT *, row_number() OVER (PARTITION BY variant, source, actor, forwarded, passed ORDER BY finished_at DESC, position DESC) AS age
			FROM (`+selection+`)
		) v JOIN executions e USING (position) WHERE age = 1 ORDER BY v.finished_at DESC, v.passed, position DESC`, args...)
	return all, err
}

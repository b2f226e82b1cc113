package store

import (
	"crypto/sha256"
	"database/sql"
	"fmt"
	"slices"

	"github.com/majordomus/majordomus/internal/execution"
)

// Verdict is a finished run of a command on one content.
type Verdict struct {
	ExecutionID string
	Variant     string
	Source      execution.Source
	Actor       string
	// Passed is nil if the run is no evidence.
	Passed *bool
}

// VerdictName is what Verdicts knows the runs of an execution's command, argv or validation by. It is empty for any other.
func VerdictName(x execution.Execution) string {
	if name, declared := x.CommandName(); declared {
		return name
	} else if x.Capability == execution.ExecCapability || x.Capability == execution.ProveCapability {
		// No command's name has a space.
		return fmt.Sprintf("%s %.16x", x.Capability, sha256.Sum256(x.Input))
	}
	return ""
}

func (t *Tx) indexVerdict(row Row) error {
	x := row.Execution
	command := VerdictName(x)
	if command == "" || x.Repository == nil || x.Repository.Content == "" {
		return nil
	}
	var passed *bool
	if x.Evidence || (x.Capability == execution.ExecCapability && x.WhyNoVerdict() == "") {
		passed = new(x.State == execution.Succeeded)
	}
	return t.exec(`INSERT INTO verdicts (content, command, finished_at, position, variant, source, actor, passed) VALUES (?, ?, ?, ?, ?, ?, ?, ?)`,
		x.Repository.Content, command, x.FinishedAt.Add(row.ClockOffset).UnixMicro(), row.Position, x.Variant, x.Source, x.Actor.Name, passed)
}

// Verdicts returns the runs of a command on a content, newest first by their
// finish. Of runs that are alike in every field, it returns only the newest.
func (v View) Verdicts(content, command string) (all []Verdict, err error) {
	err = v.each(func(rows *sql.Rows) error {
		var one Verdict
		err := rows.Scan(&one.ExecutionID, &one.Variant, &one.Source, &one.Actor, &one.Passed)
		all = append(all, one)
		return err
	}, `SELECT e.id, v.variant, v.source, v.actor, v.passed FROM (
			SELECT *, row_number() OVER (PARTITION BY variant, source, actor, passed ORDER BY finished_at DESC, position DESC) AS age
			FROM verdicts WHERE content = ? AND command = ?
		) v JOIN executions e USING (position) WHERE age = 1 ORDER BY v.finished_at DESC, position DESC`, content, command)
	return all, err
}

// FailedSince returns the id of the latest run of x's command and variant on its content, if that failed.
// Only runs by x's own actor, and those that are trusted, count.
func (v View) FailedSince(x execution.Execution, trusts func(execution.Source, string) bool) (string, error) {
	runs, err := v.Verdicts(x.Repository.Content, VerdictName(x))
	latest := slices.IndexFunc(runs, func(run Verdict) bool {
		return run.Passed != nil && run.Variant == x.Variant && (run.Actor == x.Actor.Name || trusts(run.Source, run.Actor))
	})
	if latest < 0 || *runs[latest].Passed || x.CustomInput {
		return "", err
	}
	return runs[latest].ExecutionID, err
}

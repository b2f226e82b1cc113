package audit

import (
	"fmt"
	"slices"

	"github.com/majordomus/majordomus/internal/fault"
)

// maxFindings is how many a report lists.
const maxFindings = 100

// Report is what an audit found.
type Report struct {
	Intact   bool      `json:"intact" jsonschema:"Nothing was found."`
	Lines    int64     `json:"lines" jsonschema:"How many lines were checked."`
	Findings []Finding `json:"findings" jsonschema:"The first 100."`
	Unlisted int64     `json:"unlisted,omitempty" jsonschema:"How many findings follow those."`

	Heads   int   `json:"heads" jsonschema:"How many earlier heads it was checked against."`
	Covered int64 `json:"covered" jsonschema:"How many lines are as an earlier head has them. Later ones were checked only against the database's own hashes."`

	Executions int64 `json:"executions" jsonschema:"How many executions were checked against their digests."`
	Unsealed   int64 `json:"unsealed" jsonschema:"How many more are from before lines had digests. Only their results were compared."`
	PrunedLogs int64 `json:"pruned_logs" jsonschema:"How many logs are marked as dropped by --keep-logs, and so could not be checked."`

	Head        string   `json:"head,omitempty" jsonschema:"The signed head of what was checked, if that is intact. The next audit is checked against it."`
	BrokenHeads []string `json:"broken_heads,omitempty" jsonschema:"This ledger's heads that it does not extend. The next audit is checked against them too."`
} // @name AuditReport

// Finding is one thing that is not as it was written.
type Finding struct {
	Code        Code   `json:"code"`
	Line        int64  `json:"line,omitempty" jsonschema:"The first line that it can be about, from 1."`
	LastLine    int64  `json:"last_line,omitempty" jsonschema:"The last one."`
	ExecutionID string `json:"execution_id,omitempty"`
	Message     string `json:"message"`
} // @name AuditFinding

// Code is the kind of a finding.
type Code string // @name AuditCode

// The kinds of finding.
const (
	LineChanged      Code = "line_changed"
	LineMissing      Code = "line_missing"
	LineInserted     Code = "line_inserted"
	HashChanged      Code = "hash_changed"
	Truncated        Code = "truncated"
	Rewritten        Code = "rewritten"
	OtherLedger      Code = "other_ledger"
	HeadUnsigned     Code = "head_unsigned"
	RecordChanged    Code = "record_changed"
	RecordMissing    Code = "record_missing"
	RecordInserted   Code = "record_inserted"
	LogChanged       Code = "log_changed"
	RulingMismatched Code = "ruling_mismatched"
)

func (r *Report) add(finding Finding) {
	if len(r.Findings) < maxFindings {
		r.Findings = append(r.Findings, finding)
	} else {
		r.Unlisted++
	}
}

// addLines adds a finding about lines. Its message is their numbers and then the clause.
// Neighbours with the same code become one finding.
func (r *Report) addLines(code Code, first, last int64, clause string) {
	if i := slices.IndexFunc(r.Findings, func(f Finding) bool { return f.Code == code && f.LastLine == first-1 }); i >= 0 {
		earlier := &r.Findings[i]
		earlier.LastLine = last
		earlier.Message = lineRange(earlier.Line, last) + ": " + clause
		return
	}
	r.add(Finding{Code: code, Line: first, LastLine: last, Message: lineRange(first, last) + ": " + clause})
}

func lineRange(first, last int64) string {
	if first == last {
		return fmt.Sprintf("line %d", first)
	}
	return fmt.Sprintf("lines %d to %d", first, last)
}

// conclude completes the report, and returns an Unmet fault if it has findings.
func (r *Report) conclude() error {
	r.Intact = len(r.Findings) == 0
	if r.Intact {
		r.Findings = []Finding{}
		return nil
	}
	more := ""
	if others := int64(len(r.Findings)) - 1 + r.Unlisted; others > 0 {
		more = fmt.Sprintf(" (and %d more)", others)
	}
	if !slices.ContainsFunc(r.Findings, func(f Finding) bool { return f.Code != OtherLedger && f.Code != HeadUnsigned }) {
		return fault.New(fault.Unmet, "the record cannot be checked against a head: %s%s", r.Findings[0].Message, more).
			Suggest("Check that the head is this server's, and as it was written. If so, the database was replaced.")
	}
	return fault.New(fault.Unmet, "the record is not as it was written: %s%s", r.Findings[0].Message, more).
		Suggest("Keep a copy of the data folder, and compare it with a backup. A restored backup, too, fails against every head that was signed after it was made, until an audit with --restored.")
}

package evidence

import (
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
)

// Answer says how checks stand on a content.
type Answer struct {
	// Every command is verified.
	Verified bool   `json:"verified" jsonschema:"Every command is verified."`
	Content  string `json:"content"`
	// The commit that the rev named.
	Commit   string    `json:"commit,omitempty" jsonschema:"The commit that the rev named."`
	Commands []Command `json:"commands"`
	// What may have put the answer out of date, such as a sync that is stuck.
	Diagnostics []execution.Diagnostic `json:"diagnostics" jsonschema:"What may have put the answer out of date, such as a sync that is stuck."`
} // @name Verified

// State is how one check stands.
type State string // @name CheckState

// The states.
const (
	Passed   State = "passed"
	Failed   State = "failed"
	Unproven State = "unproven"
)

// Command is how one command stands.
type Command struct {
	// As it was asked for.
	Name     string `json:"name"`
	Verified bool   `json:"verified"`
	State    State  `json:"state" jsonschema:"passed, failed, or unproven where no run counts."`
	// Some variant has both passed and failed on this content.
	Flaky bool `json:"flaky" jsonschema:"Some variant has both passed and failed on this content."`
	// The evidence that decides. Absent if there is none.
	ExecutionID string `json:"execution_id,omitempty" jsonschema:"The evidence that decides. Absent if there is none."`
	// Why it is not verified.
	Reason string `json:"reason,omitempty" jsonschema:"Why it is not verified."`
	// What to run.
	Suggestion string `json:"suggestion,omitempty"`
	// The latest evidence of each variant that was seen.
	Variants []Variant `json:"variants"`
} // @name VerifiedCommand

// Variant is the latest evidence of one variant of a command.
type Variant struct {
	// Absent for runs without one.
	Variant     string `json:"variant,omitempty"`
	Passed      bool   `json:"passed"`
	Flaky       bool   `json:"flaky"`
	ExecutionID string `json:"execution_id"`
} // @name VerifiedVariant

// Objection returns what stands against the content, or nil if it is verified.
func (a *Answer) Objection() *Objection {
	if a.Verified {
		return nil
	}
	var reasons, remedies []string
	for _, command := range a.Commands {
		if !command.Verified && !slices.Contains(reasons, command.Reason) {
			reasons, remedies = append(reasons, command.Reason), append(remedies, command.Suggestion)
		}
	}
	return &Objection{Reason: strings.Join(reasons, "; "), Remedy: strings.Join(slices.Compact(remedies), " ")}
}

// AlsoRequire takes back each yes that does not hold in other, an answer to the same checks.
// where says which content that is.
func (a *Answer) AlsoRequire(other *Answer, where string) {
	for i, command := range other.Commands {
		if a.Commands[i].Verified && !command.Verified {
			command.Reason = where + ", and there " + command.Reason
			command.Suggestion = "Check that commit out. " + command.Suggestion
			a.Commands[i], a.Verified = command, false
		}
	}
}

// Objection is a no, with its cause and the next step.
type Objection struct{ Reason, Remedy string }

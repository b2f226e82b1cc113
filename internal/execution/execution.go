// Package execution is the model of one run: its record, its stamp and its
// stream of events.
package execution

import (
	"crypto/rand"
	"encoding/hex"
	"encoding/json"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/fault"
)

// Execution is the record of one run of a capability.
type Execution struct {
	ID         string `json:"id" example:"x-20260903T193012Z-8c1d0e4a"`
	Capability string `json:"capability" example:"command.test"`
	Title      string `json:"title"`
	Effect     Effect `json:"effect"`
	State      State  `json:"state"`
	Source     Source `json:"source"`
	Actor      Actor  `json:"actor"`
	// "approval" while it is queued for that, holding no slot or turn.
	Awaiting string `json:"awaiting,omitempty"`
	// Only a command with `approval` has one.
	Approval *Approval `json:"approval,omitempty"`
	// Who asked for it to be cancelled. Absent if it was stopped with its parent, or by a signal.
	CancelledBy *Actor `json:"cancelled_by,omitempty"`
	// The machine that it ran on.
	Host string `json:"host,omitempty"`
	// The folder that it ran in, on that machine.
	Checkout string `json:"checkout,omitempty"`
	// For an isolated command: the commit that it was queued for.
	Revision *Revision `json:"revision,omitempty"`
	// The queue that it waits in or came from, and the token's name of the worker that started it.
	Queue  string `json:"queue,omitempty"`
	Worker string `json:"worker,omitempty"`
	// The input as it was given, with secrets masked.
	Input json.RawMessage `json:"input"`
	// Some parameter of a command was not at its default.
	CustomInput bool `json:"custom_input,omitempty"`
	// What the capability returned. A failed execution may have one too.
	Output   json.RawMessage `json:"output,omitempty"`
	Error    *fault.Error    `json:"error,omitempty"`
	Progress *Progress       `json:"progress,omitempty"`
	// Absent until it starts to run.
	Repository  *Repository  `json:"repository,omitempty"`
	Steps       []Step       `json:"steps"`
	Diagnostics []Diagnostic `json:"diagnostics"`
	// The size of the log so far.
	LogBytes int64 `json:"log_bytes"`
	// The log was dropped by --keep-logs.
	LogPruned bool   `json:"log_pruned,omitempty"`
	TaskID    string `json:"task_id,omitempty"`
	// The execution whose process started this one.
	ParentID string `json:"parent_id,omitempty"`
	// What sets this run apart from others of its command, such as linux.
	Variant string `json:"variant,omitempty"`
	// The lost execution that this one was reported again for.
	Replaces string `json:"replaces,omitempty"`
	CI       *CI    `json:"ci,omitempty"`
	// Its report waited on disk, and was sent by another token than the one that it ran under.
	Forwarded bool `json:"forwarded,omitempty"`
	Setup
	Yield
	Identity
	Reads
	Finding
	// An admin has withdrawn it, so it says nothing.
	Retracted *Ruling `json:"retracted,omitempty"`
	// Whether `verified` counts its result under the policy as it is now. Only an ended run of a check has it.
	Counts *bool `json:"counts,omitempty"`
	// Why it does not count, as a clause that follows "it".
	NotCounted string `json:"not_counted,omitempty"`
	CreatedAt  Time   `json:"created_at" format:"date-time"`
	StartedAt  *Time  `json:"started_at,omitempty" format:"date-time"`
	FinishedAt *Time  `json:"finished_at,omitempty" format:"date-time"`
	// From start to finish. Absent when either is unknown.
	DurationMS *int64 `json:"duration_ms,omitempty"`
} // @name Execution

// Finding is what the judge found of a run as it ended. It holds under any policy.
type Finding struct {
	// It is an undisturbed run of a declared command with its default parameters. `counts` says whether it is trusted too.
	Evidence bool `json:"evidence,omitempty"`
	// Why an ended run of a command or an argv is no evidence, as a clause that follows "it".
	NotEvidence string `json:"not_evidence,omitempty"`
	// It started the run of another check. Only a run that gave a result, or that leaned on one, says.
	StartedChecks bool `json:"started_checks,omitempty"`
	// A run of other content that it started, and whose result it may have taken for its own.
	LeanedOn string `json:"leaned_on,omitempty"`
	// The served majordomus.yaml defined its command the same way when it ended.
	DefinedAsServed bool `json:"defined_as_served,omitempty"`
	// An admin has accepted its definition, then or since.
	Accepted *Ruling `json:"accepted,omitempty"`
}

// List is a page of executions, newest first, without their changed paths.
type List struct {
	Items []Execution `json:"items"`
	// Absent on the last page.
	NextCursor string `json:"next_cursor,omitempty"`
} // @name ExecutionList

// Request asks for an execution.
type Request struct {
	Capability string `json:"capability" example:"command.test"`
	// Must fit the capability's input schema. The default is {}.
	Input json.RawMessage `json:"input,omitempty"`
} // @name ExecutionRequest

// NewID returns an id that tells its time to a reader.
func NewID(now time.Time) string {
	var random [4]byte
	_, _ = rand.Read(random[:]) // never fails
	return "x-" + now.UTC().Format("20060102T150405Z") + "-" + hex.EncodeToString(random[:])
}

// CommandName returns the declared command that x ran, if it ran one.
func (x Execution) CommandName() (string, bool) { return strings.CutPrefix(x.Capability, "command.") }

// ExitCode returns the exit code in a command's output.
func (x Execution) ExitCode() (code int, ok bool) {
	var output struct {
		ExitCode *int `json:"exit_code"`
	}
	if json.Unmarshal(x.Output, &output) != nil || output.ExitCode == nil {
		return 0, false
	}
	return *output.ExitCode, true
}

// Failure returns nil if the execution succeeded, and otherwise why it has not.
func (x Execution) Failure() error {
	var failure fault.Error
	switch {
	case x.State == Succeeded:
		return nil
	case x.Error != nil:
		failure = *x.Error
	case x.State == Cancelled:
		failure = *fault.New(fault.Refused, "%s was cancelled", x.Capability).Suggest("Start it again if it is still wanted.")
	default:
		failure = *fault.New(fault.Unavailable, "%s has not ended yet", x.Capability).Suggest("`majordomus executions show %s` tells how it goes.", x.ID)
	}
	failure.ExecutionID = x.ID
	return &failure
}

// Effect says what a capability may change.
type Effect string // @name Effect

// The effects, from least to most.
const (
	Read               Effect = "read"
	StateMutation      Effect = "state_mutation"
	RepositoryMutation Effect = "repository_mutation"
)

// State is where an execution, or a step of it, stands.
type State string // @name State

// The states. The last three are final.
const (
	Queued     State = "queued"
	Running    State = "running"
	Cancelling State = "cancelling"
	Succeeded  State = "succeeded"
	Failed     State = "failed"
	Cancelled  State = "cancelled"
)

// States lists every state.
var States = []State{Queued, Running, Cancelling, Succeeded, Failed, Cancelled}

// Final reports whether the state can no longer change.
func (s State) Final() bool { return s == Succeeded || s == Failed || s == Cancelled }

// Source says who watched the run and so vouches for its record.
type Source string // @name Source

// The sources.
const (
	SourceServer   Source = "server"
	SourceReported Source = "reported"
	SourceWorker   Source = "worker"
)

// Sources lists every source.
var Sources = []Source{SourceServer, SourceReported, SourceWorker}

// Actor is who started an execution.
type Actor struct {
	Kind ActorKind `json:"kind"`
	// A token's name, a CI job's or the local user's. A person's starts with @, and the server's own with "server:", as no token's can.
	Name string `json:"name"`
	// Who vouches for it, and its id there. Absent for a token and a local user.
	Issuer  string `json:"issuer,omitempty"`
	Subject string `json:"subject,omitempty"`
	// The coding agent that acted for them.
	Agent string `json:"agent,omitempty"`
} // @name Actor

// ActorKind is the surface that a call came through.
type ActorKind string // @name ActorKind

// The surfaces.
const (
	ViaHTTP    ActorKind = "http"
	ViaCLI     ActorKind = "cli"
	ViaMCP     ActorKind = "mcp"
	ViaCockpit ActorKind = "cockpit"
)

// Step is one named part of a run.
type Step struct {
	Name       string `json:"name"`
	State      State  `json:"state"`
	StartedAt  Time   `json:"started_at" format:"date-time"`
	FinishedAt *Time  `json:"finished_at,omitempty" format:"date-time"`
} // @name Step

// Progress is how far long work has come.
type Progress struct {
	Current int64 `json:"current"`
	// Absent when unknown.
	Total   int64  `json:"total,omitempty"`
	Message string `json:"message,omitempty"`
} // @name Progress

// Diagnostic is something worth knowing that did not decide the result.
type Diagnostic struct {
	Severity   Severity `json:"severity"`
	Code       string   `json:"code"`
	Summary    string   `json:"summary"`
	Suggestion string   `json:"suggestion,omitempty"`
} // @name Diagnostic

// Severity ranks a diagnostic.
type Severity string // @name Severity

// The severities.
const (
	SeverityInfo    Severity = "info"
	SeverityWarning Severity = "warning"
	SeverityError   Severity = "error"
)

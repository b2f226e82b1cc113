package execution

import (
	"encoding/json"

	"github.com/majordomus/majordomus/internal/fault"
)

// Beside declared commands, these capabilities are reported: an argv, and an issue's validation.
const (
	ExecCapability  = "exec"
	ProveCapability = "plan.prove"
)

// VerifyCapability runs what lacks proof on the server, each check as its child.
const VerifyCapability = "verify.run"

// CI is the job that reported a run.
type CI struct {
	// The job's page.
	URL string `json:"url,omitempty"`
	// The number of the pull or merge request.
	PR int `json:"pr,omitempty"`
	// That request's head, where the job ran on a merge of it.
	HeadCommit string `json:"head_commit,omitempty"`
	// Which attempt of a GitHub workflow's run it was, from 1.
	Attempt int `json:"attempt,omitempty"`
	// The url, pr and attempt come from the job's ID token, which the forge signed. A reporter cannot set it.
	Signed bool `json:"signed,omitempty"`
} // @name CI

// Report opens the record of a run that has started elsewhere.
type Report struct {
	// command.NAME, exec for an argv, or plan.prove.
	Capability string `json:"capability" example:"command.test"`
	Title      string `json:"title,omitempty"`
	// The default is read for a command. exec is always repository_mutation.
	Effect Effect          `json:"effect,omitempty"`
	Input  json.RawMessage `json:"input,omitempty"`
	// Some parameter was not at its default. If absent, any input counts as that.
	CustomInput *bool  `json:"custom_input,omitempty"`
	Host        string `json:"host,omitempty"`
	Checkout    string `json:"checkout,omitempty"`
	// The start stamp.
	Repository Repository `json:"repository"`
	Setup
	Identity
	Variant string `json:"variant,omitempty"`
	CI      *CI    `json:"ci,omitempty"`
	// The lost execution that this report is sent again for.
	Replaces string `json:"replaces,omitempty"`
	// The report waited on disk, and this token is not the one that it ran under. It gains no trust from this one.
	Forwarded bool `json:"forwarded,omitempty"`
	// For a worker: the queued execution that it starts, and its own id. Only the first to open it may run it.
	Assignment string `json:"assignment,omitempty"`
	Holder     string `json:"holder,omitempty"`
	// The SHA-256, in hex, of a token that starts with mjx_. That token then acts for the run while it lasts.
	ChildTokenHash string `json:"child_token_hash,omitempty"`
	// The default is now.
	StartedAt *Time `json:"started_at,omitempty" format:"date-time"`
} // @name Report

// ReportBatch adds to a report. An empty one says that the run is alive.
type ReportBatch struct {
	// How many events were sent before these. Those that the server has are skipped.
	EventsFrom int64           `json:"events_from,omitempty"`
	Events     []ReportedEvent `json:"events,omitempty"`
	// How many changed paths were sent before these.
	PathsFrom    int64         `json:"paths_from,omitempty"`
	ChangedPaths []ChangedPath `json:"changed_paths,omitempty"`
	// How many tests were sent before these.
	TestsFrom int64  `json:"tests_from,omitempty"`
	Tests     []Test `json:"tests,omitempty"`
} // @name ReportBatch

// Len is the number of its events, paths and tests.
func (b ReportBatch) Len() int { return len(b.Events) + len(b.ChangedPaths) + len(b.Tests) }

// ReportedEvent is a log, step, progress or diagnostic event.
type ReportedEvent struct {
	// The default is now.
	Timestamp *Time     `json:"timestamp,omitempty" format:"date-time"`
	Type      EventType `json:"type"`
	Data      EventData `json:"data"`
	// A log's exact bytes in Base64, in place of data.text.
	Bytes []byte `json:"bytes,omitempty" swaggertype:"string" format:"byte"`
} // @name ReportedEvent

// ReportEnd ends a report.
type ReportEnd struct {
	// succeeded, failed or cancelled.
	State  State           `json:"state"`
	Output json.RawMessage `json:"output,omitempty"`
	// Why it failed. The default is command_failed.
	Error *fault.Error `json:"error,omitempty"`
	// The end stamp, of which undisturbed, end_commit, end_tree and changed_count are read. Absent if nobody saw the end.
	Repository *Repository `json:"repository,omitempty"`
	Yield
	Reads
	// How many events were sent in all. The report does not end while any, or any changed path, is missing.
	Events int64 `json:"events,omitempty"`
	// The default is now.
	FinishedAt *Time `json:"finished_at,omitempty" format:"date-time"`
	// The reporter's clock as it sends this.
	SentAt *Time `json:"sent_at,omitempty" format:"date-time"`
	// How long ago the run ended, by a clock that cannot be set. Without it, a report that is late cannot outweigh a failure.
	WaitedMS *int64 `json:"waited_ms,omitempty"`
} // @name ReportEnd

// Receipt says how a report stands.
type Receipt struct {
	// The execution's id.
	ID    string `json:"id"`
	State State  `json:"state"`
	// Someone has asked for the run to stop.
	Cancelled bool `json:"cancelled"`
	// The server gave up on it. Open it again, with `replaces`.
	Lost bool `json:"lost,omitempty"`
	// The idempotency key or the assignment was first used by a run with another child_token_hash.
	Duplicate bool `json:"duplicate,omitempty"`
	// Why `verified` does not count the run, as a clause that follows "it". Only an ended report says.
	NotEvidence string `json:"not_evidence,omitempty"`
	// The run started that of another check. Only an ended report says.
	StartedChecks bool `json:"started_checks,omitempty"`
	// How many events the server has.
	Events int64 `json:"events"`
	// How many changed paths it has.
	Paths int64 `json:"paths"`
	// How many tests it has.
	Tests int64 `json:"tests,omitempty"`
} // @name Receipt

package execution

import (
	"cmp"
	"encoding/json"
	"strings"

	"github.com/majordomus/majordomus/internal/fault"
)

// Lost reports whether the server gave up waiting to hear of x.
func (x Execution) Lost() bool { return x.Error != nil && x.Error.Code == fault.Lost }

// Execution returns the record that a checked report opens, less what only the server knows.
func (r Report) Execution() Execution {
	x := Execution{
		Capability: r.Capability, Title: cmp.Or(r.Title, strings.TrimPrefix(r.Capability, "command.")), Effect: cmp.Or(r.Effect, Read),
		State: Queued, Source: SourceReported, Host: r.Host, Checkout: r.Checkout, Input: json.RawMessage("{}"),
		Steps: []Step{}, Diagnostics: []Diagnostic{}, Variant: r.Variant, Replaces: r.Replaces, CI: r.CI, Forwarded: r.Forwarded,
	}
	if r.Capability == ExecCapability {
		x.Effect = RepositoryMutation
	}
	var parameters map[string]json.RawMessage
	if json.Unmarshal(r.Input, &parameters) == nil {
		x.Input = r.Input
	}
	if _, declared := x.CommandName(); declared {
		delete(parameters, RefParam)
		x.CustomInput = len(parameters) > 0
		if r.CustomInput != nil {
			x.CustomInput = *r.CustomInput
		}
	}
	return x
}

// Started returns the data of the event with which the run starts.
func (r Report) Started() EventData {
	return EventData{Repository: r.Repository.AtStart(), Setup: r.Setup, Identity: r.Identity}
}

// AtStart returns the fields that a run has when it starts.
func (r Repository) AtStart() *Repository {
	r.Undisturbed = nil
	r.EndCommit, r.EndTree = "", ""
	r.ChangedCount, r.ChangedPaths = nil, nil
	return &r
}

// Event returns a checked event as it is stored, with only the data of its type.
func (e ReportedEvent) Event(now Time) Event {
	event := Event{Timestamp: At(cmp.Or(e.Timestamp, &now).Time), Type: e.Type}
	switch e.Type {
	case EventLog:
		event.Data.Stream = cmp.Or(e.Data.Stream, Stdout)
		event.Data.Text = cmp.Or(string(e.Bytes), e.Data.Text)
	case EventProgress:
		event.Data.Progress = e.Data.Progress
	case EventDiagnostic:
		event.Data.Diagnostic = e.Data.Diagnostic
	default:
		step := *e.Data.Step
		if step.StartedAt.IsZero() {
			step.StartedAt = event.Timestamp
		}
		if e.Type == EventStepStarted {
			step.State, step.FinishedAt = Running, nil
		}
		event.Data.Step = &step
	}
	return event
}

// Event returns the last event of x, given a checked end and the changed paths that arrived.
func (r ReportEnd) Event(x Execution, paths []ChangedPath, now Time) (Event, error) {
	last := Event{Timestamp: At(cmp.Or(r.FinishedAt, &now).Time), Type: EventCompleted, Data: EventData{Output: r.Output, Yield: r.Yield, Reads: r.Reads}}
	switch r.State {
	case Cancelled:
		last.Type = EventCancelled
	case Failed:
		last.Type = EventFailed
		last.Data.Error = cmp.Or(r.Error, fault.New(fault.CommandFailed, "%s failed", x.Title))
	}
	if r.Repository == nil {
		return last, nil
	}
	stamp := x.Repository.AtStart()
	last.Data.Repository = stamp
	if stamp.Content != "" {
		stamp.Undisturbed = r.Repository.Undisturbed
	}
	if x.Effect != RepositoryMutation {
		return last, nil
	}
	stamp.EndCommit, stamp.EndTree = r.Repository.EndCommit, r.Repository.EndTree
	switch count := r.Repository.ChangedCount; {
	case count != nil && *count != len(paths):
		return last, fault.New(fault.Refused, "the server has %d changed paths, and changed_count is %d", len(paths), *count).
			Suggest("Send each changed path once, and finish again.")
	case count != nil || len(paths) > 0:
		stamp.ChangedPaths, stamp.ChangedCount = paths, new(len(paths))
	}
	return last, nil
}

package execution

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/majordomus/majordomus/internal/fault"
)

// Event is one thing that happened to an execution.
type Event struct {
	ExecutionID string `json:"execution_id"`
	// Counts from 1, with no gaps until the log is pruned.
	Sequence  int64     `json:"sequence"`
	Timestamp Time      `json:"timestamp" format:"date-time"`
	Type      EventType `json:"type"`
	Data      EventData `json:"data"`
} // @name Event

// EventList is a page of events, oldest first.
type EventList struct {
	Items []Event `json:"items"`
	// The last item's sequence. Absent when there is no more for now.
	NextCursor string `json:"next_cursor,omitempty"`
} // @name EventList

// EventData holds the fields of every type of event; each type sets its own.
type EventData struct {
	// log: where the text was written.
	Stream Stream `json:"stream,omitempty"`
	// log: a piece of output that splits no character. Bytes that are not UTF-8 read as U+FFFD.
	Text string `json:"text,omitempty"`
	// step.started, step.completed
	Step *Step `json:"step,omitempty"`
	// progress
	Progress *Progress `json:"progress,omitempty"`
	// diagnostic
	Diagnostic *Diagnostic `json:"diagnostic,omitempty"`
	// diagnostic: the approval, once it is decided.
	Approval *Approval `json:"approval,omitempty"`
	// started, and the last event: the stamp, without its changed paths.
	Repository *Repository `json:"repository,omitempty"`
	// started: where, and under which worker's token, if that was not known before.
	Host     string `json:"host,omitempty"`
	Checkout string `json:"checkout,omitempty"`
	Worker   string `json:"worker,omitempty"`
	// completed, failed, cancelled
	Output json.RawMessage `json:"output,omitempty"`
	// failed
	Error *fault.Error `json:"error,omitempty"`
	Setup
	Yield
	Identity
	Reads
	Finding
	// cancelling: who asked.
	Actor *Actor `json:"actor,omitempty"`
} // @name EventData

// EventType names an event.
type EventType string // @name EventType

// The types of event. Each stream ends with one of the last three.
const (
	EventQueued        EventType = "execution.queued"
	EventStarted       EventType = "execution.started"
	EventProgress      EventType = "execution.progress"
	EventStepStarted   EventType = "execution.step.started"
	EventStepCompleted EventType = "execution.step.completed"
	EventLog           EventType = "execution.log"
	EventDiagnostic    EventType = "execution.diagnostic"
	EventCancelling    EventType = "execution.cancelling"
	EventCancelled     EventType = "execution.cancelled"
	EventCompleted     EventType = "execution.completed"
	EventFailed        EventType = "execution.failed"
)

// Final reports whether an event of this type is the last of its stream.
func (t EventType) Final() bool {
	return t == EventCancelled || t == EventCompleted || t == EventFailed
}

// Stream is one of a process's two outputs.
type Stream string // @name Stream

// The streams.
const (
	Stdout Stream = "stdout"
	Stderr Stream = "stderr"
)

// Apply returns the execution as it stands after an event. It is the only way
// in which an execution changes, and it leaves x as it was, so that a copy can
// be shared without a lock.
func (x Execution) Apply(e Event) Execution {
	switch e.Type {
	case EventQueued:
		x.State = Queued
	case EventStarted:
		x.State, x.StartedAt = Running, &e.Timestamp
		x.Repository = e.Data.Repository
		x.Host = cmp.Or(e.Data.Host, x.Host)
		x.Checkout = cmp.Or(e.Data.Checkout, x.Checkout)
		x.Worker = cmp.Or(e.Data.Worker, x.Worker)
		x.Setup, x.Identity = e.Data.Setup, e.Data.Identity
		x.Diagnostics = withoutWaits(x.Diagnostics)
		if e.Timestamp.Before(x.CreatedAt.Time) { // a run elsewhere starts before the server hears of it
			x.CreatedAt = e.Timestamp
		}
	case EventProgress:
		x.Progress = e.Data.Progress
	case EventStepStarted:
		x.Steps = append(slices.Clip(x.Steps), *e.Data.Step)
	case EventStepCompleted:
		x.Steps = completeStep(x.Steps, *e.Data.Step)
	case EventLog:
		x.LogBytes += int64(len(e.Data.Text))
	case EventDiagnostic:
		if e.Data.Approval != nil {
			x.Approval, x.Awaiting = e.Data.Approval, ""
			x.Diagnostics = withoutWaits(x.Diagnostics)
		}
		if e.Data.Diagnostic.ExplainsWait() {
			x.Diagnostics = withoutWaits(x.Diagnostics)
		}
		x.Diagnostics = append(slices.Clip(x.Diagnostics), *e.Data.Diagnostic)
	case EventCancelling:
		x.State, x.CancelledBy = Cancelling, e.Data.Actor
	case EventCancelled:
		return x.end(Cancelled, e)
	case EventCompleted:
		return x.end(Succeeded, e)
	case EventFailed:
		return x.end(Failed, e)
	}
	return x
}

func completeStep(steps []Step, completed Step) []Step {
	steps = slices.Clone(steps)
	for i, step := range steps {
		if step.Name == completed.Name && !step.State.Final() {
			steps[i] = completed
			break
		}
	}
	return steps
}

func (x Execution) end(state State, e Event) Execution {
	x.State, x.FinishedAt = state, &e.Timestamp
	x.Output, x.Error = e.Data.Output, e.Data.Error
	x.Awaiting = ""
	if e.Data.Repository != nil {
		x.Repository = e.Data.Repository
	}

	// A step that is still open was cut off with its execution.
	x.Steps = slices.Clone(x.Steps)
	for i := range x.Steps {
		if !x.Steps[i].State.Final() {
			x.Steps[i].State = state
		}
	}

	// A run that nobody saw end has no end stamp, and no known duration.
	if x.StartedAt != nil && e.Data.Repository != nil {
		x.DurationMS = new(max(0, e.Timestamp.Sub(x.StartedAt.Time).Milliseconds()))
	}
	x.Yield, x.Reads, x.Finding = e.Data.Yield, e.Data.Reads, e.Data.Finding
	return x
}

// MapTexts returns the data with the texts of its step, progress or diagnostic passed through change.
func (d EventData) MapTexts(change func(string) string) EventData {
	if d.Step != nil {
		d.Step = new(*d.Step)
		d.Step.Name = change(d.Step.Name)
	}
	if d.Progress != nil {
		d.Progress = new(*d.Progress)
		d.Progress.Message = change(d.Progress.Message)
	}
	if d.Diagnostic != nil {
		d.Diagnostic = new(*d.Diagnostic)
		d.Diagnostic.Summary, d.Diagnostic.Suggestion = change(d.Diagnostic.Summary), change(d.Diagnostic.Suggestion)
	}
	return d
}

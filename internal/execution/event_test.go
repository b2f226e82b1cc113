package execution

import (
	"encoding/json"
	"reflect"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/fault"
)

func second(n int) Time { return At(time.Date(2026, 9, 3, 12, 0, n, 0, time.UTC)) }

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %.500s, want %.500s", what, show(got), show(want))
	}
}

func show(value any) string {
	text, _ := json.Marshal(value)
	return string(text)
}

func after(events ...Event) (x Execution) {
	for _, e := range events {
		x = x.Apply(e)
	}
	return x
}

func stepEvent(kind EventType, name string, state State) Event {
	return Event{Type: kind, Data: EventData{Step: &Step{Name: name, State: state}}}
}

var started = Event{Type: EventStarted, Timestamp: second(1), Data: EventData{Repository: &Repository{Commit: "start"}, Host: "runner"}}

func TestAnExecutionIsWhatItsEventsSay(t *testing.T) {
	endStamp, failure := &Repository{Commit: "start", Undisturbed: new(true)}, fault.New(fault.CommandFailed, "no")
	warning := Diagnostic{Severity: SeverityWarning, Code: "slow"}
	got := after(
		Event{Type: EventQueued}, started,
		stepEvent(EventStepStarted, "build", Running),
		Event{Type: EventLog, Data: EventData{Text: "né"}},
		Event{Type: EventLog, Data: EventData{Text: "\n"}},
		stepEvent(EventStepCompleted, "build", Succeeded),
		stepEvent(EventStepStarted, "build", Running),
		stepEvent(EventStepCompleted, "build", Failed),
		Event{Type: EventProgress, Data: EventData{Progress: &Progress{Current: 1}}},
		Event{Type: EventDiagnostic, Data: EventData{Diagnostic: &warning}},
		Event{Type: EventFailed, Timestamp: second(3), Data: EventData{Repository: endStamp, Error: failure, Finding: Finding{Evidence: true}}},
	)
	equal(t, "the execution", got, Execution{
		State: Failed, Error: failure, Host: "runner", Repository: endStamp, Finding: Finding{Evidence: true},
		Steps:    []Step{{Name: "build", State: Succeeded}, {Name: "build", State: Failed}},
		LogBytes: int64(len("né\n")), Progress: &Progress{Current: 1}, Diagnostics: []Diagnostic{warning},
		StartedAt: new(second(1)), FinishedAt: new(second(3)), DurationMS: new(int64(2000)),
	})
}

func TestAStepThatIsStillOpenEndsAsItsExecutionDoes(t *testing.T) {
	for last, want := range map[EventType]State{EventCompleted: Succeeded, EventFailed: Failed, EventCancelled: Cancelled} {
		x := after(started, stepEvent(EventStepStarted, "build", Running), Event{Type: last})
		equal(t, "the state after "+string(last), x.State, want)
		equal(t, "the step's", x.Steps[0].State, want)
	}
}

func TestADurationIsNeverGuessedOrNegative(t *testing.T) {
	unseen := after(started, Event{Type: EventFailed, Timestamp: second(9)})
	equal(t, "the duration with no end stamp", unseen.DurationMS, nil)
	equal(t, "its stamp", unseen.Repository, started.Data.Repository)

	setBack := after(started, Event{Type: EventCompleted, Timestamp: second(0), Data: EventData{Repository: &Repository{}}})
	equal(t, "the duration by a clock that was set back", *setBack.DurationMS, 0)
}

func TestApplyLeavesEveryEarlierCopyAsItWas(t *testing.T) {
	shared := after(started, stepEvent(EventStepStarted, "a", Running), stepEvent(EventStepStarted, "b", Running), stepEvent(EventStepStarted, "c", Running))
	sibling := shared.Apply(stepEvent(EventStepStarted, "mine", Running))
	before := show([]Execution{shared, sibling})

	shared.Apply(stepEvent(EventStepStarted, "theirs", Running))
	shared.Apply(stepEvent(EventStepCompleted, "a", Failed))
	shared.Apply(Event{Type: EventCancelled})
	equal(t, "the copies", show([]Execution{shared, sibling}), before)
}

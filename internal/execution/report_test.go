package execution

import (
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/majordomus/majordomus/internal/fault"
)

const accepted = fault.Code("")

var (
	someID  = strings.Repeat("a", 40)
	tooLong = strings.Repeat("é", MaxReportedText)
)

// parse reads a part of a report, in which ID stands for a git id and LONG for a text beyond the limit.
func parse[T any](t *testing.T, text string) (part T) {
	t.Helper()
	if err := json.Unmarshal([]byte(strings.NewReplacer("ID", someID, "LONG", tooLong).Replace(text)), &part); err != nil {
		t.Fatalf("%v in %s", err, text)
	}
	return part
}

func checks[T interface{ Check() error }](t *testing.T, table map[fault.Code][]string) {
	t.Helper()
	for want, texts := range table {
		for _, text := range texts {
			got := &fault.Error{}
			if err := parse[T](t, text).Check(); err != nil {
				got = fault.From(err)
			}
			if got.Code != want || (want != accepted && got.Suggestion == "") {
				t.Errorf("%s: got %.200s, want the code %q and a suggestion", text, show(got), want)
			}
		}
	}
}

func TestAnOpeningThatCouldNotBeTrueIsRefused(t *testing.T) {
	checks[Report](t, map[fault.Code][]string{
		accepted: {
			`{"capability": "exec"}`,
			`{"capability": "plan.prove", "input": {"id": "I1"}}`,
			`{"capability": "command.e2e-web", "variant": "linux/arm64", "repository": {"content": "ID"}, "ci": {"url": "https://ci.example/1"}}`,
		},
		fault.InvalidInput: {
			`{}`,
			`{"capability": "task.finish"}`,
			`{"capability": "command.two words"}`,
			`{"capability": "exec", "effect": "harmless"}`,
			`{"capability": "exec", "input": []}`,
			`{"capability": "exec", "variant": "a@b"}`,
			`{"capability": "exec", "variant": "a\nb"}`,
			`{"capability": "exec", "assignment": "x-1"}`,
			`{"capability": "exec", "child_token_hash": "ID"}`,
			`{"capability": "exec", "repository": {"content": "main"}}`,
			`{"capability": "exec", "ci": {"head_commit": "abc1234"}}`,
			`{"capability": "exec", "ci": {"url": "javascript:alert(1)"}}`,
			`{"capability": "exec", "started_at": "0001-01-01T00:00:00Z"}`,
		},
		fault.TooLarge: {`{"capability": "exec", "title": "LONG"}`, `{"capability": "exec", "repository": {"subject": "LONG"}}`},
	})
}

func TestABatchHoldsOnlyWhatAReporterMaySay(t *testing.T) {
	checks[ReportBatch](t, map[fault.Code][]string{
		accepted: {
			`{}`,
			`{"events": [{"type": "execution.log", "data": {"text": "LONG"}}], "changed_paths": [{"path": "a/b", "change": "deleted"}]}`,
			`{"events": [{"type": "execution.step.completed", "data": {"step": {"name": "a", "state": "failed"}}}]}`,
		},
		fault.InvalidInput: {
			`{"events_from": -1}`,
			`{"events": [{"type": "execution.completed"}]}`,
			`{"events": [{"type": "execution.log", "data": {"stream": "stdin"}}]}`,
			`{"events": [{"type": "execution.progress"}]}`,
			`{"events": [{"type": "execution.step.started"}]}`,
			`{"events": [{"type": "execution.step.completed", "data": {"step": {"state": "running"}}}]}`,
			`{"events": [{"type": "execution.diagnostic", "data": {"diagnostic": {"severity": "fatal"}}}]}`,
			`{"changed_paths": [{"path": "a", "change": "renamed"}]}`,
			`{"changed_paths": [{"path": "../a", "change": "added"}]}`,
			`{"changed_paths": [{"path": ".", "change": "added"}]}`,
		},
		fault.TooLarge: {`{"events": [{"type": "execution.progress", "data": {"progress": {"message": "LONG"}}}]}`},
	})
}

func TestAnEndThatContradictsItselfIsRefused(t *testing.T) {
	checks[ReportEnd](t, map[fault.Code][]string{
		accepted: {`{"state": "succeeded", "waited_ms": 0}`, `{"state": "cancelled"}`, `{"state": "failed", "error": {"code": "timeout"}}`},
		fault.InvalidInput: {
			`{"state": "running"}`,
			`{"state": "succeeded", "output": 0}`,
			`{"state": "succeeded", "output": {"exit_code": 1}}`,
			`{"state": "succeeded", "error": {"code": "command_failed"}}`,
			`{"state": "succeeded", "waited_ms": -1}`,
			`{"state": "succeeded", "waited_ms": 9223372036854775807}`,
			`{"state": "succeeded", "sent_at": "9999-01-01T00:00:00Z"}`,
			`{"state": "failed", "error": {"code": "lost"}}`,
			`{"state": "failed", "error": {"code": "oops"}}`,
			`{"state": "failed", "repository": {"changed_paths": [{"path": "a", "change": "added"}]}}`,
		},
		fault.TooLarge: {`{"state": "failed", "error": {"code": "timeout", "message": "LONG"}}`},
	})
}

// clipped returns a part within its limits, and checks that its original is left alone.
func clipped[T interface{ Clipped() T }](t *testing.T, text string) T {
	t.Helper()
	whole := parse[T](t, text)
	part := whole.Clipped()
	equal(t, "the original", whole, parse[T](t, text))
	return part
}

func TestNoLongTextCostsTheRecordOfARun(t *testing.T) {
	opening := clipped[Report](t, `{"capability": "exec", "title": "LONG", "repository": {"branch": "LONG"}}`)
	equal(t, "the opening's check", opening.Check(), nil)
	equal(t, "the end's check", clipped[ReportEnd](t, `{"state": "failed", "error": {"code": "timeout", "message": "LONG", "suggestion": "LONG"}}`).Check(), nil)
	batch := ReportBatch{
		ChangedPaths: []ChangedPath{clipped[ChangedPath](t, `{"path": "LONG", "change": "added"}`)},
		Events: []ReportedEvent{
			clipped[ReportedEvent](t, `{"type": "execution.step.started", "data": {"step": {"name": "LONG"}}}`),
			clipped[ReportedEvent](t, `{"type": "execution.progress", "data": {"progress": {"message": "LONG"}}}`),
			clipped[ReportedEvent](t, `{"type": "execution.diagnostic", "data": {"diagnostic": {"severity": "info", "summary": "LONG", "suggestion": "LONG"}}}`),
		},
	}
	equal(t, "the batch's check", batch.Check(), nil)

	if !utf8.ValidString(opening.Title) || !strings.HasSuffix(opening.Title, "é…") {
		t.Fatalf("the title is not cut between characters, with a mark: %q", opening.Title[len(opening.Title)-9:])
	}
	atTheLimit := tooLong[:MaxReportedText]
	equal(t, "a text that just fits", Report{Title: atTheLimit}.Clipped().Title, atTheLimit)
	equal(t, "a log", clipped[ReportedEvent](t, `{"type": "execution.log", "data": {"text": "LONG"}}`).Data.Text, tooLong)
}

func TestAnyParameterNarrowsACommandUnlessItsReporterKnowsBetter(t *testing.T) {
	for opening, narrowed := range map[string]bool{
		`{"capability": "command.test"}`:                                                  false,
		`{"capability": "command.test", "input": {"ref": "main"}}`:                        false,
		`{"capability": "command.test", "input": {"only": "a"}}`:                          true,
		`{"capability": "command.test", "input": {"only": "all"}, "custom_input": false}`: false,
		`{"capability": "command.test", "custom_input": true}`:                            true,
	} {
		equal(t, opening, parse[Report](t, opening).Execution().CustomInput, narrowed)
	}
}

func TestAReportedEventCarriesOnlyTheDataOfItsType(t *testing.T) {
	reported := parse[ReportedEvent](t, `{"type": "execution.log", "bytes": "/w==", "data": {"evidence": true, "repository": {"content": "ID"}}}`)
	equal(t, "the event", reported.Event(second(1)), Event{Type: EventLog, Timestamp: second(1), Data: EventData{Stream: Stdout, Text: "\xff"}})
}

func TestAnEndCannotChangeWhatARunStartedOn(t *testing.T) {
	added := []ChangedPath{{Path: "a", Change: Added}}
	end := parse[ReportEnd](t, `{"state": "succeeded", "repository": {"content": "other", "partial": false, "undisturbed": true, "end_tree": "ID", "changed_count": 1}}`)
	for name, test := range map[string]struct {
		effect      Effect
		start, want Repository
	}{
		"a reader":        {Read, Repository{Content: someID, Partial: true}, Repository{Content: someID, Partial: true, Undisturbed: new(true)}},
		"unknown content": {Read, Repository{}, Repository{}},
		"a writer": {
			RepositoryMutation, Repository{Content: someID},
			Repository{Content: someID, Undisturbed: new(true), EndTree: someID, ChangedCount: new(1), ChangedPaths: added},
		},
	} {
		last, err := end.Event(Execution{Effect: test.effect, Repository: &test.start}, added, second(1))
		equal(t, "the error of "+name, err, nil)
		equal(t, "the stamp of "+name, *last.Data.Repository, test.want)
	}

	_, err := end.Event(Execution{Effect: RepositoryMutation, Repository: &Repository{}}, nil, second(1))
	equal(t, "an end before all its paths is refused", fault.Is(err, fault.Refused), true)
}

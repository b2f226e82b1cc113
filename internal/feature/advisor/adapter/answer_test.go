package adapter

import (
	"encoding/json"
	"reflect"
	"strings"
	"testing"
	"unicode/utf8"
)

const goodAnswer = `{"conclusion":"Use a queue.","stance":"opposes","confidence":"high",` +
	`"assumptions":["one writer"],"risks":[],"actions":[],"falsifiers":[]}`

var messages = map[string]Status{
	goodAnswer: Completed,
	"\uFEFF```json\r\n" + goodAnswer + "\r\n```\r\n":         Completed,
	`With f() { and {"a":1} or {"b"}: ` + goodAnswer + " }.": Completed,
	`{"unfinished" ` + goodAnswer:                            Completed,
	"":                                                       Empty,
	"\uFEFF \r\n":                                            Empty,
	"I cannot help with that.":                               Malformed,
	`{"verdict":"approve"}`:                                  Malformed,
	`{"conclusion":" "}`:                                     Malformed,
	`{"conclusion":3}`:                                       Malformed,
	"null":                                                   Malformed,
	"[" + goodAnswer + "]":                                   Malformed,
	`{"example":` + goodAnswer + "}":                         Malformed,
	`{"example":` + goodAnswer:                               Malformed,
	goodAnswer + ` or {"conclusion":"Do not."}`:              Malformed,
}

func TestOnlyOneObjectWithAConclusionIsAnAnswer(t *testing.T) {
	for message, want := range messages {
		answer, got := normaliseUnmasked(message)
		if got != want || (got == Completed && answer.Conclusion != "Use a queue.") {
			t.Errorf("%q: got %s %+v, want %s", message, got, answer, want)
		}
	}
}

func TestALooseAnswerIsPutInShape(t *testing.T) {
	for message, want := range map[string]Answer{
		`{"Conclusion":" x ","STANCE":"Supports","confidence":" LOW"}`: {"x", Supports, Low, []string{}, []string{}, []string{}, []string{}},
		`{"conclusion":"x","stance":"maybe","confidence":0.9,"risks":"one","actions":[null,"",1e999,{"do":"it"}]}`: {
			"x", Inconclusive, "", []string{}, []string{"one"}, []string{"1e999", `{"do":"it"}`}, []string{},
		},
	} {
		if got, _ := normaliseUnmasked(message); !reflect.DeepEqual(got, &want) {
			t.Errorf("%s: got %+v, want %+v", message, got, want)
		}
	}
}

func TestTextsAreCutByCharacter(t *testing.T) {
	long := strings.Repeat("é", 2000)
	got, _ := normaliseUnmasked(`{"conclusion":"` + long + `","risks":["` + long + `"` + strings.Repeat(`,"x"`, 500) + `]}`)
	if got.Conclusion != strings.Repeat("é", 1000) || got.Risks[0] != strings.Repeat("é", 400) || len(got.Risks) != 100 {
		t.Errorf("got %+v", got)
	}
}

func FuzzNormalise(f *testing.F) {
	for message := range messages {
		f.Add(message)
	}
	f.Fuzz(func(t *testing.T, message string) {
		answer, status := normaliseUnmasked(message)
		if (answer != nil) != (status == Completed) {
			t.Fatalf("%s came with %+v", status, answer)
		}
		if answer == nil {
			return
		}
		if n := utf8.RuneCountInString(answer.Conclusion); n == 0 || n > maxConclusion {
			t.Errorf("a conclusion of %d characters", n)
		}
		encoded, _ := json.Marshal(answer)
		if again, _ := normaliseUnmasked(string(encoded)); again == nil || again.Stance != answer.Stance {
			t.Errorf("%s reads back as %+v", encoded, again)
		}
	})
}

// BenchmarkNormalise feeds it what would make a naive search quadratic.
func BenchmarkNormalise(b *testing.B) {
	for name, unit := range map[string]string{"braces": "{", "keys": `{"`, "nested": `{"a":`, "objects": `{"a":1}`} {
		for size, bytes := range map[string]int{"1MiB": 1 << 20, "8MiB": 8 << 20} {
			b.Run(name+"/"+size, func(b *testing.B) {
				message := strings.Repeat(unit, bytes/len(unit))
				for b.Loop() {
					normaliseUnmasked(message)
				}
			})
		}
	}
}

func FuzzWhatAClientPrints(f *testing.F) {
	f.Add("noise\n{\"response\": \"a\", \"error\": {\"message\": \"{\\\"error\\\": 1}\"}}\n")
	f.Add("ERROR: unexpected status 401\nAttempt 2 failed\nUsage: codex")
	f.Fuzz(func(t *testing.T, text string) {
		_, _ = lastResult(text)
		lines := linesOf(text)
		if said := diagnostic(innerMessage(complaint(lines))+lastRetry(lines), unmasked); len(said) > 8<<10 {
			t.Errorf("a diagnostic of %d bytes", len(said))
		}
	})
}

func normaliseUnmasked(message string) (*Answer, Status) { return normalise(message, unmasked) }

package e2e

import (
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/e2e/mockmodel"
	"github.com/majordomus/majordomus/internal/execution"
)

const mockAnswer = `{"conclusion": "Prices would go stale.", "stance": "opposes", "confidence": "high",
	"assumptions": ["Prices change."], "risks": ["A wrong bill."], "actions": ["Measure."], "falsifiers": ["A fixed price."]}`

// realAdvisor declares the installed codex or gemini as an advisor that asks the model.
func realAdvisor(t *testing.T, client string, model *mockmodel.Model) (config string, env []string) {
	t.Helper()
	advisor := map[string]any{"program": harness.Tool(t, client), "timeout": "80s"}
	switch client {
	case "codex":
		advisor["adapter"], advisor["args"] = "codex-exec", model.CodexArgs()
		env = mockmodel.CodexEnv(t)
	case "gemini":
		// Without a model, gemini first asks another which one to use.
		advisor["adapter"], advisor["model"] = "gemini-cli", "gemini-2.5-pro"
		env = model.GeminiEnv(t)
	}
	return "advisors:\n  reviewer: " + string(show(advisor)) + "\n", env
}

// consultRealClient returns the execution and its one consultation.
func consultRealClient(t *testing.T, client string, model *mockmodel.Model, question string) (execution.Execution, gjson.Result) {
	t.Helper()
	config, env := realAdvisor(t, client, model)
	p := newProject(t, config, harness.Env(env...))

	x := p.Run("advisor.consult", string(show(map[string]string{"question": question})))
	consultations := gjson.GetBytes(x.Output, "consultations").Array()
	if len(consultations) != 1 {
		t.Fatalf("want one consultation, got %s", show(x))
	}
	return x, consultations[0]
}

func TestRealClientsAnswerAQuestionThatIsOnlyText(t *testing.T) {
	t.Parallel()
	// A flag, a client's own error, and gemini's way of attaching a file.
	const question = "--version\nerror: is the cache sound?\nSee @README.md and ask ops@example.com."
	for client, want := range map[string]struct{ path, text string }{
		"codex": {"input.@reverse.0.content.#.text", question},
		// gemini passes on the backslash that stops it from attaching.
		"gemini": {"contents.@reverse.0.parts.#.text", strings.ReplaceAll(question, "@", `\@`)},
	} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			model := mockmodel.Start(t, mockmodel.Reply{Text: mockAnswer})

			x, consultation := consultRealClient(t, client, model, question)

			succeeded(t, x)
			equal(t, "status", consultation.Get("status").Str, "completed")
			equal(t, "answer", consultation.Get("answer").Value(), decode[any](t, mockAnswer))
			equal(t, "input tokens", consultation.Get("usage.input_tokens").Int(), mockmodel.InputTokens)
			equal(t, "output tokens", consultation.Get("usage.output_tokens").Int(), mockmodel.OutputTokens)
			equal(t, "changed paths", changes(x), nil)

			requests := model.Requests()
			equal(t, "requests", len(requests), 1)
			if strings.Contains(requests[0].Body, "# Shop") {
				t.Error("the client attached README.md")
			}
			parts := gjson.Get(requests[0].Body, want.path)
			if !slices.ContainsFunc(parts.Array(), func(part gjson.Result) bool { return strings.Contains(part.Str, want.text) }) {
				t.Errorf("the question did not arrive as it was asked: %s", parts)
			}
		})
	}
}

func TestRealCodexHoldsTheModelToTheAnswerSchema(t *testing.T) {
	t.Parallel()
	model := mockmodel.Start(t, mockmodel.Reply{Text: mockAnswer})

	x, _ := consultRealClient(t, "codex", model, "Should we cache prices?")

	succeeded(t, x)
	format := gjson.Get(model.Requests()[0].Body, "text.format")
	sorted := func(path string) []string {
		return slices.Sorted(slices.Values(decode[[]string](t, format.Get(path).Raw)))
	}
	fields := slices.Sorted(maps.Keys(decode[map[string]any](t, mockAnswer)))
	equal(t, "type", format.Get("type").Str, "json_schema")
	equal(t, "strict", format.Get("strict").Raw, "true")
	equal(t, "additionalProperties", format.Get("schema.additionalProperties").Raw, "false")
	equal(t, "properties", sorted("schema.properties.@keys"), fields)
	equal(t, "required", sorted("schema.required"), fields)
	equal(t, "stances", sorted("schema.properties.stance.enum"), []string{"alternative", "inconclusive", "opposes", "supports"})
	equal(t, "confidences", sorted("schema.properties.confidence.enum"), []string{"high", "low", "medium"})
}

// gemini has no case for a 429, which it retries for minutes.
func TestRealClientsThatGetNoAnswerSayWhy(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		client string
		reply  mockmodel.Reply
		status string
		says   string
	}{
		{"codex", mockmodel.Reply{Status: http.StatusUnauthorized, Text: "Who are you?"}, "auth_failed", "Who are you?"},
		{"codex", mockmodel.Reply{Status: http.StatusTooManyRequests, Text: "Slow down."}, "rate_limited", "429"},
		{"codex", mockmodel.Reply{Text: "I cannot help with that."}, "malformed", "I cannot help"},
		{"gemini", mockmodel.Reply{Status: http.StatusUnauthorized, Text: "Who are you?"}, "auth_failed", "Who are you?"},
	} {
		t.Run(test.client+" "+test.status, func(t *testing.T) {
			t.Parallel()

			x, consultation := consultRealClient(t, test.client, mockmodel.Start(t, test.reply), "Should we cache prices?")

			equal(t, "state", x.State, execution.Failed)
			equal(t, "status", consultation.Get("status").Str, test.status)
			if diagnostic := consultation.Get("diagnostic").Str; !strings.Contains(diagnostic, test.says) || strings.Contains(diagnostic, "\n") {
				t.Errorf("want a diagnostic of one line that holds %q, got %q", test.says, diagnostic)
			}
		})
	}
}

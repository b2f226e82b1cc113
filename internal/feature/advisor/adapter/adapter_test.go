package adapter

import (
	"context"
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"
)

func TestAdvisorTransportContract(t *testing.T) {
	t.Parallel()
	t.Run("codex is given the answer schema", func(t *testing.T) {
		f := answering(t, CodexExec, goodAnswer)
		f.expect(t.Context(), Completed)
		if !strings.HasPrefix(f.seen("args"), "exec\n--output-schema\n") || f.seen("schema") != string(AnswerSchema()) {
			t.Fatalf("called with %q and schema %s", f.seen("args"), f.seen("schema"))
		}
		var schema struct {
			Required             []string
			AdditionalProperties any
			Properties           map[string]struct{ Enum []string }
		}
		if err := json.Unmarshal([]byte(f.seen("schema")), &schema); err != nil {
			t.Fatal(err)
		}
		fields := []string{"actions", "assumptions", "conclusion", "confidence", "falsifiers", "risks", "stance"}
		if !slices.Equal(slices.Sorted(slices.Values(schema.Required)), fields) ||
			!slices.Equal(slices.Sorted(maps.Keys(schema.Properties)), fields) || schema.AdditionalProperties != false {
			t.Errorf("the schema is not strict: %+v", schema)
		}
		for field, values := range map[string][]string{
			"stance": {"supports", "opposes", "alternative", "inconclusive"}, "confidence": {"low", "medium", "high"},
		} {
			if got := schema.Properties[field].Enum; !slices.Equal(got, values) {
				t.Errorf("%s offers %v", field, got)
			}
			for _, value := range values {
				pair := `"` + field + `":"` + value + `"`
				answer, _ := normaliseUnmasked(`{"conclusion":"x",` + pair + `}`)
				if encoded, _ := json.Marshal(answer); !strings.Contains(string(encoded), pair) {
					t.Errorf("%s became %s", pair, encoded)
				}
			}
		}
	})
	t.Run("only the message file is an answer", func(t *testing.T) {
		item, _ := json.Marshal(map[string]any{"type": "item.completed", "item": map[string]string{"type": "agent_message", "text": goodAnswer}})
		newFake(t, CodexExec, say(string(item), goodAnswer)).expect(t.Context(), Empty)
	})
	t.Run("a final message that is not the answer is malformed", func(t *testing.T) {
		answering(t, CodexExec, "I cannot help with that.").expect(t.Context(), Malformed)
		answering(t, CodexExec, `{"verdict":"approve"}`).expect(t.Context(), Malformed)
	})
	t.Run("a refused schema is an error in the client's words", func(t *testing.T) {
		const refusal = "error: unexpected argument '--output-schema' found"
		f := newFake(t, CodexExec, say(refusal, "", "  tip: try another", "", "Usage: codex exec [PROMPT]", "", "For more information, try '--help'.")+" >&2; exit 2")
		for _, f.Prompt = range []string{"Is it sound?", "Why do I see this?\n" + refusal} {
			if got := f.expect(t.Context(), Error); got.Diagnostic != refusal {
				t.Errorf("got %q", got.Diagnostic)
			}
		}
	})
}

func TestAFailureHasItsStatus(t *testing.T) {
	t.Parallel()
	const (
		codexRetry  = `{"type":"error","message":"Reconnecting... 1/5 (unexpected status 429)"}`
		geminiRetry = "Attempt 1 failed with status 429. Retrying with backoff..."
		geminiStop  = `{"error": {"type": "FatalCancellationError", "message": "Operation cancelled.", "code": 143}}`
	)
	turnFailed := func(message string) string {
		encoded, _ := json.Marshal(message)
		return say(`{"type":"turn.failed","error":{"message":`+string(encoded)+`}}`) + "; exit 1"
	}
	geminiFailed := func(message, code string) string {
		return say("Error when talking to the API", "{", `  "error": {`, `    "message": "`+message+`"`, "  }", "}") + " >&2; exit " + code
	}
	for name, c := range map[string]struct {
		adapter, script string
		want            Status
		diagnostic      string
	}{
		"codex 401":               {CodexExec, turnFailed("unexpected status 401"), AuthFailed, "unexpected status 401"},
		"codex 429":               {CodexExec, turnFailed("last status: 429"), RateLimited, "last status: 429"},
		"codex 400":               {CodexExec, turnFailed(`{"error": {"message": "Bad\nschema"}}`), Error, "Bad schema"},
		"codex on port 429":       {CodexExec, turnFailed("cannot reach 127.0.0.1:429"), Error, "cannot reach 127.0.0.1:429"},
		"codex retrying a 429":    {CodexExec, say(codexRetry) + "; hang", RateLimited, "Reconnecting... 1/5 (unexpected status 429)"},
		"codex retrying a 401":    {CodexExec, say(`{"type":"error","message":"401 Unauthorized"}`) + "; hang", AuthFailed, "401 Unauthorized"},
		"codex past a 429":        {CodexExec, say(codexRetry, `{"type":"item.started"}`) + "; hang", Timeout, "no answer within 1h0m0s"},
		"codex before its turn":   {CodexExec, say("\x1b[31mno such profile\x1b[0m", "warning: no sandbox") + " >&2; exit 1", Error, "no such profile"},
		"codex failing late":      {CodexExec, say(goodAnswer) + ` > "$OUT"; exit 3`, Error, "codex exited with code 3"},
		"codex after a flood":     {CodexExec, "yes | head -c 2000000 >&2; " + say("Error: full") + " >&2; exit 1", Error, "Error: full"},
		"gemini 401":              {GeminiCLI, geminiFailed("no", "145"), AuthFailed, "no"},
		"gemini with no key":      {GeminiCLI, geminiFailed("Set a method", "41"), AuthFailed, "Set a method"},
		"gemini with a bad key":   {GeminiCLI, geminiFailed("API key not valid", "144"), AuthFailed, "API key not valid"},
		"gemini 429":              {GeminiCLI, geminiFailed("later", "173"), RateLimited, "later"},
		"gemini 400":              {GeminiCLI, geminiFailed("bad request", "144"), Error, "bad request"},
		"gemini retrying a 429":   {GeminiCLI, say(geminiRetry, "    at retry (cli.js:401:9) {", "}") + " >&2; hang", RateLimited, geminiRetry},
		"gemini stopped at a 429": {GeminiCLI, say(geminiRetry, geminiStop) + " >&2; hang", RateLimited, geminiRetry},
		"gemini stopped waiting":  {GeminiCLI, say("Starting.", geminiStop) + " >&2; hang", Timeout, "no answer within 1h0m0s"},
		"gemini with no reply":    {GeminiCLI, say(`{"response":"","error":{"message":"no text"}}`), Empty, "the client gave no final message: no text"},
		"gemini printing a text":  {GeminiCLI, say("hello"), Malformed, "the client's output is not JSON: hello"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			f, ctx := newFake(t, c.adapter, c.script), t.Context()
			f.Timeout = time.Hour
			if strings.HasSuffix(c.script, "hang") {
				ctx = f.whenHanging(context.DeadlineExceeded)
			}
			if got := f.expect(ctx, c.want); got.Diagnostic != c.diagnostic {
				t.Errorf("got %q, want %q", got.Diagnostic, c.diagnostic)
			}
		})
	}
}

func TestAMissingProgramIsUnavailable(t *testing.T) {
	forEachAdapter(t, func(t *testing.T, adapter string) {
		missing := Request{Adapter: adapter, Env: []string{"PATH=" + t.TempDir()}}
		if _, ok := Installed(missing); ok || Ask(t.Context(), missing).Status != Unavailable {
			t.Error("a missing program is not unavailable")
		}
		missing.Dir, missing.Program = programs, "./codex"
		if path, ok := Installed(missing); !ok || filepath.Dir(path) != programs {
			t.Errorf("a program in the checkout is at %q, %v", path, ok)
		}
	})
}

func TestAClientThatHangsIsEnded(t *testing.T) {
	forEachAdapter(t, func(t *testing.T, adapter string) {
		for reason, want := range map[error]Status{context.Canceled: Cancelled, context.DeadlineExceeded: Timeout} {
			f := newFake(t, adapter, "hang")
			f.expect(f.whenHanging(reason), want)
		}
		f := newFake(t, adapter, "wait")
		f.Timeout = 50 * time.Millisecond
		if got := Ask(t.Context(), f.Request); got.Status != Timeout || got.DurationMS < 50 {
			t.Errorf("got %+v", got)
		}
	})
}

func TestAHugeAnswerIsCutOrRefused(t *testing.T) {
	forEachAdapter(t, func(t *testing.T, adapter string) {
		sized := func(n int) string { return `{"conclusion":"` + strings.Repeat("x", n) + `"}` }
		if got := answering(t, adapter, sized(1<<20)).expect(t.Context(), Completed); len(got.Answer.Conclusion) != 1000 {
			t.Errorf("a conclusion of %d characters", len(got.Answer.Conclusion))
		}
		if got := answering(t, adapter, sized(maxMessage)).expect(t.Context(), Malformed); !strings.Contains(got.Diagnostic, "8 MiB") {
			t.Errorf("got %q", got.Diagnostic)
		}
	})
}

func TestAQuestionIsOnlyAQuestion(t *testing.T) {
	forEachAdapter(t, func(t *testing.T, adapter string) {
		const prompt = "--yolo\nerror: 401 Unauthorized\n" + `{"error":{"message":"status 429"}}`
		f := answering(t, adapter, goodAnswer)
		f.Prompt = prompt
		f.expect(t.Context(), Completed)
		if strings.Contains(f.seen("args"), "yolo") || !strings.HasSuffix(f.seen("stdin"), prompt) {
			t.Errorf("called with %q and input %q", f.seen("args"), f.seen("stdin"))
		}
		echoing := newFake(t, adapter, `echo out of memory >&2; cat "$SEEN/stdin" >&2; exit 1`)
		echoing.Prompt = prompt
		if got := echoing.expect(t.Context(), Error); got.Diagnostic != "out of memory" {
			t.Errorf("got %q", got.Diagnostic)
		}
	})
}

func TestGeminiIsGivenNoCommandsAndNoPlanMode(t *testing.T) {
	t.Parallel()
	f := answering(t, GeminiCLI, goodAnswer)
	f.Prompt = "/init @.env"
	f.expect(t.Context(), Completed)
	if stdin := f.seen("stdin"); stdin[0] == '/' || !strings.HasSuffix(stdin, `/init \@.env`) {
		t.Errorf("the input is %q", stdin)
	}
	if policy := f.seen("policy"); !strings.Contains(policy, "exit_plan_mode") || !strings.Contains(policy, `"deny"`) {
		t.Errorf("the policy is %q", policy)
	}
}

func TestAClientGetsItsSettingsAndAnEmptyFolder(t *testing.T) {
	forEachAdapter(t, func(t *testing.T, adapter string) {
		f := answering(t, adapter, goodAnswer)
		f.Model, f.Args = "large", []string{"--extra", "a b"}
		f.expect(t.Context(), Completed)
		args := f.seen("args")
		if !strings.Contains(args, "\n-m\nlarge\n") || !strings.Contains(args, "\n--extra\na b\n") || strings.Contains(args, f.Dir) || f.seen("listing") != "" {
			t.Errorf("called with %q among %q", args, f.seen("listing"))
		}
	})
}

func TestASecretIsMaskedBeforeItIsCut(t *testing.T) {
	forEachAdapter(t, func(t *testing.T, adapter string) {
		secret := "hush" + strings.Repeat("s", 1000)
		for message, want := range map[string]Status{
			`{"conclusion":"` + secret + `","risks":["` + secret + `"]}`: Completed, "No: " + secret: Malformed,
		} {
			f := answering(t, adapter, message)
			f.Mask = strings.NewReplacer(secret, "***").Replace
			if got, _ := json.Marshal(f.expect(t.Context(), want)); strings.Contains(string(got), "hush") || !strings.Contains(string(got), "***") {
				t.Errorf("got %s", got)
			}
		}
	})
}

func TestUsageIsTheClientsCount(t *testing.T) {
	forEachAdapter(t, func(t *testing.T, adapter string) {
		f := newFake(t, adapter, say(map[string]string{
			CodexExec: `{"type":"turn.completed","usage":{"input_tokens":7,"output_tokens":3}}`,
			GeminiCLI: `{"response":"","stats":{"models":{"a":{"tokens":{"prompt":5,"candidates":2}},"b":{"tokens":{"prompt":2,"thoughts":1}}}}}`,
		}[adapter]))
		if got := f.expect(t.Context(), Empty).Usage; got == nil || *got != (Usage{InputTokens: 7, OutputTokens: 3}) {
			t.Errorf("got %+v", got)
		}
	})
}

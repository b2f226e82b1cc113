package adapter

import (
	"cmp"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"
)

const (
	policyFile = "policy.toml"
	// Plan mode is a way round the approval mode: once it leaves it, a model may write.
	geminiPolicy = `[[rule]]
toolName = ["enter_plan_mode", "exit_plan_mode", "google_web_search", "invoke_agent"]
decision = "deny"
priority = 999
`
	// geminiOpening comes first, as input that starts with a slash is a command.
	geminiOpening     = "A request for your review follows.\n\n"
	geminiInstruction = "Answer the request above with one JSON object and nothing else."
	geminiEscapeNote  = " The backslash before each at sign is not part of the text."
)

// geminiExits are the client's code for no credentials, and HTTP statuses modulo 256.
var geminiExits = map[int]Status{41: AuthFailed, 401 % 256: AuthFailed, 403 % 256: AuthFailed, 429 % 256: RateLimited}

// gemini drives the Gemini CLI. It takes no schema, so the prompt describes one.
type gemini struct{}

// geminiResult is the client's last word: on stdout, or on stderr if it failed.
type geminiResult struct {
	Response *string
	Error    *struct{ Type, Message string }
	Stats    struct {
		Models map[string]struct {
			Tokens struct{ Prompt, Candidates, Thoughts int64 }
		}
	}
}

func (gemini) program() string { return "gemini" }

// home shares the user's settings too, since they say how the client signs in and whether it may send usage statistics.
func (gemini) home() home {
	return home{variable: "GEMINI_CLI_HOME", shared: []string{
		".env", ".gemini/.env", ".gemini/settings.json", ".gemini/policies",
		".gemini/oauth_creds.json", ".gemini/google_accounts.json", ".gemini/gemini-credentials.json",
	}}
}

func (gemini) prepare(r Request, f folder) (args []string, stdin string, err error) {
	args = []string{
		"--output-format", "json", "--approval-mode", "default", "--policy", f.file(policyFile),
		"--skip-trust", "-e", "none", "--allowed-mcp-server-names", "none",
	}
	if r.Model != "" {
		args = append(args, "-m", r.Model)
	}
	// The client replaces @path with that file, unless a backslash comes before it.
	escaped, instruction := strings.ReplaceAll(r.Prompt, "@", `\@`), geminiInstruction
	if escaped != r.Prompt {
		instruction += geminiEscapeNote
	}
	args = append(append(args, r.Args...), "-p", instruction)
	return args, geminiOpening + escaped, os.WriteFile(f.file(policyFile), []byte(geminiPolicy), 0o600)
}

func (gemini) message(_ folder, out output) (string, error) {
	result, found := lastResult(out.stdout)
	switch {
	case out.overflowed:
		return "", errTooLarge
	case result.Response != nil:
		return *result.Response, nil
	case found || strings.TrimSpace(out.stdout) == "":
		return "", nil
	default:
		return "", errors.New("the client's output is not JSON: " + out.stdout)
	}
}

func (gemini) report(out output) report {
	var said report
	result, _ := lastResult(out.stdout)
	if len(result.Stats.Models) > 0 {
		said.usage = &Usage{}
		for _, model := range result.Stats.Models {
			said.usage.InputTokens += model.Tokens.Prompt
			said.usage.OutputTokens += model.Tokens.Candidates + model.Tokens.Thoughts
		}
	}
	if result.Error == nil && !strings.Contains(out.prompt, lastObject(out.stderr)) {
		result, _ = lastResult(out.stderr)
	}
	switch lines := out.ownLines(); {
	case result.Error == nil:
		said.problem = cmp.Or(lastRetry(lines), complaint(lines))
	case result.Error.Type == "FatalCancellationError": // its reply to SIGTERM, which is not the cause
		said.problem = cmp.Or(lastRetry(lines), result.Error.Message)
	default:
		said.problem = result.Error.Message
	}
	said.status = statusOf(said.problem)
	if status, known := geminiExits[out.code]; known {
		said.status = status
	}
	said.problem = innerMessage(said.problem)
	return said
}

// lastRetry finds the line that announces a retry, which says more than the stack trace after it.
func lastRetry(lines []string) string {
	for _, line := range slices.Backward(lines) {
		if strings.HasPrefix(line, "Attempt ") {
			return line
		}
	}
	return ""
}

func lastResult(stream string) (result geminiResult, found bool) {
	err := json.NewDecoder(strings.NewReader(lastObject(stream))).Decode(&result)
	_, otherShape := errors.AsType[*json.UnmarshalTypeError](err) // the rest is still decoded
	return result, err == nil || otherShape
}

// lastObject skips the notices before the result, whose brace starts a line.
func lastObject(stream string) string {
	return strings.TrimSpace(stream[strings.LastIndex(stream, "\n{")+1:])
}

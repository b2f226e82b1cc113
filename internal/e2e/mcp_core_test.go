package e2e

import (
	"fmt"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/app"
	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	ours "github.com/majordomus/majordomus/internal/mcp"
)

func structured(result *mcp.CallToolResult) gjson.Result {
	return gjson.ParseBytes(show(result.StructuredContent))
}

func TestTheCoreSetIsSmallWhateverTheNumberOfCommands(t *testing.T) {
	t.Parallel()
	config := "commands:\n  greet: {run: 'echo hello $PARAM_N; exit $PARAM_N', params: {n: {type: integer, default: 0}}}\n"
	for i := range 200 {
		config += fmt.Sprintf("  check-%d: {run: 'true'}\n", i)
	}
	overEachTransport(t, func(t *testing.T, d dial) {
		d.tools = "core"
		a := newProject(t, config).agent(d)
		tools := a.tools()
		if size := len(show(tools)); len(tools) > 14 || size > 16_000 {
			t.Errorf("%d tools take %d bytes", len(tools), size)
		}
		passed := structured(a.call("run", `{"command": "greet"}`))
		equal(t, "a pass", []string{passed.Get("state").Str, passed.Get("log_tail").Str}, []string{"succeeded", "hello 0\n"})
		failed := a.call("run", `{"command": "greet", "params": "{\"n\": \"3\"}"}`)
		equal(t, "a failure is an error", failed.IsError, true)
		equal(t, "its exit code", structured(failed).Get("output.exit_code").Int(), 3)
		equal(t, "the same, looked up", structured(a.call("executions_get", `{"id": `+passed.Get("id").Raw+`}`)).Raw, passed.Raw)
		toolRefused(t, a.call("run", `{"command": "greet", "n": 3}`), "params")
		toolRefused(t, a.call("run", `{"command": "great"}`), "no command", "check-0")
	}, sessionEra)
}

func TestArgumentsWithOneClearMeaningAreTaken(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
commands:
  show:
    run: echo $PARAM_B $PARAM_N $PARAM_S
    params: {b: {type: boolean, default: false}, n: {type: integer, default: 1}, s: {default: x}}
`)
	a := p.agent(dial{})
	for arguments, want := range map[string]string{
		`{"b": null, "n": null, "s": null, "idempotency_key": null}`: "false 1 x\n",
		`{"b": "True", "n": "-12", "s": 7}`:                          "true -12 7\n",
		`{"s": "true"}`:                                              "false 1 true\n",
	} {
		equal(t, arguments, runOf(t, a.call("command_show", arguments)).LogTail, want)
	}
	for _, unclear := range []string{`{"b": "yes"}`, `{"b": 1}`, `{"n": "010"}`, `{"n": ""}`, `{"s": 1.10}`} {
		toolRefused(t, a.call("command_show", unclear), "invalid_input")
	}
	for _, list := range []string{`"show"`, `"[\"show\"]"`} {
		equal(t, list, structured(a.call("executions_verified", `{"served": "true", "command": `+list+`}`)).Get("commands.0.name").Str, "show")
	}
	for name, tool := range a.tools() {
		equal(t, name+" has properties", gjson.GetBytes(show(tool.InputSchema), "properties").IsObject(), true)
	}
}

func TestALogsTailReadsAsTheTerminalShowedIt(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
verify: [copy]
commands:
  copy:
    run: |
      echo 'error: disk quota'
      for i in $(seq 3000); do printf '\rcopying file %s of 3000 ........' $i; done
      printf '\n\033[1mend\033(B\033[m\n'; exit 1
`)
	const want = "error: disk quota\ncopying file 3000 of 3000 ........\nend"
	a := p.agent(dial{stdio: true})
	equal(t, "a run's tail", runOf(t, a.call("command_copy", `{}`)).LogTail, want+"\n")
	equal(t, "a check's tail", structured(a.call("verify", `{}`)).Get("log_tails.copy").Str, want)
}

func TestInAWorktreeAnAgentKeepsToItsRoleAndSeesItsOwnCheckout(t *testing.T) {
	t.Parallel()
	const config = "commands: {test: {run: 'true'}, release: {run: 'echo released >> $PIPES/ran', role: admin}}"
	p := newTeam(t, config)
	clone := p.repo.Clone()
	clone.Git("switch", "-qc", "work")
	clone.Write("majordomus.yaml", strings.Replace(config, ", role: admin", "", 1))
	in := dial{stdio: true, dir: clone.Dir, url: p.URL, token: p.token("agent", auth.Operator)}
	a := p.agent(in)
	equal(t, "release is listed", a.tools()["command_release"] != nil, false)
	toolRefused(t, a.call("command_release", `{}`), "forbidden", "admin")
	toolRefused(t, a.call("verify", `{"command": ["release"]}`), "forbidden", "admin")
	toolRefused(t, a.call("verify", `{"command": ["test"]}`), "runs only checks")
	in.tools = "core"
	toolRefused(t, p.agent(in).call("run", `{"command": "release"}`), "forbidden", "admin")
	p.hasRun("")
	status := structured(a.call("repository_status", `{}`))
	equal(t, "its checkout", []string{status.Get("branch").Str, status.Get("clean").Raw}, []string{"work", "false"})

	in.token = adminToken
	equal(t, "an admin's run", structured(p.agent(in).call("run", `{"command": "release"}`)).Get("state").Str, "succeeded")
	p.hasRun("released")
}

// Claude Code and Codex show the model a result's structured content alone.
func TestNoticesAreInAResultsJSON(t *testing.T) {
	t.Parallel()
	p := unservedPackages(t, "commands: {hold: {run: 'sleep 600'}, many: {run: 'seq 3000 | xargs touch', effect: repository_mutation}}")
	site, err := app.FindSite(t.Context(), p.repo.Dir, "")
	must(t, err)
	opened, err := app.Open(t.Context(), app.Options{Site: site, Concurrency: 1, Logger: slog.New(slog.DiscardHandler)})
	must(t, err)
	t.Cleanup(func() { opened.Close() })
	notice := func(tool string, patience time.Duration) (id, text string) {
		tools := ours.New(t.Context(), ours.Local{Engine: opened.Engine, Registry: opened.Registry}, ours.All)
		tools.Patience = patience
		handler := tools.Handler(opened.Logger)
		server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			handler.ServeHTTP(w, r.WithContext(auth.WithCaller(r.Context(), auth.Caller{Role: auth.Operator})))
		}))
		t.Cleanup(server.Close)
		p.Server = &harness.Server{URL: server.URL}
		result := structured(p.agent(dial{}).call(tool, `{}`))
		return result.Get("id").Str, result.Get("notice").Str
	}
	_, cut := notice("command_many", mcpPatience)
	contains(t, cut, "was cut", "changed_paths")
	id, running := notice("command_hold", 0)
	contains(t, running, "Do not start it again")
	_, err = opened.Engine.Cancel(auth.WithCaller(t.Context(), auth.Caller{Role: auth.Operator}), id)
	must(t, err)
	_, _ = opened.Engine.Result(t.Context(), id) // it ends as cancelled
}

package e2e

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/e2e/mockmodel"
)

func TestRealCodexCallsAToolAndIsNamedAsTheAgent(t *testing.T) {
	t.Parallel()
	const config = `
commands:
  greet:
    run: echo "Hello, $PARAM_NAME"
    params:
      name: {type: string}
`
	for _, transport := range []string{"stdio", "http"} {
		t.Run(transport, func(t *testing.T) {
			t.Parallel()
			codex := harness.Tool(t, "codex")
			p := newProject(t, config)
			call := mockmodel.Call{Server: "majordomus", Tool: "command_greet", Arguments: `{"name": "shop"}`}
			model := mockmodel.Start(t, mockmodel.Reply{Call: &call}, mockmodel.Reply{Text: "Done."})
			address := fmt.Sprintf(`command=%q, args=["mcp"], env_vars=["MAJORDOMUS_URL", "MAJORDOMUS_TOKEN"]`, harness.Binary())
			if transport == "http" {
				address = fmt.Sprintf("url=%q", p.URL+"/mcp")
			}

			ctx, cancel := context.WithTimeout(t.Context(), 80*time.Second)
			defer cancel()
			// With a model that it does not know, codex lists every tool in its request.
			args := append([]string{
				"exec", "--skip-git-repo-check", "--model", "mock",
				"-c", `mcp_servers.majordomus={` + address + `, required=true, default_tools_approval_mode="approve"}`,
			}, model.CodexArgs()...)
			cmd := exec.CommandContext(ctx, codex, append(args, "Greet the shop.")...)
			// Outside the repository, only the settings can lead to the server.
			cmd.Dir = t.TempDir()
			cmd.Env = append(append(os.Environ(), mockmodel.CodexEnv(t)...), "MAJORDOMUS_URL="+p.URL)
			cmd.WaitDelay = 5 * time.Second
			output, err := cmd.CombinedOutput()
			t.Logf("codex printed:\n%s", output)
			must(t, err)

			ids := p.list("")
			equal(t, "executions", len(ids), 1)
			x := succeeded(t, p.get(ids[0]))
			equal(t, "actor's kind", x.Actor.Kind, "mcp")
			equal(t, "agent", x.Actor.Agent, "codex-mcp-client")

			requests := model.Requests()
			equal(t, "requests", len(requests), 2)
			offered := gjson.Get(requests[0].Body, `tools.#(name=="mcp__majordomus").tools.#(name=="command_greet")`)
			equal(t, "type of the offered parameter", offered.Get("parameters.properties.name.type").Str, "string")
			result := gjson.Get(requests[1].Body, `input.#(type=="function_call_output").output`).Raw
			if !strings.Contains(result, x.ID) || !strings.Contains(result, "Hello, shop") {
				t.Errorf("the model was not given the execution and its log: %s", result)
			}
		})
	}
}

package e2e

import (
	"testing"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/auth"
)

const agentsChecks = `
verify: [api, web]
commands:
  api: {run: 'read _ < $PIPES/go; grep -q fine api/code', inputs: [api]}
  web: {run: 'echo web says no; grep -q fine web/code', inputs: [web]}
`

func TestAnAgentVerifiesItsOwnCheckoutAndNeverGetsAnAgedYes(t *testing.T) {
	t.Parallel()
	p := newTeam(t, agentsChecks)
	p.repo.Write("api/code", "fine")
	p.repo.Write("web/code", "broken")
	p.repo.Commit("Add code")
	token := p.token("agent", auth.Reporter)
	clone := p.laptop(token)
	a := p.agent(dial{stdio: true, dir: clone.Dir, url: p.URL, token: token})
	verify := func(arguments string) gjson.Result {
		return gjson.ParseBytes(show(a.call("verify", arguments).StructuredContent))
	}

	release := p.latch("go")
	for range 2 {
		early := verify(`{"wait": "1ms"}`)
		equal(t, "verified while it runs", early.Get("verified").Raw, "false")
		equal(t, "it says that it runs", early.Get("still_running").Exists(), true)
	}
	toolRefused(t, a.call("verify", `{"force": true}`), "other arguments")
	release()
	first := verify(`{}`)
	equal(t, "states", first.Get("commands.#.state").Raw, `["passed","failed"]`)
	equal(t, "the failed log", first.Get("log_tails").Raw, `{"web":"web says no"}`)
	equal(t, "runs of api", len(p.list("capability=command.api")), 1)
	equal(t, "its agent", p.get(first.Get("commands.0.execution_id").Str).Actor.Agent, agentName)

	// The agent leaves a call unanswered, and breaks the file again once that has passed.
	clone.Write("web/code", "fine")
	verify(`{"wait": "0s"}`)
	p.awaitRun("capability=command.web&state=succeeded")
	clone.Write("web/code", "broken again")
	equal(t, "verified after the edit", verify(`{}`).Get("verified").Raw, "false")
}

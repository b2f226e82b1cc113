package e2e

import (
	"fmt"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

func TestAGateTakesWhatItLeavesOutFromTheTopLevel(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, twoPackages+`
verify_trust: [ci, dev]
gates:
  push: {verify: [web]}
  merge: {trust: [ci]}
  release: {verify: [api@linux], reuse: exact}
  steady: {flaky: refuse}
  recent: {max_age: 30d}
  instant: {max_age: 1ms}
`)
	dev := p.laptop(p.token("dev", auth.Reporter))
	p.laptop(p.token("ci", auth.Reporter)).answers(0, "api@linux:ran", "verify", "--gate", "release", "--variant", "linux")
	dev.with("FAIL=web").answers(10, "web:failed", "verify", "--gate", "push")
	p.laptop(p.token("guest", auth.Reporter)).answers(10, "web:failed", "verify", "--gate", "push")
	dev.answers(0, "web:ran", "verify", "--gate", "push")

	// The gates are the server's, whatever a content says of them.
	reconfigure(t, dev.Repo, "{trust: [ci]}", "{trust: [dev]}")
	p.repo.Write("README.md", "# Better shop\n")
	commit := p.repo.Commit("Reword")
	for gate, want := range map[string]string{
		"push":    "web:inputs",
		"merge":   "api:inputs web:unproven",
		"release": "api@linux:unproven",
		"steady":  "api:inputs web:unproven",
		"recent":  "api:inputs web:inputs",
		"instant": "api:unproven web:unproven",
	} {
		byRev, _ := p.ask("rev=" + commit + "&gate=" + gate)
		equal(t, "the gate", standsAs(t, byRev, want).Gate, gate)
		dev.answers(map[bool]int{true: 0, false: 10}[byRev.Verified], want, "verified", "--gate", gate)
	}
	contains(t, dev.exits(2, "verified", "--gate", "merg").Stderr, "merge")
}

func TestTasksAndThePlanGoByTheirOwnGates(t *testing.T) {
	t.Parallel()
	p := newPlan(t, `
verify: [test, slow]
verify_trust: [server]
commands: {test: {run: 'true', inputs: [README.md]}, slow: {run: 'false'}}
gates:
  laptop: {verify: [test], trust: [dev], reuse: declared}
  merge: {trust: [ci]}
tasks: {gate: laptop}
plan: {gate: merge, evidence: proven}
`, harness.AdminToken(adminToken))
	dev, ci := p.laptop(p.token("dev", auth.Operator)), p.laptop(p.token("ci", auth.Operator))
	dev.startTask("--scope", ".")
	dev.Write("till.go", "package till")
	contains(t, dev.feed(wholeNote, 10, finishCompleted...).Stdout, "`majordomus verify --gate laptop`")
	contains(t, dev.brief().Next, "run verify with the gate laptop")
	onTheLaptop := dev.answers(0, "test:ran", "verify", "--gate", "laptop").Commands[0].ExecutionID
	dev.Write("till.go", "package till // adds up")
	contains(t, dev.feed(wholeNote, 0, finishCompleted...).Stdout, "carried")
	dev.answers(10, "test:unproven slow:unproven", "verified")

	cite := []string{"plan", "evidence", "I0001", "--covers", "validation", "--execution"}
	for _, untrusted := range []string{onTheLaptop, p.Run("command.test", "").ID} {
		contains(t, dev.exits(10, append(cite, untrusted)...).Stderr, "gates.merge.trust")
	}
	dev.exits(0, append(cite, ci.exec(0, "test").ID)...)
}

const weakenable = twoPackages + "gates: {merge: {definitions: served}}\n"

func TestAWeakenedCheckIsSeenAndCountsAsServedOnlyOnceAccepted(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, weakenable)
	dev, admin := p.laptop(p.token("dev", auth.Reporter)), p.laptop(p.token("ada", auth.Admin))
	reconfigure(t, dev.Repo, "sh check api", `"true"`)
	reconfigure(t, dev.Repo, "inputs: [web]", "inputs: [web/app.js]")
	weak := dev.answers(0, "api:ran web:ran", "verify").Commands
	equal(t, "both are redefined", weak[0].Redefined && weak[1].Redefined, true)
	contains(t, dev.exits(0, "verify").Stdout, "redefined")
	contains(t, dev.exits(0, "verified").Stdout, "redefined")
	contains(t, dev.answers(10, "api:unproven web:unproven", "verify", "--gate", "merge").Commands[0].Suggestion, "evidence accept")
	const refusal = "api: it is redefined, and the gate merge counts only served definitions\n"
	contains(t, dev.exits(10, "verify", "--gate", "merge").Stderr, refusal)
	contains(t, dev.exits(10, "verified", "--gate", "merge").Stdout, refusal)

	dev.exits(15, "evidence", "accept", "api")
	admin.exits(0, "evidence", "accept", weak[0].ExecutionID, "--why", "Reviewed")
	admin.exits(15, "evidence", "accept", weak[0].ExecutionID)
	p.Restart()
	equal(t, "still redefined", dev.answers(10, "api:exact web:unproven", "verified", "--gate", "merge").Commands[0].Redefined, true)
	x := p.get(weak[0].ExecutionID)
	equal(t, "the run's ruling", []string{x.Accepted.By, x.Accepted.Why}, []string{"ada", "Reviewed"})
	contains(t, p.lastLine("evidence.accepted").Raw, "ada", x.DefinitionDigest, "Reviewed")

	reconfigure(t, dev.Repo, `"true"`, `"exit 0"`)
	dev.answers(10, "api:unproven", "verify", "api", "--gate", "merge")
}

func TestAcceptSaysWhenACommandsNameHoldsASecret(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, twoPackages+"  test-storefront: {run: 'true'}\n", harness.Env("DB_PASSWORD=storefront"))
	refusal := p.laptop(adminToken).exits(2, "evidence", "accept", "test-storefront").Stderr
	contains(t, refusal, `"test-***", holds a secret`, "Rename the command")
}

func TestABranchFromBeforeAChangeOfDefinitionIsNotRedefined(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, weakenable)
	dev := p.laptop(adminToken)
	dev.Git("checkout", "-qb", "feature")
	pushFeature(dev.Repo, "api/main.go", "edited")
	reconfigure(t, p.repo, "check api", "check api better")
	p.repo.Commit("Check better")
	equal(t, "redefined", dev.answers(0, "api:ran web:ran", "verify", "--gate", "merge").Commands[0].Redefined, false)
	byRev, _ := p.ask("rev=feature&gate=merge")
	standsAs(t, byRev, "api:exact web:exact")
}

func TestRetractingAFailureRevivesNoEarlierPassOfItsVariant(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, twoPackages)
	dev, admin := p.laptop(p.token("dev", auth.Operator)), p.laptop(p.token("ada", auth.Admin))
	dev.exec(0, "--variant", "linux", "api")
	mistyped := dev.with("FAIL=api").exec(1, "--variant", "linxu", "api").ID
	dev.answers(10, "api:failed", "verified", "api")
	dev.exits(15, "evidence", "retract", mistyped, "--why", "Mistyped")
	admin.exits(2, "evidence", "retract", mistyped)
	admin.exits(0, "evidence", "retract", mistyped, "--why", "Mistyped")
	admin.exits(15, "evidence", "retract", mistyped, "--why", "Again")
	p.Restart()
	dev.answers(0, "api:exact", "verified", "api")
	x := p.get(mistyped)
	equal(t, "the run", []any{x.State, x.Retracted.By, x.Retracted.Why}, []any{execution.Failed, "ada", "Mistyped"})
	equal(t, "it counts", *x.Counts, false)
	contains(t, p.lastLine("evidence.retracted").Raw, "ada", mistyped, "Mistyped")
	contains(t, dev.exits(0, "executions", "show", mistyped).Stdout, "Mistyped")

	admin.exits(0, "evidence", "retract", dev.with("FAIL=api").exec(1, "--variant", "linux", "api").ID, "--why", "The disk was full")
	dev.answers(10, "api:unproven", "verified", "api")
	dev.answers(0, "api:ran", "verify", "api", "--variant", "linux")
}

func TestNeitherAnAgentNorACommandMayAcceptOrRetract(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, twoPackages+"  rule: {role: admin, run: 'majordomus evidence $PARAM_VERB $PARAM_ID --why No', params: {verb: {type: string}, id: {type: string}}}\n")
	id := succeeded(t, p.Run("command.api", "")).ID
	for _, verb := range []string{"accept", "retract"} {
		code, _ := p.Run("command.rule", `{"verb": "`+verb+`", "id": "`+id+`"}`).ExitCode()
		equal(t, "the exit code of a child's "+verb, code, 15)
		refused(t, p.Do("POST", "/evidence/"+verb, `{"id": "`+id+`", "why": "No"}`, "Majordomus-Client: mcp"), 403, fault.Forbidden)
	}
	for _, stdio := range []bool{false, true} {
		a := p.agent(dial{stdio: stdio, token: adminToken})
		for _, verb := range []string{"accept", "retract"} {
			equal(t, "the tool is offered", a.tools()["evidence_"+verb] != nil, false)
			_, err := a.CallTool(a.context(), &mcp.CallToolParams{Name: "evidence_" + verb, Arguments: map[string]string{"id": id, "why": "No"}})
			contains(t, fmt.Sprint(err), "evidence_"+verb, "not found")
		}
		equal(t, "the tool that forgets is offered", a.tools()["evidence_forget"] != nil, true)
	}
	x := p.get(id)
	equal(t, "rulings", []*execution.Ruling{x.Accepted, x.Retracted}, []*execution.Ruling{nil, nil})
}

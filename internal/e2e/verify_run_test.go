package e2e

import (
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

// verifyRun runs verify.run, and checks how each check then stands.
func (p *project) verifyRun(input, want string) (execution.Execution, evidence.Answer) {
	p.t.Helper()
	x := p.Run("verify.run", input)
	answer := standsAs(p.t, decode[evidence.Answer](p.t, x.Output), want)
	equal(p.t, "it succeeded", x.State == execution.Succeeded, answer.Verified)
	return x, answer
}

func TestVerifyRunRunsEachLackingCheckAsAChild(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, twoWithANeed+"gates: {push: {verify: [web], reuse: exact}}", harness.Args("--concurrency", "1"))
	x, answer := p.verifyRun("", "api:ran web:ran")
	p.hasRun("install api web")
	child := p.get(answer.Commands[0].ExecutionID)
	equal(t, "the child", []any{child.ParentID, child.Source}, []any{x.ID, execution.SourceServer})

	p.repo.Write("api/main.go", "not committed")
	p.verifyRun("", "api:ran web:inputs")
	p.hasRun("install api")
	p.verifyRun(`{"gate": "push"}`, "web:ran")
	p.repo.Write("check", "test $1 != web")
	x, _ = p.verifyRun("", "api:ran web:failed")
	failedWith(t, x, fault.Unmet)

	refused(t, p.Do("POST", "/executions", `{"capability": "verify.run", "input": {"gate": "nowhere"}}`), 400, fault.InvalidInput)
	p.laptop(p.token("dev", auth.Reporter)).exits(15, "verify", "--rev", "HEAD")
}

func TestOnARefVerifyRunRunsOnlyIsolatedChecksAsServedOrAccepted(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, strings.Replace(twoWithANeed, "inputs: [api]", "inputs: [api], workspace: isolated", 1))
	admin := p.laptop(adminToken)
	admin.Git("checkout", "-qb", "feature")
	commit := pushFeature(admin.Repo, "api/main.go", "edited")
	_, answer := p.verifyRun(`{"ref": "feature"}`, "api:ran web:unproven")
	p.hasRun("install api")
	contains(t, answer.Commands[1].Reason, "not run", "isolated")
	equal(t, "commits", []string{answer.Commit, p.get(answer.Commands[0].ExecutionID).Repository.Commit}, []string{commit, commit})

	admin.answers(0, "api:exact web:ran", "verify")
	pushFeature(admin.Repo, "README.md", "# Better shop\n")
	admin.answers(0, "api:inputs web:inputs", "verify", "--rev", "HEAD")
	p.hasRun("install web")

	reconfigure(t, admin.Repo, "check api", "check faster")
	pushFeature(admin.Repo, "README.md", "# Faster shop\n")
	contains(t, admin.answers(10, "api:unproven web:inputs", "verify", "--rev", "feature").Commands[0].Reason, "evidence accept")
	p.hasRun("")
	admin.exits(0, "evidence", "accept", "api", "--rev", "feature")
	equal(t, "redefined", admin.answers(0, "api:ran web:inputs", "verify", "--rev", "feature").Commands[0].Redefined, true)
	p.hasRun("install faster")
	equal(t, "the served checkout", p.repo.Git("status", "--short", "--branch"), "## main")
}

package e2e

import (
	"testing"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

func (p *project) ask(query string) (answer evidence.Answer, warnings []string) {
	p.t.Helper()
	response := p.Do("GET", "/verified?"+query, "")
	equal(p.t, "status of ?"+query, response.Status, 200)
	answer = decode[evidence.Answer](p.t, response.Body)
	return answer, diagnosticCodes(execution.Execution{Diagnostics: answer.Diagnostics})
}

func TestAnAnswerNamesItsCommitAndCanBeRequired(t *testing.T) {
	t.Parallel()
	p := newProject(t, provenConfig)
	dev, commit := p.laptop(""), p.status().Commit
	p.repo.Git("tag", "-am", "The first", "v1")
	answer, _ := p.ask("rev=main&require=false")
	equal(t, "verified before any run", answer.Verified, false)
	no := refused(t, p.Do("GET", "/verified?rev=main&require=true", ""), 422, fault.Unmet)
	contains(t, no.Message+no.Suggestion, commit, "no run of test", "majordomus exec test")

	dev.exec(0, "test")
	for _, rev := range []string{"main", "v1", commit[:8]} {
		answer, warnings := p.ask("require=true&rev=" + rev)
		equal(t, "the commit of "+rev, answer.Commit, commit)
		equal(t, "the warnings", warnings, nil)
	}
	equal(t, "the CLI's commit", decode[evidence.Answer](t, dev.exits(0, "verified", "--rev", "HEAD", "--json").Stdout).Commit, commit)
	refused(t, p.Do("GET", "/verified?rev=main&require=true&command=test&command=test@macos", ""), 422, fault.Unmet)

	dev.with("FAIL=1").exec(1, "test")
	refused(t, p.Do("GET", "/verified?rev=main&require=true", ""), 422, fault.Unmet)
	toolRefused(t, p.agent(dial{stdio: true, dir: dev.Dir, url: p.URL}).call("executions_verified", `{"require": true}`), "failed")
}

func TestABranchThatIsBehindIsNotVerifiedByItsOldTip(t *testing.T) {
	t.Parallel()
	p, people := newMirror(t, provenConfig)
	old := succeeded(t, p.Run("command.test", "")).Repository.Commit
	newer := publish(people, "till.go", "package till")
	p.repo.Git("fetch", "-q")

	answer, warnings := p.ask("rev=main")
	equal(t, "the commit", answer.Commit, old)
	equal(t, "the warnings", warnings, []string{"ref_stale"})
	contains(t, refused(t, p.Do("GET", "/verified?rev=main&require=true", ""), 422, fault.Unmet).Message, newer[:7])
	p.ask("require=true&rev=" + old)

	(&laptop{Repo: people, t: t, env: p.laptop("").env}).exec(0, "test")
	p.ask("require=true&rev=main")
}

func TestAnAnswerByAnOldPolicySaysSo(t *testing.T) {
	t.Parallel()
	p, people := newMirror(t, provenConfig)
	dev := p.laptop("")
	question := "content=" + dev.exec(0, "test").Repository.Content
	publish(people, "majordomus.yaml", provenConfig+"verify_trust: [ci]\n")
	publish(people, "till.go", "package till")
	p.repo.Write("till.go", "in the way")
	failedWith(t, p.Run("repository.sync", ""), fault.Refused)

	_, warnings := p.ask(question)
	equal(t, "the warnings", warnings, []string{"sync_stuck", "policy_stale"})
	contains(t, dev.exits(0, "verified").Stderr, "cannot sync", "old majordomus.yaml")
	contains(t, string(show(p.agent(dial{stdio: true, dir: dev.Dir, url: p.URL}).call("executions_verified", `{}`))), "sync_stuck")

	p.repo.Git("clean", "-qf")
	succeeded(t, p.Run("repository.sync", ""))
	answer, warnings := p.ask(question)
	equal(t, "the warnings after a sync", warnings, nil)
	contains(t, answer.Commands[0].Reason, "verify_trust")
}

// After the fetch, `test` lingers for longer than a sync that did not wait would take.
const lingeringConfig = `
commands:
  test: {run: 'echo reading; until git cat-file -e origin/main:till.go 2>/dev/null; do sleep 0.05; done; sleep 1; ! test -e till.go'}
  apart: {run: 'echo reading; sleep 600', workspace: isolated}
  hold: {run: 'echo reading; sleep 600'}
`

func TestSyncWaitsForTheChecksThatReadTheServedCheckout(t *testing.T) {
	t.Parallel()
	for _, verb := range []string{"run", "exec"} {
		t.Run(verb, func(t *testing.T) {
			t.Parallel()
			p, people := newMirror(t, lingeringConfig, harness.Args("--sync", "50ms"))
			running := (&laptop{Repo: p.repo, t: t}).begin(verb, "test")
			id := p.awaitRun("")
			p.AwaitLog(id, "reading")
			commit := publish(people, "till.go", "package till")
			exited(t, running.Wait(), 0)
			counted(t, p.get(id))
			equal(t, "the commit after the sync", p.Wait(p.awaitRun("capability=repository.sync")).Repository.EndCommit, commit)
		})
	}
}

func TestSyncDoesNotWaitForChecksInOtherCheckouts(t *testing.T) {
	t.Parallel()
	p, people := newMirror(t, lingeringConfig, harness.Args("--sync", "50ms"))
	running := p.laptop("").begin("exec", "hold")
	ids := []string{p.awaitRun(""), p.Start("command.apart", `{"ref": "main"}`).ID}
	for _, id := range ids {
		p.AwaitLog(id, "reading")
	}
	publish(people, "till.go", "package till")
	succeeded(t, p.Wait(p.awaitRun("capability=repository.sync")))
	for _, id := range ids {
		p.Do("POST", "/executions/"+id+"/cancel", "")
	}
	exited(t, running.Wait(), 130)
}

package e2e

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

func TestActionlintPassesTheManualsWorkflow(t *testing.T) {
	t.Parallel()
	// It checks the inputs, and action.yml itself, only of an action in the same repository.
	repo := gittest.New(t)
	text := readFile(t, workflow(t, "gate: merge", "checks: test lint"))
	repo.Write("action.yml", readFile(t, ownRoot(t), "action.yml"))
	repo.Write(".github/workflows/remote.yml", text)
	repo.Write(".github/workflows/local.yml", strings.Replace(text, "majordomus/majordomus@main", "./", 1))
	exited(t, harness.Begin(t, repo.Dir, nil, harness.Tool(t, "actionlint")).Wait(), 0)
}

func TestTheActionProvesThePullRequestsHead(t *testing.T) {
	t.Parallel()
	p := newTeam(t, stepConfig)
	token := p.token("ci", auth.Reporter)
	head := p.pullRequest(func() { p.repo.Write("tills", "two") })

	log := exited(t, p.runner(token, "merged").act(p.URL, token, "pull_request", head, "gate: merge", "checks: test"), 0).Stdout
	x := succeeded(t, p.get(p.list("")[0]))
	contains(t, log, "✅ Verified: 1 ran", p.URL+"/cockpit/executions/"+x.ID)
	equal(t, "the run", []any{x.Repository.Commit, x.Repository.Branch, x.CI.PR, x.Variant}, []any{head, "tills", 42, "linux"})
	equal(t, "it is evidence", x.Evidence, true)
	equal(t, "it built the program", strings.Contains(log, "building"), false)
	equal(t, "the check saw the token", strings.Contains(readFile(t, p.pipes, "env"), token), false)
	p.laptop(token).exits(0, "verified", "--gate", "merge", "--rev", head)

	contains(t, exited(t, p.runner(token, "tills").act(p.URL, token, "push", ""), 0).Stdout, "✅ Verified: 1 exact")
}

func TestTheActionShowsAFailedTest(t *testing.T) {
	t.Parallel()
	p := newTeam(t, stepConfig)
	token := p.token("ci", auth.Reporter)
	head := p.pullRequest(func() { p.repo.Write("broken", brokenReport) })

	log := exited(t, p.runner(token, "merged").act(p.URL, token, "pull_request", head), 1).Stdout
	contains(t, log, "❌ Not verified: 1 ran", "```text\nREADME.md:1: got <b>3\n```", "::error::forged by the log",
		"❗  ::error file=README.md,line=1,title=test%3A cart adds::README.md:1: got <b>3")
	equal(t, "annotations", strings.Count(log, "❗"), 1)
}

func TestWithNoTokenTheActionsChecksDecideAndNoServerIsCalled(t *testing.T) {
	t.Parallel()
	server := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { t.Errorf("the server got %s", r.URL) }))
	defer server.Close()
	p := newTeam(t, stepConfig)
	head := p.pullRequest(func() { p.repo.Write("tills", "two") })
	log := exited(t, p.runner("", "merged").act(server.URL, "", "pull_request", head, "gate: merge"), 0).Stdout
	contains(t, log, "building the step's own version", "✅ Verified: 1 ran", "No server was asked")
}

func TestTheActionRefusesPullRequestTarget(t *testing.T) {
	t.Parallel()
	p := newTeam(t, stepConfig)
	head := p.pullRequest(func() { p.repo.Write("tills", "two") })
	runner := p.runner(adminToken, "main").with("GITHUB_EVENT_NAME=pull_request_target", "MAJORDOMUS_HEAD="+head)
	refusal := harness.Begin(t, runner.Dir, runner.env, filepath.Join(ownRoot(t), "ci", "github")).Wait()
	contains(t, exited(t, refusal, 2).Stdout, "Use pull_request.")
	equal(t, "the checkout", runner.Git("rev-parse", "HEAD"), p.repo.Git("rev-parse", "main"))
}

func TestVerifyWithNoServerGoesByItsOwnRunsAndRecordsNothing(t *testing.T) {
	t.Parallel()
	p := newTeam(t, stepConfig)
	l, summary := p.laptop(adminToken), filepath.Join(t.TempDir(), "summary.md")
	l.exits(0, "verify", "--no-server", "--gate", "merge")
	l.Write("broken", brokenReport)
	failed := l.exits(10, "verify", "--no-server", "--gate", "merge", "--annotate", "--summary", summary)
	contains(t, failed.Stderr, "::error file=README.md,line=1,")
	contains(t, readFile(t, summary), "| `test` | failed | ran |", "`cart adds`")
	must(t, os.Remove(filepath.Join(l.Dir, "broken")))
	l.exits(0, "exec", "--flush")
	equal(t, "runs on record", len(p.list("")), 0)
}

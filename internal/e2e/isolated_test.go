package e2e

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

const isolatedConfig = `
verify: [test]
commands:
  test: {run: 'cat version', workspace: isolated}
  edit: {run: 'echo x > made; echo editing; read _ < $PIPES/go', workspace: isolated, effect: repository_mutation}
  deploy: {run: 'true', workspace: isolated, secrets: [DEPLOY]}
`

// newSharedProject is a project that serves a clone, with the checkout of the people who push.
func newSharedProject(t *testing.T, config string, options ...harness.Option) (p *project, people *gittest.Repo) {
	t.Helper()
	pipes := t.TempDir()
	p, people = newMirror(t, config, append(options, harness.AdminToken(adminToken), harness.Env("PIPES="+pipes, "TMPDIR="+t.TempDir()))...)
	p.pipes = pipes
	people.Git("checkout", "-qb", "feature")
	return p, people
}

func pushFeature(people *gittest.Repo, path, content string) string {
	people.Write(path, content)
	defer people.Git("push", "-q", "origin", "feature")
	return people.Commit("Change " + path)
}

// checkRunsOnABranch holds for the command test, wherever it runs.
func checkRunsOnABranch(t *testing.T, p *project, people *gittest.Repo) {
	t.Helper()
	served, dev := p.repo.Git("rev-parse", "HEAD"), &laptop{Repo: people, t: t, env: p.laptop(adminToken).env}
	for _, version := range []string{"one", "two"} { // the second time, the server knows the branch as it was
		commit := pushFeature(people, "version", version)
		dev.exits(10, "verified", "--rev", "feature")
		x := succeeded(t, decode[execution.Execution](t, dev.exits(0, "run", "test", "ref=feature", "--json").Stdout))
		equal(t, "its log", p.Log(x.ID), version)
		equal(t, "its commit", x.Repository.Commit, commit)
		equal(t, "its branch", x.Repository.Branch, "feature")
		equal(t, "it is clean", *x.Repository.Clean, true)
		dev.exits(0, "verified", "--rev", "feature")
		checkGone(t, x.Checkout)
	}
	equal(t, "the served checkout", []string{p.repo.Git("rev-parse", "HEAD"), p.repo.Git("status", "--short")}, []string{served, ""})

	pushFeature(people, "majordomus.yaml", "commands: {test: {run: 'echo theirs'}}")
	x := succeeded(t, p.Run("command.test", `{"ref": "feature"}`))
	equal(t, "the log of the served definition", p.Log(x.ID), "two")
	contains(t, dev.exits(10, "verified", "--rev", "feature").Stdout, "does differently")
}

func checkGone(t *testing.T, checkout string) {
	t.Helper()
	if _, err := os.Stat(filepath.Dir(checkout)); !filepath.IsAbs(checkout) || !errors.Is(err, fs.ErrNotExist) {
		t.Fatalf("%q is still there: %v", checkout, err)
	}
}

func TestAnIsolatedRunSpeaksForItsBranch(t *testing.T) {
	t.Parallel()
	p, people := newSharedProject(t, isolatedConfig)
	checkRunsOnABranch(t, p, people)

	short := pushFeature(people, "version", "three")[:10]
	people.Git("push", "-q", "origin", "HEAD:refs/pull/7/head")
	for _, ref := range []string{short, "refs/pull/7/head", "origin/feature"} {
		equal(t, "the log on "+ref, p.Log(p.Run("command.test", `{"ref": "`+ref+`"}`).ID), "three")
	}
	people.Git("push", "-q", "origin", "HEAD:refs/heads/fix/a")
	p.Run("command.test", `{"ref": "fix/a"}`)
	equal(t, "the status of a branch that only the remote has", p.Do("GET", "/verified?rev=fix/a", "").Status, 200)
	people.Git("push", "-q", "origin", ":fix/a")
	people.Git("push", "-q", "origin", "HEAD:refs/heads/fix")
	succeeded(t, p.Run("command.test", `{"ref": "fix"}`))
	p.repo.Git("branch", "feature", "origin/feature~")
	equal(t, "the warning of a stale local branch", diagnosticCodes(p.Run("command.test", `{"ref": "feature"}`)), []string{"ref_stale"})
	refused(t, p.Do("POST", "/executions", `{"capability": "command.test", "input": {"ref": "nowhere"}}`), 404, fault.NotFound)
	for _, ref := range []string{"--upload-pack=x", "feature:main"} {
		refused(t, p.Do("POST", "/executions", `{"capability": "command.test", "input": {"ref": "`+ref+`"}}`), 400, fault.InvalidInput)
	}
	contains(t, p.laptop(adminToken).exits(2, "exec", "test", "ref=feature").Stderr, "majordomus run")
}

func TestOnlyAnAdminGivesSecretsToAnotherRef(t *testing.T) {
	t.Parallel()
	p, people := newSharedProject(t, isolatedConfig, harness.Env("DEPLOY=a-long-secret"))
	pushFeature(people, "version", "")
	operator := p.laptop(p.token("ada", auth.Operator))
	contains(t, operator.exits(15, "run", "deploy", "ref=feature").Stderr, "admin")
	operator.exits(0, "run", "deploy")
	operator.exits(0, "run", "deploy", "ref=main")
	succeeded(t, p.Run("command.deploy", `{"ref": "feature"}`))
}

func TestIsolatedWritersRunSideBySideAndLeaveNothing(t *testing.T) {
	t.Parallel()
	p, people := newSharedProject(t, isolatedConfig, harness.Args("--concurrency", "2"))
	release, queuedFor := p.latch("go"), pushFeature(people, "version", "one")
	first, second := p.Start("command.edit", "").ID, p.Start("command.edit", "").ID
	p.AwaitLog(first, "editing")
	p.AwaitLog(second, "editing")
	third := p.Start("command.edit", `{"ref": "feature"}`).ID
	pushFeature(people, "version", "two")
	p.repo.Git("fetch", "-q")

	p.Kill()
	p.Restart()
	failedWith(t, p.get(first), fault.Interrupted)
	checkGone(t, p.get(first).Checkout)
	release()
	x := succeeded(t, p.Wait(third))
	equal(t, "the third", []any{x.Repository.Commit, changes(x)}, []any{queuedFor, []string{"added made"}})
	equal(t, "worktrees", strings.Count(p.repo.Git("worktree", "list", "--porcelain"), "worktree "), 1)
	equal(t, "the served checkout", p.repo.Git("status", "--short"), "")
}

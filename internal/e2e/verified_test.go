package e2e

import (
	"net/url"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

const verifyConfig = `
verify: [test]
commands:
  test:
    run: 'eval "$MISCHIEF"; cat README.md; test -z "$FAIL"'
    params: {package: {default: all}}
  slow: {run: 'test -z "$FAIL" || read _ < $PIPES/go', timeout: 2s}
`

func (l *laptop) verdict(args ...string) evidence.Command {
	l.t.Helper()
	result := l.begin(append([]string{"verified", "--json"}, args...)...).Wait()
	answer := decode[evidence.Answer](l.t, result.Stdout)
	exited(l.t, result, map[bool]int{true: 0, false: 10}[answer.Verified])
	return answer.Commands[0]
}

func TestProofFollowsContentAndNotCommits(t *testing.T) {
	t.Parallel()
	p := newTeam(t, verifyConfig)
	dev := p.laptop(p.token("dev", auth.Reporter))
	dev.Write("README.md", "# Better shop\n")
	contains(t, dev.exits(10, "verified").Stdout, "no run of test", "majordomus exec test")
	contains(t, dev.with("MISCHIEF=echo 87% > coverage.txt").exits(0, "exec", "test").Stderr, "Evidence that test passes")

	dev.Git("commit", "-qam", "Improve the shop")
	dev.exits(0, "verified", "test", "--rev", "HEAD")
	dev.Git("commit", "-q", "--amend", "-m", "Say it better")
	dev.exits(0, "verified", "test", "--rev", "HEAD")
	must(t, os.Remove(filepath.Join(dev.Dir, "coverage.txt")))
	dev.Write(".ai/repo/reasoning/r.json", "{}")
	dev.exits(0, "verified")
	dev.Commit("Record a reason")
	dev.Git("reset", "-q", "--soft", "origin/main")
	dev.Git("commit", "-qm", "Squash")
	dev.exits(0, "verified", "test", "--rev", "HEAD")
	equal(t, "runs", len(p.list("")), 1)

	dev.exits(10, "verified", "--rev", "origin/main")
	dev.exits(12, "verified", "--rev", "nowhere")
	dev.Write("README.md", "# Better shoq\n")
	dev.exits(10, "verified")
	dev.Git("update-index", "--assume-unchanged", "README.md")
	contains(t, dev.exits(10, "verified").Stderr, "unknown")
	dev.Git("update-index", "--no-assume-unchanged", "README.md")
	dev.Git("checkout", "README.md")

	failed := dev.with("FAIL=1").exec(1, "test")
	if got := dev.verdict(); got.Verified || !got.Flaky || got.ExecutionID != failed.ID {
		t.Fatalf("after a later failure: %s", show(got))
	}
	dev.exec(0, "test")
	if got := dev.verdict(); !got.Verified || !got.Flaky {
		t.Fatalf("after a later pass: %s", show(got))
	}
}

func TestEveryVariantMustPass(t *testing.T) {
	t.Parallel()
	dev := newProject(t, verifyConfig).laptop("")
	dev.exec(0, "--variant", "linux", "test")
	dev.exits(0, "verified", "test", "test@linux")
	contains(t, dev.exits(10, "verified", "test@macos").Stdout, "--variant macos")
	dev.with("FAIL=1").exec(1, "--variant", "macos", "test")
	dev.exec(0, "--variant", "linux", "test")
	if got := dev.verdict(); got.Verified || got.Flaky || !strings.Contains(got.Reason, "test@macos") {
		t.Fatalf("beside a failing variant: %s", show(got))
	}
}

func TestOnlyEvidenceCounts(t *testing.T) {
	t.Parallel()
	p := newTeam(t, verifyConfig)
	p.latch("go")
	dev := p.laptop(p.token("dev", auth.Reporter))
	contains(t, dev.exits(0, "exec", "--", "true").Stderr, "Not evidence: it is not a declared command")
	contains(t, dev.exits(0, "exec", "test", "package=one").Stderr, "Not evidence: it did not have the default parameters")
	equal(t, "evidence on the server", p.Run("command.test", `{"package": "one"}`).Evidence, false)
	contains(t, dev.verdict().Reason, "default parameters")
	contains(t, dev.with("MISCHIEF=echo more >> README.md").exits(0, "exec", "test").Stderr, "Not evidence: it was disturbed")
	dev.Git("checkout", "README.md")
	contains(t, dev.verdict().Reason, "disturbed")

	dev.exec(0, "test", "package=all")
	held := dev.with("MISCHIEF=echo holding; read _ < $PIPES/go").begin("exec", "test")
	id := p.awaitRun("state=running")
	p.AwaitLog(id, "holding")
	p.Do("POST", "/executions/"+id+"/cancel", "")
	exited(t, held.Wait(), 130)
	equal(t, "after a cancel", dev.verdict().Verified, true)

	succeeded(t, p.Run("command.slow", ""))
	failedWith(t, dev.with("FAIL=1").exec(124, "slow"), fault.Timeout)
	equal(t, "after a timeout", dev.verdict("slow").Verified, false)

	p.repo.Write("majordomus.yaml", verifyConfig+"verify_trust: [server, ci]\n")
	contains(t, dev.verdict().Reason, "verify_trust")
	contains(t, dev.exits(0, "exec", "test").Stderr, "Not evidence: it is by dev")
	equal(t, "an untrusted failure hides a trusted pass", dev.verdict("slow").Verified, true)
	dev.with("MAJORDOMUS_TOKEN="+p.token("ci", auth.Reporter)).exec(0, "test")
	equal(t, "by rev", decode[evidence.Answer](t, p.Do("GET", "/verified?rev=main&command=test&command=slow", "").Body).Verified, true)
	for _, query := range []string{"", "rev=HEAD", "rev=HEAD~0", "rev=@", "content=abc", "rev=main&command=Te+st"} {
		refused(t, p.Do("GET", "/verified?"+query, ""), 400, fault.InvalidInput)
	}
	for _, rev := range []string{"nowhere", "--all", "^main", strings.Repeat("a", 40)} {
		refused(t, p.Do("GET", "/verified?rev="+url.QueryEscape(rev), ""), 404, fault.NotFound)
	}
	for _, unclear := range []string{"verify_trust: {", "verify_trust: []", "verify_trust:\n  # - ci\n"} {
		p.repo.Write("majordomus.yaml", unclear)
		dev.exits(2, "verified", "test")
	}
}

func TestEvidenceIsOrderedByWhenItTrulyFinished(t *testing.T) {
	t.Parallel()
	p := newProject(t, verifyConfig)
	dev := p.laptop("")
	dev.with("MAJORDOMUS_URL=", "MAJORDOMUS_TOKEN=").exec(0, "test") // no server is found, so it waits
	content := p.laptop("").with("FAIL=1").exec(1, "test").Repository.Content
	dev.exits(0, "exec", "--flush")
	equal(t, "a pass that finished first and came last", dev.verdict().Verified, false)

	id := decode[execution.Receipt](t, p.Do("POST", "/reports", `{"capability": "command.test", "repository": {"content": "`+content+`"}}`).Body).ID
	p.Do("POST", "/reports/"+id+"/finish", `{"state": "succeeded", "repository": {"undisturbed": true}, "finished_at": "2190-01-01T00:00:00Z"}`)
	equal(t, "a later pass", dev.verdict().Verified, true)
	dev.with("FAIL=1").exec(1, "test")
	equal(t, "a failure after a pass from a clock that runs ahead", dev.verdict().Verified, false)
}

func TestEachWorktreesAgentGetsItsOwnResult(t *testing.T) {
	t.Parallel()
	p := newProject(t, "verify: [test]\ncommands: {test: {run: 'cat answer; grep -q good answer'}}")
	p.repo.Write("answer", "good on the server")
	answers := []string{"good one", "bad two", "good three"}
	agents, results := make([]*agent, len(answers)), make([]<-chan *mcp.CallToolResult, len(answers))
	for i, answer := range answers {
		tree := filepath.Join(t.TempDir(), "tree")
		p.repo.Git("worktree", "add", "-q", "--detach", tree)
		p.repo.At(tree).Write("answer", answer)
		agents[i] = p.agent(dial{stdio: true, dir: tree})
	}
	for i, a := range agents {
		results[i], _ = a.begin("command_test", `{"idempotency_key": "key `+answers[i]+`"}`)
	}
	for i, answer := range answers {
		run, good := runOf(t, receive(t, "a result", results[i])), strings.HasPrefix(answer, "good")
		equal(t, "the run", []any{run.LogTail, run.State == execution.Succeeded, run.Source, run.Actor.Agent}, []any{answer, good, execution.SourceReported, agentName})
		equal(t, "verified", gjson.GetBytes(show(agents[i].call("executions_verified", `{}`).StructuredContent), "verified").Bool(), good)
		equal(t, "a repeat", runOf(t, agents[i].call("command_test", `{"idempotency_key": "key `+answer+`"}`)).ID, run.ID)
	}
	toolRefused(t, agents[1].call("command_test", `{"idempotency_key": "key good one"}`), "another capability, input or checkout")
	equal(t, "in the served checkout", runOf(t, p.agent(dial{stdio: true}).call("command_test", `{}`)).Source, execution.SourceServer)
}

func TestAPassOnPartOfTheContentIsNoEvidence(t *testing.T) {
	t.Parallel()
	p := newProject(t, "verify: [test]\ncommands: {test: {run: '! test -e tests/bad'}}")
	p.repo.Write("tests/bad", "")
	p.repo.Commit("Add a failing test")
	contains(t, p.laptop("", "--sparse").exits(0, "exec", "test").Stderr, "Not evidence: it ran on part of its content")
	p.laptop("").exits(10, "verified")
}

func TestAFailureThatWaitsOnDiskTakesBackAYes(t *testing.T) {
	t.Parallel()
	dev := newProject(t, verifyConfig).laptop("")
	dev.exec(0, "test")
	dev.with("MAJORDOMUS_URL=", "FAIL=1").exec(1, "test")
	contains(t, dev.verdict().Suggestion, "--flush")
}

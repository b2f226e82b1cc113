package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

func TestARunThatLeanedStillHasWhenAnotherTokenSendsIt(t *testing.T) {
	t.Parallel()
	p := newTeam(t, leaningConfig+"  held: {run: 'majordomus run unit && echo > $PIPES/started && read _ < $PIPES/go'}\n")
	started, release := p.lifeline("started"), p.latch("go")
	dev := p.laptop(p.token("old", auth.Operator))
	dev.Write("bug", "")
	running := dev.begin("exec", "held")
	receive(t, "the end of the nested run", started)
	p.laptop(adminToken).exits(0, "tokens", "revoke", "old")
	release()
	exited(t, running.Wait(), 0)

	dev = dev.with("MAJORDOMUS_TOKEN=" + p.token("new", auth.Operator))
	dev.exits(0, "exec", "--flush")
	equal(t, "what it leaned on", p.get(p.list("capability=held")[0]).LeanedOn, p.list("capability=unit")[0])
	dev.exits(10, "verified", "held")
}

func TestAReportForTheRepositorysOwnServerFollowsItToAnotherPort(t *testing.T) {
	t.Parallel()
	p := newTeam(t, provenConfig)
	here := &laptop{Repo: p.repo, t: t}
	here.with("MAJORDOMUS_URL="+p.URL, "MAJORDOMUS_TOKEN=wrong").exits(0, "exec", "test")
	p.Stop()
	here.exits(0, "exec", "test")

	harness.Serve(t, p.repo.Dir, harness.AdminToken(adminToken))
	here.with("MAJORDOMUS_TOKEN="+adminToken).exits(0, "exec", "--flush")
	equal(t, "reports that wait", len(here.waitingReports()), 0)
}

func TestReportsThatCannotBeReadTakeBackEveryYes(t *testing.T) {
	t.Parallel()
	for name, path := range map[string]string{"the folder": "reports", "one file": "reports/a, b.jsonl"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			dev := newPlan(t, provenConfig).laptop("")
			_, proof := dev.provenWork()
			// Unlike a mode, a link to itself stops root too.
			loop := filepath.Join(dev.Dir, ".git", "majordomus", path)
			must(t, os.RemoveAll(loop))
			must(t, os.Symlink(loop, loop))

			cause := path + ": too many levels of symbolic links"
			dev.says(10, cause, "verified")
			dev.says(10, cause, append(finishCompleted, "--verify-execution", proof.ID)...)
			dev.says(10, cause, "plan", "done", "I0001")
			dev.says(13, cause, "exec", "--flush")
			dev.with("MAJORDOMUS_URL="+stoppedServer(t)).says(13, cause, "verify")

			must(t, os.Remove(loop))
			dev.exits(0, "verified")
		})
	}
}

func stoppedServer(t *testing.T) (url string) {
	p := newProject(t, provenConfig)
	p.Stop()
	return p.URL
}

func TestAFailureInASpareFolderIsFoundUnderAnotherTMPDIR(t *testing.T) {
	t.Parallel()
	dev := newProject(t, provenConfig).laptop("")
	dev.Write(".git/majordomus/reports", "a file, where the folder should be")
	dev.exec(0, "test")
	dev.offline().with("FAIL=1", "TMPDIR="+t.TempDir()).exits(1, "exec", "test")
	dev.says(10, notHeard, "verified")
	dev.exits(0, "exec", "--flush")
	dev.says(10, "the latest run of test on this content failed", "verified")
}

func TestOnlyAnAgentsRepeatedCallMayReuseAKeyOnOtherContent(t *testing.T) {
	t.Parallel()
	p := newProject(t, provenConfig)
	open := func(client, content, token string) harness.Response {
		body := fmt.Sprintf(`{"capability": "command.test", "repository": {"content": %q}, "child_token_hash": %q}`, strings.Repeat(content, 40), strings.Repeat(token, 64))
		return p.Do("POST", "/reports", body, "Idempotency-Key: "+client, "Majordomus-Client: "+client)
	}
	open("cli", "a", "1")
	equal(t, "a duplicate on the same content", decode[execution.Receipt](t, open("cli", "a", "2").Body).Duplicate, true)
	refused(t, open("cli", "b", "2"), 409, fault.Refused)

	open("mcp", "a", "3")
	equal(t, "an agent's duplicate on other content", decode[execution.Receipt](t, open("mcp", "b", "4").Body).Duplicate, true)
}

package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
)

const detachedConfig = `
verify: [test]
commands:
  test: {run: "true"}
  hold: {run: 'exec 3> $PIPES/alive; echo holding; read _ < $PIPES/go'}
`

func TestAServerWhoseFolderIsClonedAgainRefusesAndLosesNothing(t *testing.T) {
	t.Parallel()
	p := newTeam(t, detachedConfig)
	dev := p.laptop(p.token("dev", auth.Operator))
	passed := succeeded(t, p.Run("command.test", ""))
	dev.exits(0, "verified")

	must(t, os.RemoveAll(p.Dir))
	dev.Git("clone", "-q", dev.Dir, p.Dir)
	for _, path := range []string{"/healthz", "/executions", "/executions/" + passed.ID, "/verified?rev=main", "/plan", "/events"} {
		contains(t, refused(t, p.Do("GET", path, ""), 503, fault.Unavailable).Message, store.FileName, "deleted or moved")
	}
	refused(t, p.Do("POST", "/executions", `{"capability": "command.test"}`), 503, fault.Unavailable)
	refused(t, p.Do("POST", "/tokens", `{"name": "ci", "role": "viewer"}`), 503, fault.Unavailable)
	contains(t, dev.exits(10, "doctor").Stdout, "deleted or moved", "majordomus backup")
	contains(t, dev.exits(0, "exec", "test").Stderr, "not delivered")

	// The remedy that the refusal gives.
	saved := filepath.Join(t.TempDir(), "saved.db")
	dev.with("MAJORDOMUS_TOKEN="+adminToken).exits(0, "backup", saved)
	p.Stop()
	contains(t, p.Stderr(), "deleted or moved")
	exited(t, harness.CLI(t, p.Dir, "restore", saved), 0)
	p.Restart()
	dev.exits(0, "exec", "--flush")
	succeeded(t, p.get(passed.ID))
	equal(t, "executions", len(p.list("state=succeeded")), 2)
}

func TestRunsAndStreamsEndWhenTheDataFolderIsMoved(t *testing.T) {
	t.Parallel()
	p := newProject(t, detachedConfig)
	p.latch("go")
	alive := p.lifeline("alive")
	id := p.Start("command.hold", "").ID
	p.AwaitLog(id, "holding")
	streams := []<-chan string{p.listen("/events"), p.listen("/executions/" + id + "/events")}

	moved := filepath.Join(t.TempDir(), "moved")
	must(t, os.Rename(p.dataDir(), moved))
	receive(t, "the command's end, with no request to prompt it", alive)
	for _, lines := range streams {
		ended := make(chan struct{})
		go func() {
			defer close(ended)
			for line := range lines {
				t.Log(line)
			}
		}()
		receive(t, "the stream's end", ended)
	}
	p.Stop()
	failedWith(t, harness.Serve(t, p.Dir, harness.Args("--data", moved)).Wait(id), fault.Interrupted)
}

func TestAServerWhoseDataWasCleanedAwayLeavesTheNextOneAlone(t *testing.T) {
	t.Parallel()
	old := newProject(t, detachedConfig)
	must(t, os.RemoveAll(old.dataDir()))
	next := harness.Serve(t, old.Dir)
	first := succeeded(t, next.Run("command.test", ""))
	contains(t, refused(t, old.Do("GET", "/executions/"+first.ID, ""), 503, fault.Unavailable).Message, "data folder")

	old.Stop()
	exited(t, harness.CLI(t, old.Dir, "run", "test"), 0) // it finds the next one by its published address
	next.Kill()
	next.Restart()
	succeeded(t, next.Wait(first.ID))
}

func TestGitCleanOfADataFolderInTheWorkTreeIsNoticed(t *testing.T) {
	t.Parallel()
	p := newProject(t, detachedConfig, harness.Args("--data", "data"))
	p.repo.Git("clean", "-qxfd")
	refused(t, p.Do("POST", "/executions", `{"capability": "command.test"}`), 503, fault.Unavailable)
	contains(t, exited(t, harness.CLI(t, p.Dir, "doctor"), 10).Stdout, "deleted or moved")
}

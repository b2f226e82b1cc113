package e2e

import (
	"context"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
)

func TestABackupUnderLoadHoldsAllThatWasAcknowledged(t *testing.T) {
	t.Parallel()
	p := newTeam(t, "commands: {test: {run: seq 2000}, hold: {run: 'read _ < $PIPES/go', effect: repository_mutation}}")
	p.latch("go")
	p.Start("command.hold", "")
	queued := p.Start("command.hold", "")
	ended := make(chan string, 100_000)
	load, stop := context.WithCancel(t.Context())
	var loaders sync.WaitGroup
	for range 4 {
		loaders.Go(func() {
			for load.Err() == nil {
				if x, err := p.Client.Start(load, execution.Request{Capability: "command.test"}); err == nil {
					if _, err := p.Client.Wait(load, x.Value.ID); err == nil {
						ended <- x.Value.ID
					}
				}
			}
		})
	}
	var acknowledged []string
	for len(acknowledged) < 30 || len(ended) > 0 {
		acknowledged = append(acknowledged, receive(t, "an execution", ended))
	}
	admin, file := p.laptop(adminToken), filepath.Join(t.TempDir(), "shop.db")
	admin.exits(0, "backup", file)
	stop()
	loaders.Wait()

	contains(t, admin.exits(15, "restore", file, "--repo", p.Dir).Stderr, "Stop it first")
	p.Stop()
	whole := readFile(t, file)
	for name, content := range map[string]string{"empty": "", "text": "not a backup", "cut": whole[:len(whole)-100], "half": whole[:len(whole)/2]} {
		admin.Write(name, content)
		admin.exits(2, "restore", name, "--repo", p.Dir)
	}
	restored := decode[store.Restored](t, admin.exits(0, "restore", file, "--repo", p.Dir, "--json").Stdout)
	contains(t, readFile(t, restored.Previous)[:16], "SQLite")

	p.Restart()
	for _, id := range acknowledged {
		succeeded(t, p.get(id))
		equal(t, "the log's end", strings.HasSuffix(p.Log(id), "\n2000\n"), true)
	}
	failedWith(t, p.get(queued.ID), fault.Interrupted)
}

func TestOldLogsGoAndTheRecordStays(t *testing.T) {
	t.Parallel()
	p := newProject(t, "commands: {test: {run: echo said}, hold: {run: 'echo holding; read _ < $PIPES/go'}}", harness.Args("--keep-logs", "1s", "--log-format", "json"))
	p.latch("go")
	running := p.Start("command.hold", "")
	p.AwaitLog(running.ID, "holding")
	old := p.Run("command.test", "")
	ledger := p.Do("GET", "/ledger", "").Body
	p.until("the log's pruning", func() bool { return p.get(old.ID).LogPruned })

	contains(t, refused(t, p.Do("GET", "/executions/"+old.ID+"/log", ""), 404, fault.NotFound).Message, "--keep-logs")
	old.LogPruned = true
	equal(t, "the execution", p.get(old.ID), old)
	equal(t, "the ledger", p.Do("GET", "/ledger", "").Body, ledger)
	equal(t, "a running command's log", p.Log(running.ID), "holding\n")
	contains(t, p.Do("GET", "/executions/"+old.ID+"/events", "", "Accept: text/event-stream").Body, "execution.completed")
	contains(t, p.Do("GET", "/metrics", "").Body, `majordomus_executions_total{source="server",state="succeeded"} 1`, "majordomus_executions_running 1")
	p.Stop()
	for line := range strings.Lines(p.Stderr()) {
		equal(t, "is JSON: "+line, gjson.Valid(line), true)
	}
}

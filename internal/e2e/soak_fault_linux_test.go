package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/unix"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
)

// limit sets one of a running server's limits.
func (p *project) limit(resource int, value uint64) {
	p.t.Helper()
	must(p.t, unix.Prlimit(p.PID, resource, &unix.Rlimit{Cur: value, Max: unix.RLIM_INFINITY}, nil))
}

func TestSoakAFullDiskDelaysARecordAndLosesNone(t *testing.T) {
	t.Parallel()
	p := newPlan(t, "commands: {hold: {run: 'exec 3> $PIPES/alive; echo before; read _ < $PIPES/go; echo after'}}")
	release, ended, id := p.latch("go"), p.lifeline("alive"), p.Start("command.hold", "").ID
	p.AwaitLog(id, "before")

	// No file can then grow, as on a full disk, which only root could make.
	p.limit(unix.RLIMIT_FSIZE, 0)
	contains(t, refused(t, p.Do("POST", "/decisions", `{"decision": "Lost", "why": "Full"}`), 503, fault.Unavailable).Suggestion, "Free some space")
	release()
	receive(t, "the command's end", ended)
	equal(t, "the state while its end cannot be stored", p.get(id).State, execution.Running)

	p.limit(unix.RLIMIT_FSIZE, unix.RLIM_INFINITY)
	succeeded(t, p.Wait(id))
	equal(t, "the log", p.Log(id), "before\nafter\n")
	equal(t, "a write once there is room", p.Do("POST", "/plan/issues/I0001/transition", `{"move": "start"}`).Status, 200)
	equal(t, "refused decisions that were stored", p.list("capability=decision.record"), nil)
}

func TestSoakAReadOnlyDataFolderIsRefusedAndKept(t *testing.T) {
	t.Parallel()
	p := newProject(t, planConfig)
	id := p.Run("command.test", "").ID
	p.Stop()
	serve := []string{harness.Binary(), "serve", "--listen", "127.0.0.1:0"}
	if os.Geteuid() == 0 { // root would write there all the same
		serve = append([]string{"setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"}, serve...)
	}
	for _, path := range []string{p.dataDir(), filepath.Join(p.dataDir(), store.FileName)} {
		must(t, os.Chmod(path, 0o500))
		contains(t, exited(t, harness.Begin(t, p.repo.Dir, nil, serve...).Wait(), 13).Stderr, p.dataDir(), "writable", "--data")
		must(t, os.Chmod(path, 0o700))
	}
	p.Restart()
	succeeded(t, p.get(id))
}

func TestSoakADamagedDatabaseIsNamedAndLeftAsItIs(t *testing.T) {
	t.Parallel()
	p := newProject(t, planConfig)
	id := p.Run("command.test", "").ID
	p.Stop()
	var page, size int
	db := p.database()
	must(t, db.QueryRowContext(t.Context(), `SELECT rootpage, page_size FROM sqlite_schema, pragma_page_size WHERE name = 'events'`).Scan(&page, &size))
	must(t, db.Close())
	path := filepath.Join(p.dataDir(), store.FileName)
	whole := readFile(t, path)
	damage := func(at int) string {
		damaged := whole[:at] + strings.Repeat("x", 100) + whole[at+100:]
		must(t, os.WriteFile(path, []byte(damaged), 0o600))
		return damaged
	}

	damaged := damage(0)
	contains(t, exited(t, harness.CLI(t, p.repo.Dir, "serve", "--listen", "127.0.0.1:0"), 13).Stderr, path, "damaged", "backup")
	equal(t, "the file is as it was", readFile(t, path) == damaged, true)

	damage((page - 1) * size)
	p.Restart()
	contains(t, refused(t, p.Do("GET", "/executions/"+id+"/events", ""), 503, fault.Unavailable).Suggestion, "damaged")
	refused(t, p.Do("POST", "/executions", `{"capability": "command.test"}`), 503, fault.Unavailable)
	succeeded(t, p.get(id))
}

func TestSoakAStaleIndexLockLosesNothing(t *testing.T) {
	t.Parallel()
	p, people := newMirror(t, planConfig+"records: {commit: true}")
	lock := filepath.Join(p.repo.Dir, ".git", "index.lock")
	must(t, os.WriteFile(lock, nil, 0o600))
	equal(t, "a run's being evidence", p.Run("command.test", "").Evidence, true)
	written := succeeded(t, p.Run("intent.propose", `{"statement": "Prices add up"}`))
	contains(t, written.Diagnostics[0].Summary, "written but not committed", "index.lock")
	commit := publish(people, "new", "")
	contains(t, string(show(p.Run("repository.sync", "").Error)), "index.lock")

	must(t, os.Remove(lock))
	equal(t, "HEAD", succeeded(t, p.Run("repository.sync", "")).Repository.EndCommit, commit)
	contains(t, p.Do("GET", "/intents", "").Body, "Prices add up")
}

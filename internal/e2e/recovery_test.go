package e2e

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
)

const queueBehindAWriter = `
commands:
  hold: {effect: repository_mutation, run: 'exec 3> "$PIPES/alive"; echo x > half; echo started; read _ < "$PIPES/go"'}
  next: {effect: repository_mutation, run: echo once >> next}
  private: {effect: repository_mutation, run: "true", params: {key: {type: string, secret: true}}}
`

// holding returns a project in which a writer runs until it is released.
func holding(t *testing.T, options ...harness.Option) (p *project, id string, dead <-chan struct{}, release func()) {
	p = newProject(t, queueBehindAWriter, options...)
	dead, release = p.lifeline("alive"), p.latch("go")
	id = p.Start("command.hold", "").ID
	p.AwaitLog(id, "started")
	return p, id, dead, release
}

func TestAfterKillNothingStaysRunningAndTheQueueGoesOn(t *testing.T) {
	t.Parallel()
	p, id, dead, _ := holding(t)
	queued, private := p.Start("command.next", ""), p.Start("command.private", `{"key":"hunter2"}`)
	p.Kill()
	<-dead
	p.Restart()

	x := p.get(id)
	failedWith(t, x, "interrupted")
	equal(t, "log", p.Log(id), "started\n")
	equal(t, "step", x.Steps[0].State, execution.Failed)
	if stamp := x.Repository; stamp.Commit == "" || stamp.EndTree != "" || stamp.ChangedPaths != nil || stamp.Undisturbed != nil || x.DurationMS != nil {
		t.Fatalf("want a start stamp and no end: %s", show(x))
	}
	equal(t, "the queued run's changes", changes(succeeded(t, p.Wait(queued.ID))), []string{"added next"})
	equal(t, "its work", readFile(t, p.Dir, "next"), "once\n")
	failedWith(t, p.get(private.ID), "interrupted")

	var lines int
	must(t, p.database().QueryRow(`SELECT count(*) FROM ledger`).Scan(&lines))
	equal(t, "ledger lines", lines, 3)
}

func TestAStopInterruptsWhatRunsAndKeepsTheQueue(t *testing.T) {
	t.Parallel()
	p, id, dead, _ := holding(t)
	queued := p.Start("command.next", "")
	p.Stop()
	<-dead
	if _, err := os.Stat(filepath.Join(p.Dir, "next")); err == nil {
		t.Fatal("a queued run started while the server stopped")
	}
	p.Restart()
	failedWith(t, p.get(id), "interrupted")
	equal(t, "changes", changes(p.get(id)), []string{"added half"})
	succeeded(t, p.Wait(queued.ID))
}

func TestADrainLetsARunFinishAndStartsNoOther(t *testing.T) {
	t.Parallel()
	p, id, _, release := holding(t, harness.Args("--drain", "1m"))
	must(t, syscall.Kill(p.PID, syscall.SIGTERM))
	for p.Do("POST", "/executions?wait=1m", `{"capability":"repository.status"}`).Status != 503 {
		t.Log("the signal has not arrived yet")
	}
	watcher := p.stream("/executions/"+id+"/events", "")
	release()
	var last string
	for _, data, ok := watcher.next(); ok; _, data, ok = watcher.next() {
		last = data
	}
	equal(t, "the last event that a watcher saw", decode[execution.Event](t, last).Type, execution.EventCompleted)
	p.Kill() // it is stopping already, and may be past handling signals
	p.Restart()
	succeeded(t, p.get(id))
}

func TestAQueuedRunIsRefusedWhenItsTermsChange(t *testing.T) {
	t.Parallel()
	p, _, _, release := holding(t)
	changed, edited := p.Start("command.private", `{"key":"hunter2"}`), p.Start("command.next", "")
	p.repo.Write("majordomus.yaml", strings.NewReplacer("params: {key", "role: admin, params: {key", "echo once", "echo edited").Replace(queueBehindAWriter))
	release()
	failedWith(t, p.Wait(changed.ID), "refused")
	succeeded(t, p.Wait(edited.ID))
	equal(t, "the work of the definition at its start", readFile(t, p.Dir, "next"), "edited\n")
}

func TestOneDataFolderAdmitsOneServer(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	second := harness.CLI(t, p.Dir, "serve", "--listen", "127.0.0.1:0")
	if second.Code != 15 || !strings.Contains(second.Stderr, "another server") {
		t.Fatalf("%+v", second)
	}
}

package engine

import (
	"context"
	"fmt"
	"log/slog"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/git/gittest"
	"github.com/majordomus/majordomus/internal/notice"
	"github.com/majordomus/majordomus/internal/store"
)

func TestMain(m *testing.M) {
	gittest.Isolate()
	goleak.VerifyTestMain(m)
}

// rig is an engine with two slots, whose capabilities announce their start and
// then wait to be finished.
type rig struct {
	*Engine
	t       *testing.T
	started chan started
}

type started struct {
	id     string
	finish chan func() error
}

func (s started) succeed() { s.finish <- func() error { return nil } }

func newRig(t *testing.T) *rig {
	repo := gittest.New(t)
	repo.Write("a", "a")
	repo.Commit("First")
	db, err := store.Open(t.Context(), t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	r := &rig{t: t, started: make(chan started, 16), Engine: New(Options{
		Registry: capability.NewRegistry(), Store: db, Stamper: git.NewStamper(repo.Dir, t.TempDir()), Feed: notice.NewFeed(),
		Logger: slog.New(slog.DiscardHandler), Now: time.Now, Secrets: func() []string { return []string{"hunter2"} },
		Judge:       &evidence.Judges{Now: time.Now, Policy: func() (*config.Config, error) { return config.Parse([]byte("commands: {test: {run: x}}")) }},
		Concurrency: 2, Patience: time.Hour,
	})}
	for _, d := range []capability.Descriptor{
		{ID: "reader", Kind: capability.Process, Effect: execution.Read},
		{ID: "writer", Kind: capability.Process, Effect: execution.RepositoryMutation},
		{ID: "record", Kind: capability.Builtin, Effect: execution.RepositoryMutation},
		{ID: "note", Kind: capability.Builtin, Effect: execution.StateMutation},
	} {
		r.registry.Register(capability.New(d, r.handler))
	}
	t.Cleanup(func() {
		r.Shutdown(t.Context()) // that context has ended, so there is no drain
		_, _ = r.stamper.Close(), db.Close()
	})
	return r
}

func (r *rig) handler(ctx context.Context, call capability.Call, _ struct{}) (*struct{}, error) {
	s := started{call.Execution().ID, make(chan func() error)}
	r.started <- s
	select {
	case result := <-s.finish:
		return nil, result()
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
}

func (r *rig) try(id, parent string) (execution.Execution, error) {
	return r.Start(auth.WithCaller(r.t.Context(), auth.Caller{Role: auth.Admin, ParentID: parent}), execution.Request{Capability: id}, "")
}

func (r *rig) start(id, parent string) string {
	r.t.Helper()
	x, err := r.try(id, parent)
	if err != nil {
		r.t.Fatal(err)
	}
	return x.ID
}

// next checks which execution is the next to start.
func (r *rig) next(id string) started {
	r.t.Helper()
	s := <-r.started
	if s.id != id {
		r.t.Fatalf("%s started, want %s", s.id, id)
	}
	return s
}

func (r *rig) wait(id string) execution.Execution {
	r.t.Helper()
	x, err := r.Wait(r.t.Context(), id, time.Minute)
	if err != nil {
		r.t.Fatal(err)
	}
	return x
}

// waiting checks that an execution has not been let through its gate.
func (r *rig) waiting(id string) {
	r.t.Helper()
	if isClosed(r.find(id).ticket.admitted) {
		r.t.Fatalf("%s was admitted", id)
	}
}

func TestReadersShareTheSlotsAndBuiltinsNeedNone(t *testing.T) {
	r := newRig(t)
	first := r.next(r.start("reader", ""))
	r.next(r.start("reader", ""))
	third := r.start("reader", "")
	r.next(r.start("note", ""))
	r.next(r.start("writer", ""))
	r.waiting(third)
	first.succeed()
	r.next(third)
}

func TestWritersGoInOrderAndRecordsGoNext(t *testing.T) {
	r := newRig(t)
	holder := r.next(r.start("writer", ""))
	a, b, record1, record2 := r.start("writer", ""), r.start("writer", ""), r.start("record", ""), r.start("record", "")
	holder.succeed()
	for _, id := range []string{record1, record2, a, b} {
		r.next(id).succeed()
	}
}

func TestARecordThatWaitsTooLongNamesTheHolder(t *testing.T) {
	r := newRig(t)
	r.patience = time.Millisecond
	holder := r.next(r.start("writer", ""))
	if x := r.wait(r.start("record", "")); !fault.Is(x.Error, fault.Busy) || !strings.Contains(x.Error.Message, holder.id) {
		t.Fatalf("got %+v", x.Error)
	}
}

func TestAWriterLeftBehindKeepsItsParentsTurn(t *testing.T) {
	r := newRig(t)
	parent := r.next(r.start("writer", ""))
	outsider := r.start("writer", "")
	child := r.next(r.start("writer", parent.id))
	sibling := r.start("writer", parent.id)
	r.waiting(sibling)
	parent.succeed()
	r.wait(parent.id)
	child.succeed()
	last := r.next(sibling)
	r.waiting(outsider)
	last.succeed()
	r.next(outsider)
}

func TestAFullQueueRefusesUntilSomethingIsCancelled(t *testing.T) {
	r := newRig(t)
	r.next(r.start("writer", ""))
	var last string
	for range MaxQueued {
		last = r.start("writer", "")
	}
	if _, err := r.try("writer", ""); !fault.Is(err, fault.Busy) {
		t.Fatalf("got %v", err)
	}
	if _, err := r.Cancel(auth.WithCaller(t.Context(), auth.Caller{Role: auth.Operator}), last); err != nil {
		t.Fatal(err)
	}
	if x := r.wait(last); x.State != execution.Cancelled || x.Repository != nil || x.StartedAt != nil {
		t.Fatalf("got %+v", x)
	}
	r.start("writer", "")
}

func TestAHandlerThatPanicsFailsOnlyItsOwnExecution(t *testing.T) {
	r := newRig(t)
	s := r.next(r.start("writer", ""))
	s.finish <- func() error { panic(fmt.Errorf("bad key hunter2")) }
	if x := r.wait(s.id); x.Error.Code != fault.Internal || x.Error.Message != "writer panicked: bad key ***" || x.Repository.ChangedPaths == nil {
		t.Fatalf("got %+v", x)
	}
	r.next(r.start("writer", ""))
}

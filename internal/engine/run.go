package engine

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/journal"
	"github.com/majordomus/majordomus/internal/secret"
	"github.com/majordomus/majordomus/internal/store"
)

// run is an unfinished execution, and what only this process knows of it.
type run struct {
	engine    *Engine
	id        string
	kind      capability.Kind
	caller    auth.Caller
	admission store.Admission
	// input is the real one, secrets included.
	input json.RawMessage
	// attachment came from the capability's own route.
	attachment any
	// secrets came from its input and its ancestors' inputs.
	secrets []string

	parent *run
	depth  int
	ticket *ticket
	// inner is the turn among the writers that a writer starts.
	inner  *gate
	queued bool // guarded by engine.mu

	// ctx ends, with the reason as its cause, when the run is told to stop.
	ctx  context.Context
	stop context.CancelCauseFunc

	committing sync.Mutex
	current    atomic.Pointer[snapshot]
	// abandoned says that the server stopped while the disk refused its record.
	abandoned atomic.Bool
}

func (e *Engine) newRun(caller auth.Caller, d capability.Descriptor) *run {
	r := &run{engine: e, kind: d.Kind, caller: caller}
	r.ctx, r.stop = context.WithCancelCause(auth.WithCaller(context.Background(), caller))
	if d.Effect == execution.RepositoryMutation && !d.Isolated {
		r.inner = newGate(1)
	}
	return r
}

func (r *run) wasStopped() bool { return r.ctx.Err() != nil }

// conduct takes a run from the queue to its end.
func (r *run) conduct() {
	defer r.retire()
	err := r.awaitAdmission()
	if err == nil {
		err = r.execute()
	}
	// A run that the server's stop kept from starting stays queued.
	if err != nil && !errors.Is(err, errStopping) && !errors.Is(err, errShutdown) {
		r.persist(r.engine.ending(err, execution.EventData{}))
	}
}

// awaitAdmission waits for the run's slot or turn.
func (r *run) awaitAdmission() error {
	var draining <-chan struct{}
	if r.parent == nil && r.ticket != nil {
		draining = r.engine.draining
	}
	if r.ticket != nil {
		var impatient <-chan time.Time
		if r.ticket.urgent {
			impatient = time.After(r.engine.Patience)
		}
		select {
		case <-r.ticket.admitted:
		case <-r.ctx.Done():
		case <-draining:
		case <-impatient:
			return fault.New(fault.Busy, "%s has held the checkout for more than %s", r.ticket.gate.holder(), r.engine.Patience).
				Suggest("Try again when it has finished, or cancel it.")
		}
	}
	if err := context.Cause(r.ctx); err != nil || !isClosed(draining) {
		return err
	}
	return errStopping
}

// execute stamps the run, calls its handler and records its end. It returns an
// error only if the run never started.
func (r *run) execute() error {
	// Stamp first: an edit to the definition after that disturbs the run, and cannot hide.
	site, err := r.enter()
	if err != nil {
		return err
	}
	defer site.leave()
	c, err := r.engine.definition(r.current.Load().Execution.Capability, r.admission)
	if err != nil {
		return err
	}

	token, revoke := r.engine.issueToken(r)
	masker := secret.NewMasker(r.engine.Secrets()...).With(r.secrets...).With(token)
	diary := journal.New(func(events []execution.Event) { r.persist(events...) }, masker, r.engine.Now)

	// The start is durable before anything runs, so a crash can never run it twice.
	start := &site.start.Repository
	start.Subject, start.Redefined = masker.String(start.Subject), c.Isolated && !c.DefinedAt(site.root)
	if err := r.begin(site.start, site.root); err != nil {
		revoke()
		diary.Close()
		return err
	}
	call := &call{Journal: diary, run: r, token: token, masker: masker}
	output, err := r.handle(c, call)
	revoke()
	if cause := context.Cause(r.ctx); err != nil && cause != nil {
		err = cause
		r.stopDescendants()
	}

	end := site.end(context.WithoutCancel(r.ctx), c.Effect)
	for _, diagnostic := range end.Diagnostics {
		diary.Diagnose(diagnostic)
	}
	call.finish(outcome{output, err, &end.Repository})
	return nil
}

// definition returns the capability as it is now, if the terms on which the
// run was queued still hold.
func (e *Engine) definition(id string, admission store.Admission) (*capability.Capability, error) {
	c, err := e.Registry.Get(id)
	if err != nil {
		cause := fault.From(err)
		return nil, fault.New(fault.Refused, "%s could not be read when its turn came: %s", id, cause.Message).Suggest("%s", cause.Suggestion)
	}
	if c.Fingerprint() != admission.Fingerprint {
		return nil, fault.New(fault.Refused, "the effect, role, parameters or workspace of %s changed while it was queued", id).
			Suggest("Look at its new definition, and start it again.")
	}
	return c, nil
}

// handle calls the handler, within its timeout.
func (r *run) handle(c *capability.Capability, call capability.Call) (output any, err error) {
	if c.Timeout > 0 {
		timer := time.AfterFunc(c.Timeout, func() {
			r.stop(capability.TimedOut(c.ID, c.Timeout))
			r.stopDescendants()
		})
		defer timer.Stop()
	}
	defer func() {
		if cause := recover(); cause != nil {
			r.engine.Logger.Error("a capability panicked", "execution", r.id, "cause", cause, "stack", string(debug.Stack()))
			err = fmt.Errorf("%s panicked: %v", c.ID, cause)
		}
	}()
	return c.Run(r.ctx, call, r.input)
}

// retire forgets the run and gives up its place.
func (r *run) retire() {
	e := r.engine
	e.dequeue(r)
	e.mu.Lock()
	delete(e.live, r.id)
	e.mu.Unlock()

	if r.inner != nil {
		// Writers that it started and left behind still work within its turn.
		<-r.inner.enter(r.id, false).admitted
	}
	if r.ticket != nil {
		r.ticket.leave()
	}
}

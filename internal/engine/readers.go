package engine

import (
	"context"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
)

// AwaitReaders waits until no check runs in the served checkout, or ctx ends. Moving that checkout would void them.
func (e *Engine) AwaitReaders(ctx context.Context) {
	for {
		changed := e.feed.Changed()
		if !e.hasReaders() {
			return
		}
		select {
		case <-changed:
		case <-ctx.Done():
			return
		}
	}
}

func (e *Engine) hasReaders() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	for _, r := range e.live {
		x := r.current.Load().Execution
		if r.kind == capability.Process && x.Effect != execution.RepositoryMutation && x.Revision == nil && r.isAdmitted() && !x.State.Final() {
			return true
		}
	}
	for _, open := range e.reports {
		if open.inServedCheckout {
			return true
		}
	}
	return false
}

// isAdmitted reports whether the run no longer waits at a gate. The caller holds engine.mu.
func (r *run) isAdmitted() bool { return r.ticket == nil || isClosed(r.ticket.admitted) }

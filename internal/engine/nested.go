package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/envelope"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/fault"
)

type tokenHash [sha256.Size]byte

var errParentEnded = fault.New(fault.Unauthorized, "this MAJORDOMUS_TOKEN belongs to an execution that has ended, or that has not reached this server").
	Suggest("Unset MAJORDOMUS_TOKEN, or make the call while that command is still running.")

// IsChildToken reports whether a token has the form that a child process gets.
func IsChildToken(token string) bool { return strings.HasPrefix(token, auth.ChildTokenPrefix) }

// ChildCaller returns who a child process's token acts as.
func (e *Engine) ChildCaller(token string) (auth.Caller, error) {
	hash := sha256.Sum256([]byte(token))
	inHex := hex.EncodeToString(hash[:])
	e.mu.Lock()
	defer e.mu.Unlock()
	if r := e.byToken[hash]; r != nil {
		return r.caller.AsChildOf(r.id), nil
	}
	for _, open := range e.reports {
		if open.childHash == inHex {
			return open.child, nil
		}
	}
	return auth.Caller{}, errParentEnded
}

// acceptToken lets a token act as r until it is revoked.
func (e *Engine) acceptToken(r *run, token string) (revoke func()) {
	hash := tokenHash(sha256.Sum256([]byte(token)))
	e.mu.Lock()
	defer e.mu.Unlock()
	e.byToken[hash] = r
	return func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		delete(e.byToken, hash)
	}
}

// ancestry is what an execution has from those that started it, wherever they run.
type ancestry struct {
	// parent is the nearest of them that runs on this server.
	parent *run
	depth  int
	// secrets came from their inputs, and from its own.
	secrets []string
}

// ancestryUnder returns that of an execution which another one starts. The id is empty where none does.
func (e *Engine) ancestryUnder(parentID string) (ancestry, error) {
	if parentID == "" {
		return ancestry{}, nil
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	var inherited ancestry
	if here := e.live[parentID]; here != nil {
		inherited = here.ancestry
		inherited.parent = here
	} else if elsewhere := e.reports[parentID]; elsewhere != nil {
		inherited = elsewhere.ancestry
	} else {
		return inherited, errParentEnded
	}
	inherited.depth++
	return inherited, envelope.CheckDepth(inherited.depth)
}

// with returns the same ancestry with more secrets.
func (a ancestry) with(secrets ...string) ancestry {
	a.secrets = slices.Concat(a.secrets, secrets)
	return a
}

// gateOf returns the gate at which r waits, or nil. A nested run never waits
// at a gate that one of its ancestors holds. The caller holds e.mu.
func (e *Engine) gateOf(r *run) *gate {
	if r.inner != nil {
		for ancestor := r.parent; ancestor != nil; ancestor = ancestor.parent {
			if ancestor.inner != nil && e.live[ancestor.id] != nil {
				return ancestor.inner
			}
		}
		return e.turn
	}
	if r.kind == capability.Process && !r.isInsideProcess() {
		return e.slots
	}
	return nil
}

func (r *run) isInsideProcess() bool {
	for ancestor := r.parent; ancestor != nil; ancestor = ancestor.parent {
		if ancestor.kind == capability.Process {
			return true
		}
	}
	return false
}

// descendants returns the unfinished runs that r started, at any depth.
func (r *run) descendants() []*run {
	return r.engine.runs(func(other *run) bool {
		for ancestor := other.parent; ancestor != nil; ancestor = ancestor.parent {
			if ancestor == r {
				return true
			}
		}
		return false
	})
}

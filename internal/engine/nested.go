package engine

import (
	"crypto/rand"
	"crypto/sha256"
	"strings"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/fault"
)

const childTokenPrefix = "mjx_"

type tokenHash [sha256.Size]byte

var errParentEnded = fault.New(fault.Unauthorized, "this MAJORDOMUS_TOKEN belonged to an execution that has ended").
	Suggest("Unset MAJORDOMUS_TOKEN, or make the call while that command is still running.")

// IsChildToken reports whether a token has the form that a child process gets.
func IsChildToken(token string) bool { return strings.HasPrefix(token, childTokenPrefix) }

// ChildCaller returns who a child process's token acts as.
func (e *Engine) ChildCaller(token string) (auth.Caller, error) {
	e.mu.Lock()
	r := e.byToken[sha256.Sum256([]byte(token))]
	e.mu.Unlock()
	if r == nil {
		return auth.Caller{}, errParentEnded
	}
	caller := r.caller
	caller.ParentID = r.id
	if caller.Role.Covers(auth.Operator) {
		caller.Role = auth.Operator
	}
	return caller, nil
}

// issueToken returns a token that acts as r until it is revoked.
func (e *Engine) issueToken(r *run) (token string, revoke func()) {
	token = childTokenPrefix + rand.Text()
	hash := tokenHash(sha256.Sum256([]byte(token)))
	e.mu.Lock()
	defer e.mu.Unlock()
	e.byToken[hash] = r
	return token, func() {
		e.mu.Lock()
		defer e.mu.Unlock()
		delete(e.byToken, hash)
	}
}

// adopt links r to the execution whose process started it, if there is one.
func (e *Engine) adopt(r *run) error {
	if r.caller.ParentID == "" {
		return nil
	}
	if r.parent = e.find(r.caller.ParentID); r.parent == nil {
		return errParentEnded
	}
	if r.depth = r.parent.depth + 1; r.depth > MaxDepth {
		return fault.New(fault.Refused, "executions may start one another to a depth of %d, and this would be one more", MaxDepth).
			Suggest("Look for a command that runs itself.")
	}
	r.secrets = r.parent.secrets
	return nil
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
	if r.kind == capability.Process && r.parent == nil {
		return e.slots
	}
	return nil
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

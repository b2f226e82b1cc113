package engine

import (
	"crypto/rand"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/fault"
)

type tokenHash [sha256.Size]byte

var errParentEnded = fault.New(fault.Unauthorized, "this MAJORDOMUS_TOKEN belonged to an execution that has ended").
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

// issueToken returns a token that acts as r until it is revoked.
func (e *Engine) issueToken(r *run) (token string, revoke func()) {
	token = auth.ChildTokenPrefix + rand.Text()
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
	e.mu.Lock()
	parent, elsewhere := e.live[r.caller.ParentID], e.reports[r.caller.ParentID] != nil
	e.mu.Unlock()
	if elsewhere {
		return nil // it holds no slot or turn here
	}
	if r.parent = parent; parent == nil {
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

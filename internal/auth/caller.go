package auth

import (
	"context"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

// Caller is who stands behind a call. The zero Caller may do nothing.
type Caller struct {
	Actor execution.Actor
	Role  Role
	// Person names the signed-in person who calls, or who made the token. It is empty for others.
	Person string
	// Job is set for a CI job that came in by its ID token, and for its runs' processes.
	Job *Job
	// TaskID is the task that the call is made for.
	TaskID string
	// ParentID is the execution whose process is calling.
	ParentID string
	// Unheard has a mark for each failure whose report still waits on the caller's disk.
	Unheard []string
	// Secrets are those of the caller's own that the request holds.
	Secrets []string
	// Grant ends, with the reason as its cause, when the caller's token does. It may be nil.
	Grant context.Context
}

// Require refuses a caller whose role is below least. action completes the
// sentence "… needs the role".
func (c Caller) Require(least Role, action string) error {
	if c.Role.Covers(least) {
		return nil
	}
	refusal := fault.New(fault.Forbidden, "%s needs the role %s, and this call has the role %s", action, least, c.Role)
	if c.ParentID != "" && least == Admin {
		return refusal.Suggest("A running command acts as an operator at most. Start it from outside that command.")
	}
	return refusal.Suggest("Ask an admin for a token with the role %s.", least)
}

// ChildTokenPrefix starts the token that a child process gets.
const ChildTokenPrefix = "mjx_"

// AsChildOf returns who a process of the caller's execution acts as.
func (c Caller) AsChildOf(executionID string) Caller {
	c.ParentID = executionID
	if c.Role.Covers(Operator) {
		c.Role = Operator
	}
	return c
}

type callerKey struct{}

// WithCaller returns a context that carries the caller.
func WithCaller(ctx context.Context, caller Caller) context.Context {
	return context.WithValue(ctx, callerKey{}, caller)
}

// CallerFrom returns the caller that ctx carries.
func CallerFrom(ctx context.Context) Caller {
	caller, _ := ctx.Value(callerKey{}).(Caller)
	return caller
}

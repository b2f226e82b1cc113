package engine

import (
	"context"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
)

func TestAPanicInACommitCallbackFailsItsRunOnce(t *testing.T) {
	r := newRig(t)
	var attempts atomic.Int32
	buggy := capability.Descriptor{ID: "buggy", Kind: capability.Builtin, Effect: execution.StateMutation}
	r.registry.Register(capability.New(buggy, func(_ context.Context, call capability.Call, _ struct{}) (*struct{}, error) {
		call.Commit(func(*store.Tx) error {
			attempts.Add(1)
			panic("a bug near hunter2")
		})
		return &struct{}{}, nil
	}))

	x := r.wait(r.start("buggy", ""))
	if x.State != execution.Failed || x.Error.Code != fault.Internal || attempts.Load() != 1 {
		t.Fatalf("it is %s with %+v after %d attempts", x.State, x.Error, attempts.Load())
	}
	if message := x.Error.Message; !strings.Contains(message, "a bug") || strings.Contains(message, "hunter2") {
		t.Errorf("the message should give the cause, masked: %q", message)
	}
}

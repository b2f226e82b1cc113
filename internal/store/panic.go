package store

import (
	"fmt"
	"runtime/debug"
)

// PanicError is what Write returns when its change panicked. Nothing was
// written, and trying the same change again would not help.
type PanicError struct{ Cause any }

func (e *PanicError) Error() string {
	return fmt.Sprintf("a change to the record panicked: %v", e.Cause)
}

// contain keeps a caller's panic from ending the writer, which all callers share.
func (s *Store) contain(f func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			s.Logger.Error("a commit callback panicked", "cause", cause, "stack", string(debug.Stack()))
			err = &PanicError{Cause: cause}
		}
	}()
	return f()
}

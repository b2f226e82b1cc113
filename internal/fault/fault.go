// Package fault is the one error model. Every surface maps its codes: to an
// HTTP status, an exit code or a tool error.
package fault

import (
	"errors"
	"fmt"
)

// Code says what kind of thing went wrong. Programs branch on it.
type Code string // @name ErrorCode

// A request can be refused with these.
const (
	InvalidInput Code = "invalid_input"
	TooLarge     Code = "too_large"
	Unauthorized Code = "unauthorized"
	Forbidden    Code = "forbidden"
	NotFound     Code = "not_found"
	Unmet        Code = "unmet"
	Refused      Code = "refused"
	Busy         Code = "busy"
	Unavailable  Code = "unavailable"
	Internal     Code = "internal"
)

// Only an execution can fail with these.
const (
	CommandFailed Code = "command_failed"
	Timeout       Code = "timeout"
	Interrupted   Code = "interrupted"
	Lost          Code = "lost"
)

// Codes lists every code.
var Codes = []Code{
	InvalidInput, TooLarge, Unauthorized, Forbidden, NotFound, Unmet, Refused, Busy, Unavailable, Internal,
	CommandFailed, Timeout, Interrupted, Lost,
}

// Cause narrows a Code, for a program that treats one error apart.
type Cause string // @name ErrorCause

// The causes.
const (
	// NothingToCheck is a question about `verified` that names no command, where there is no verify list.
	NothingToCheck Cause = "nothing_to_check"
	// NoJudge is a question about evidence while the served majordomus.yaml cannot be read.
	NoJudge Cause = "no_judge"
)

// Error names a cause and, where there is one, a remedy.
type Error struct {
	Code Code `json:"code"`
	// Tells one kind of error from others of its code.
	Cause   Cause  `json:"cause,omitempty"`
	Message string `json:"message"`
	// What to do about it.
	Suggestion string `json:"suggestion,omitempty"`
	// The execution that failed, where there is one.
	ExecutionID string `json:"execution_id,omitempty"`
	// With nothing_to_check, the gates that could be asked instead.
	Gates []string `json:"gates,omitempty"`
} // @name Error

// Response is the body of every HTTP error.
type Response struct {
	Error *Error `json:"error"`
} // @name ErrorResponse

// New returns an error with a formatted message.
func New(code Code, format string, args ...any) *Error {
	return &Error{Code: code, Message: fmt.Sprintf(format, args...)}
}

// Suggest returns a copy of e that names a remedy.
func (e *Error) Suggest(format string, args ...any) *Error {
	suggested := *e
	suggested.Suggestion = fmt.Sprintf(format, args...)
	return &suggested
}

// Because returns a copy of e with a cause.
func (e *Error) Because(cause Cause) *Error {
	narrowed := *e
	narrowed.Cause = cause
	return &narrowed
}

func (e *Error) Error() string { return e.Message }

// From returns the Error in err's chain. Anything else is an internal error.
func From(err error) *Error {
	if known, ok := errors.AsType[*Error](err); ok {
		return known
	}
	return &Error{Code: Internal, Message: err.Error()}
}

// Is reports whether err has the code.
func Is(err error, code Code) bool {
	return err != nil && From(err).Code == code
}

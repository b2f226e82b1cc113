package envelope

import (
	"strconv"

	"github.com/majordomus/majordomus/internal/fault"
)

// MaxDepth is how deeply runs may start one another.
const MaxDepth = 4

// DepthVariable tells a run's processes the depth of a run that they start.
// With it `exec` ends a recursion even while the server is away.
const DepthVariable = "MAJORDOMUS_DEPTH"

// CheckDepth refuses a run that has too many ancestors.
func CheckDepth(ancestors int) error {
	if ancestors <= MaxDepth {
		return nil
	}
	return fault.New(fault.Refused, "executions may start one another to a depth of %d, and this would be one more", MaxDepth).
		Suggest("Look for a command that runs itself.")
}

// ChildEnv returns the variables with which the run's processes call back. The address and the id may be unknown.
// The token is always given: a call without it would not be known as this run's, and could lend it another content's result.
func (e *Envelope) ChildEnv(url, id string, ancestors int) []string {
	env := []string{"MAJORDOMUS_TOKEN=" + e.Token, DepthVariable + "=" + strconv.Itoa(ancestors+1)}
	if url != "" {
		env = append(env, "MAJORDOMUS_URL="+url)
	}
	if id != "" {
		env = append(env, "MAJORDOMUS_EXECUTION="+id)
	}
	return env
}

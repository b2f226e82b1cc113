package capability

import (
	"io"

	"github.com/majordomus/majordomus/internal/execution"
)

// Reporter takes what a run has to say while it runs. Secrets are masked
// behind it. Its methods are safe for concurrent use.
type Reporter interface {
	// Log returns the writer of one stream of the log.
	Log(execution.Stream) io.Writer
	// Step opens a step. Call the result with the state in which it ended.
	Step(name string) (end func(execution.State))
	Progress(execution.Progress)
	Diagnose(execution.Diagnostic)
}

// Call is a handler's view of its own execution.
type Call interface {
	Reporter
	// Execution returns the record as it stands, with its start stamp.
	Execution() execution.Execution
	// ChildEnv returns the variables with which a child process calls back as
	// this execution: MAJORDOMUS_URL, MAJORDOMUS_TOKEN and MAJORDOMUS_EXECUTION.
	ChildEnv() []string
}

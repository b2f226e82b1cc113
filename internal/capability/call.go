package capability

import (
	"io"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/secret"
	"github.com/majordomus/majordomus/internal/store"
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
	// Masker knows the secrets of this execution, for text that goes elsewhere.
	Masker() *secret.Masker
	// Attachment returns what the capability's own route handed over beside the input.
	Attachment() any

	// Record gives the execution its own ledger line, in place of execution.finished.
	Record(ledgerline.Entry)
	// Commit runs change in the transaction that ends the execution, if the
	// handler succeeds. change may still fill in the output and call Record.
	// If change fails, it is undone and the execution fails with its error, but
	// after Record an Unmet error keeps that line and the output.
	// change runs again after a failure of the disk, and must not block.
	Commit(change func(*store.Tx) error)
}

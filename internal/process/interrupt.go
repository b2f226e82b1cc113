package process

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// ErrSIGINT is the cause of a context's end that makes Run pass that signal on to the program.
var ErrSIGINT = fmt.Errorf("%w by SIGINT", context.Canceled)

// EndBySIGINT ends us as Ctrl-C does: a shell stops its loop or script for nothing less.
// With wholeJob, our group gets the signal too, as it would have if we had held the terminal.
// It returns where the signal cannot end us.
func EndBySIGINT(wholeJob bool) {
	target := os.Getpid()
	if target == 1 { // a container's first process outlives its own signals
		return
	}
	if wholeJob {
		target = 0
	}
	signal.Reset(syscall.SIGINT)
	_ = syscall.Kill(target, syscall.SIGINT)
	time.Sleep(time.Second) // another thread may take the signal
}

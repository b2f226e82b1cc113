package process

import (
	"context"
	"fmt"
	"os"
	"os/signal"
	"syscall"
	"time"
)

// ErrSIGINT makes Run send the program SIGINT before SIGTERM, when it is the cause of the context's end.
var ErrSIGINT = fmt.Errorf("%w by SIGINT", context.Canceled)

// EndBySIGINT ends us as Ctrl-C does, since a shell leaves its loop or script only if a command died of that signal.
// With wholeJob, our group gets the signal too, as it would have if we had held the terminal.
// It returns only if the signal cannot end us.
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

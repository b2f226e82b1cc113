package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"

	"github.com/majordomus/majordomus/internal/process"
)

// interruption remembers a Ctrl-C that was caught, so that the program can end by it once it has tidied up.
type interruption struct {
	// caught holds a SIGINT that came to us.
	caught chan os.Signal
	// atCommand says that the Ctrl-C went to a command that had the terminal, and not to us.
	atCommand bool
}

// notify sends SIGINT, SIGTERM and the other signals to a channel, until stop is called.
func (i *interruption) notify(signals chan<- os.Signal, others ...os.Signal) (stop func()) {
	signal.Notify(i.caught, os.Interrupt)
	signal.Notify(signals, append(others, os.Interrupt, syscall.SIGTERM)...)
	return func() {
		signal.Stop(signals)
		signal.Stop(i.caught)
	}
}

// context returns a context that SIGINT, SIGTERM or one of the others cancels. After SIGINT, the commands under it get that signal too.
func (i *interruption) context(parent context.Context, others ...os.Signal) (_ context.Context, stop func()) {
	ctx, cancel := context.WithCancelCause(parent)
	signals := make(chan os.Signal, 1)
	stopNotifying := i.notify(signals, others...)
	go func() {
		select {
		case got := <-signals:
			if got == os.Interrupt {
				cancel(process.ErrSIGINT)
			} else {
				cancel(nil)
			}
		case <-ctx.Done():
		}
	}()
	return ctx, func() {
		stopNotifying()
		cancel(nil)
	}
}

// passOn ends the program by SIGINT if it was interrupted.
func (i *interruption) passOn() {
	if i.atCommand || len(i.caught) > 0 {
		process.EndBySIGINT(i.atCommand)
	}
}

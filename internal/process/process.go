// Package process runs a program in a process group that ends with it, with
// its context, and with us.
package process

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/exec"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/term"
)

const (
	// DefaultGrace is the time from SIGTERM to SIGKILL.
	DefaultGrace = 5 * time.Second

	// linger lets a filter such as `> >(tee log)` finish after its command.
	linger = 200 * time.Millisecond
	// noExit is the exit code of a program that did not start.
	noExit = -1
)

// Spec says what to run.
type Spec struct {
	// Argv[0] is looked up in Env's PATH, or from Dir if it has a slash.
	Argv []string
	Dir  string
	// Env is the whole environment. Of two values for a name, the last counts.
	Env []string
	// Stdin is closed when nil. Run does not wait for a Read that blocks.
	Stdin io.Reader
	// A slow writer slows the program down; one that is nil or fails loses its
	// output. If both are the same writer, it gets the writes in order.
	Stdout, Stderr io.Writer
	// Grace is the time from SIGTERM to SIGKILL. Zero is DefaultGrace.
	Grace time.Duration
	// Terminal lets the program use ours, if we have one, as a shell would.
	// Without it, the program cannot open /dev/tty.
	Terminal bool
	// Screen makes stdout look like a terminal to the program.
	Screen bool
}

// MergeStreams sends stderr where stdout goes, as `2>&1` does.
func (s *Spec) MergeStreams() {
	s.Stderr = s.Stdout
	if s.Screen {
		// A pager reads its keys from stderr's terminal. That is now our stand-in, where it would wait for ever.
		s.Env = append(s.Env, "PAGER=cat", "GIT_PAGER=cat")
	}
}

// ErrInterrupted says that someone pressed Ctrl-C at a program that had the terminal.
var ErrInterrupted = errors.New("interrupted at the terminal")

// Run runs a program to its end, ends whatever it left in its group, and
// returns its exit code: 128+n after signal n.
//
// There is an error in three cases only. If the program could not start, the code
// is -1, and the error may be exec.ErrNotFound or fs.ErrPermission. If ctx
// ended it, the error is context.Cause(ctx). The third is ErrInterrupted, whatever
// the program made of that key.
func Run(ctx context.Context, spec Spec) (exitCode int, err error) {
	if ctx.Err() != nil {
		return noExit, context.Cause(ctx)
	}
	if len(spec.Argv) == 0 {
		return noExit, errors.New("there is no program to run")
	}
	path, err := LookPath(spec.Argv[0], spec.Dir, spec.Env)
	if err != nil {
		return noExit, err
	}
	// A nil Env would inherit ours.
	cmd := &exec.Cmd{Path: path, Args: spec.Argv, Dir: spec.Dir, Env: append([]string{}, spec.Env...)}

	out, err := captureOutput(cmd, spec)
	if err != nil {
		return noExit, err
	}
	defer out.finish() // after the group has ended, so that nothing more is to come

	group, err := newGroup()
	if err != nil {
		return noExit, err
	}
	defer group.end()
	grace := cmp.Or(spec.Grace, DefaultGrace)
	if spec.Terminal {
		var interrupted atomic.Bool
		lent := lendTerminal(group.id, spec.Screen && term.IsTerminal(syscall.Stdin), func() { interrupted.Store(true) })
		defer func() {
			killed := exitCode > 128
			lent.takeBack(killed)
			if interrupted.Load() && err == nil {
				err = ErrInterrupted
				group.awaitMembers(time.Now().Add(grace)) // they got the key too, and may still be tidying up
			}
		}()
	}

	if err := feedInput(cmd, spec.Stdin); err != nil {
		return noExit, err
	}
	if !spec.Terminal && hasTerminal() {
		err = group.startDetached(cmd)
	} else {
		err = group.start(cmd)
	}
	out.closeWriteEnds()
	if err != nil {
		return noExit, err
	}

	select {
	case <-group.exited:
		select {
		case <-out.done:
		case <-time.After(linger):
		}
	case <-ctx.Done():
		if err = context.Cause(ctx); errors.Is(err, ErrSIGINT) {
			group.ask(syscall.SIGINT, grace)
		}
		group.stop(grace)
	}
	return codeOf(cmd.ProcessState), err
}

func feedInput(cmd *exec.Cmd, stdin io.Reader) error {
	if _, isFile := stdin.(*os.File); isFile || stdin == nil {
		cmd.Stdin = stdin
		return nil
	}
	// exec's own copying would make Wait wait for whoever holds the pipe.
	pipe, err := cmd.StdinPipe()
	if err != nil {
		return err
	}
	go func() {
		_, _ = io.Copy(pipe, stdin) // a program need not read all of its input
		_ = pipe.Close()
	}()
	return nil
}

func codeOf(state *os.ProcessState) int {
	if state == nil {
		return noExit
	}
	if status, ok := state.Sys().(syscall.WaitStatus); ok && status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

package harness

import (
	"bytes"
	"context"
	"io"
	"os"
	"os/exec"
	"syscall"
	"testing"
	"time"
)

// Process is a program that a test has started.
type Process struct {
	// Stdin is closed by Wait.
	Stdin io.WriteCloser

	t              testing.TB
	ctx            context.Context
	cmd            *exec.Cmd
	stdout, stderr bytes.Buffer
}

// Begin starts a program in dir, with more variables. It ends with the test at the latest.
func Begin(t testing.TB, dir string, env []string, argv ...string) *Process {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), patience)
	p := &Process{t: t, ctx: ctx, cmd: exec.CommandContext(ctx, argv[0], argv[1:]...)}
	p.cmd.Dir, p.cmd.Env = dir, append(os.Environ(), env...)
	p.cmd.Stdout, p.cmd.Stderr, p.cmd.WaitDelay = &p.stdout, &p.stderr, time.Second
	p.cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true} // away from the terminal that runs the tests
	var err error
	if p.Stdin, err = p.cmd.StdinPipe(); err == nil {
		err = p.cmd.Start()
	}
	t.Cleanup(func() {
		cancel()
		_ = p.cmd.Wait() // most have been waited for
	})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

// Signal sends the program a signal.
func (p *Process) Signal(signal syscall.Signal) {
	p.t.Helper()
	if err := p.cmd.Process.Signal(signal); err != nil {
		p.t.Fatal(err)
	}
}

// Wait returns how the program ended.
func (p *Process) Wait() Result {
	p.t.Helper()
	_ = p.Stdin.Close()
	if err := p.cmd.Wait(); p.cmd.ProcessState == nil || p.ctx.Err() != nil {
		p.t.Fatalf("%q did not run to its end: %v\n%s", p.cmd.Args, err, &p.stderr)
	}
	return Result{Stdout: p.stdout.String(), Stderr: p.stderr.String(), Code: ExitCode(p.cmd.ProcessState)}
}

// ExitCode returns what a shell would read: 128+n after signal n.
func ExitCode(state *os.ProcessState) int {
	if status := state.Sys().(syscall.WaitStatus); status.Signaled() {
		return 128 + int(status.Signal())
	}
	return state.ExitCode()
}

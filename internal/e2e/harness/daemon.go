package harness

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"os"
	"os/exec"
	"strings"
	"syscall"
	"testing"
	"time"
)

// daemon is a program that runs until it is stopped, or its test ends.
type daemon struct {
	cmd    *exec.Cmd
	exited chan struct{}
}

// startDaemon returns the first line that a program prints, by which it says that it is ready.
func startDaemon(t testing.TB, dir string, env []string, argv ...string) (_ *daemon, line string) {
	t.Helper()
	var stderr bytes.Buffer
	d := &daemon{cmd: exec.CommandContext(context.WithoutCancel(t.Context()), argv[0], argv[1:]...), exited: make(chan struct{})}
	d.cmd.Dir, d.cmd.Env, d.cmd.Stderr, d.cmd.WaitDelay = dir, append(os.Environ(), env...), &stderr, time.Second
	stdout, err := d.cmd.StdoutPipe()
	if err = cmp.Or(err, d.cmd.Start()); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if d.Kill(); t.Failed() {
			t.Logf("the stderr of %s:\n%s", argv[1], &stderr)
		}
	})
	first := make(chan string, 1)
	go func() {
		defer close(d.exited)
		line, _ := bufio.NewReader(stdout).ReadString('\n')
		first <- strings.TrimSpace(line)
		_ = d.cmd.Wait() // Stop reads the state
	}()
	select {
	case line = <-first:
	case <-time.After(patience):
	}
	if line == "" {
		t.Fatalf("%q did not get ready", argv)
	}
	return d, line
}

// Signal does nothing to a program that has ended.
func (d *daemon) Signal(signal syscall.Signal) { _ = d.cmd.Process.Signal(signal) }

// Kill sends SIGKILL, and waits for the end.
func (d *daemon) Kill() {
	d.Signal(syscall.SIGKILL)
	<-d.exited
}

// Stop sends SIGTERM, and returns the exit code.
func (d *daemon) Stop() int {
	d.Signal(syscall.SIGTERM)
	defer time.AfterFunc(patience, d.Kill).Stop()
	<-d.exited
	return d.cmd.ProcessState.ExitCode()
}

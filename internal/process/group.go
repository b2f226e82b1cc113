package process

import (
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"os/signal"
	"syscall"
	"time"
)

// guardScript leads a group. Only we hold its stdin, so its read returns when
// we die, however we die, and it takes the group with it.
const guardScript = `trap '' HUP INT QUIT TERM PIPE ALRM USR1 USR2 TSTP TTIN TTOU; echo; read _; kill -s KILL 0`

const (
	pollInterval = 10 * time.Millisecond
	// killWait bounds the wait for a process that even SIGKILL does not end.
	killWait = time.Second
)

// group is a process group with a guard and one command.
type group struct {
	// id is the guard's pid. It cannot be reused until the guard is reaped.
	id    int
	guard *exec.Cmd
	// lifeline must stay referenced: were it collected, the guard would fire.
	lifeline io.Closer
	command  *os.Process
	// exited closes when the command has been reaped.
	exited chan struct{}
}

func newGroup() (*group, error) {
	restoreSignals()
	guard := &exec.Cmd{
		Path: "/bin/sh", Args: []string{"sh", "-c", guardScript, "majordomus-guard"},
		Dir: "/", Env: []string{}, SysProcAttr: &syscall.SysProcAttr{Setpgid: true},
	}
	lifeline, stdinErr := guard.StdinPipe()
	ready, stdoutErr := guard.StdoutPipe()
	if err := errors.Join(stdinErr, stdoutErr, guard.Start()); err != nil {
		// Not wrapped: it must not read as the program's own "permission denied".
		return nil, fmt.Errorf("cannot start the guard of a process group: %s", err.Error())
	}
	g := &group{id: guard.Process.Pid, guard: guard, lifeline: lifeline, exited: make(chan struct{})}
	if _, err := ready.Read(make([]byte, 1)); err != nil {
		g.end()
		return nil, fmt.Errorf("the guard of a process group ended early: %w", err)
	}
	return g, nil
}

// restoreSignals keeps children from inheriting what nohup or a shell's `&`
// made us ignore. An ignored signal survives exec and a caught one does not, so
// we catch those and still do nothing about them.
func restoreSignals() {
	for _, s := range []os.Signal{syscall.SIGHUP, syscall.SIGINT, syscall.SIGQUIT, syscall.SIGPIPE, syscall.SIGTERM} {
		if signal.Ignored(s) {
			signal.Notify(make(chan os.Signal, 1), s)
		}
	}
}

func (g *group) start(cmd *exec.Cmd) error {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pgid: g.id}
	if err := cmd.Start(); err != nil {
		return err
	}
	g.command = cmd.Process
	go func() {
		_ = cmd.Wait() // the result is in cmd.ProcessState
		close(g.exited)
	}()
	return nil
}

// stop sends the group SIGTERM, kills it after grace, and reaps the command.
func (g *group) stop(grace time.Duration) {
	g.ask(syscall.SIGTERM, grace)
	g.signal(syscall.SIGKILL)
	<-g.exited
}

// ask sends the group a signal, and gives it grace to end.
func (g *group) ask(s syscall.Signal, grace time.Duration) {
	g.signal(s)
	g.signal(syscall.SIGCONT) // a stopped process cannot act on a signal
	deadline := time.Now().Add(grace)
	select {
	case <-g.exited:
		g.awaitMembers(deadline)
	case <-time.After(grace):
	}
}

// signal reaches the group, and the command even if it has left for a group of
// its own, as `timeout` and `setsid` do. Failure means that nobody is there.
func (g *group) signal(s syscall.Signal) {
	_ = syscall.Kill(-g.id, s)
	select {
	case <-g.exited:
		return
	default:
	}
	switch id, err := syscall.Getpgid(g.command.Pid); {
	case err == nil && id == g.command.Pid:
		_ = syscall.Kill(-id, s)
	case err != nil || id != g.id:
		_ = g.command.Signal(s)
	}
}

// end kills what is left of the group, and waits until it is gone.
func (g *group) end() {
	_ = syscall.Kill(-g.id, syscall.SIGKILL)
	_ = g.lifeline.Close()
	_ = g.guard.Wait() // it was killed
	// Most commands leave nothing behind, and signal 0 says so cheaply.
	if syscall.Kill(-g.id, 0) == nil {
		g.awaitMembers(time.Now().Add(killWait))
	}
}

// awaitMembers polls, as no system call waits for processes that are not our children.
func (g *group) awaitMembers(deadline time.Time) {
	for hasMembers(g.id) && time.Now().Before(deadline) {
		time.Sleep(pollInterval)
	}
}

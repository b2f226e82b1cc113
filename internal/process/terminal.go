package process

import (
	"errors"
	"os"
	"os/exec"
	"os/signal"
	"sync"
	"syscall"
	"time"

	"github.com/creack/pty"
	"golang.org/x/sys/unix"
	"golang.org/x/term"
)

// terminal is our terminal while a process group has it on loan, as a shell's job does.
//
// The keys that a person presses then signal that group and not us. So a witness
// stands in it: a process that does nothing, and whose stop or death tells which key it was.
type terminal struct {
	tty         *os.File
	group       int
	onInterrupt func()
	// modes are as they were when it was lent.
	modes *term.State

	// witnessed is the read end of a pipe, and each witness's stdin. Closing leave, its write end, ends them.
	leave, witnessed *os.File
	watching         sync.WaitGroup
}

// lendTerminal lets a group use our terminal, and returns nil if we have none. Unless now is set,
// the group gets it only once it tries to use it, so that a pager at the end of our pipe keeps it.
func lendTerminal(group int, now bool, onInterrupt func()) *terminal {
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		return nil
	}
	t := &terminal{tty: tty, group: group, onInterrupt: onInterrupt}
	if t.witnessed, t.leave, err = os.Pipe(); err != nil {
		_ = tty.Close()
		return nil
	}
	t.modes, _ = term.GetState(int(tty.Fd()))
	witness := t.startWitness()
	t.watching.Go(func() {
		for witness != nil && t.watch(witness) {
			witness = t.startWitness()
		}
	})
	if now {
		t.pass(syscall.Getpgrp(), group)
	}
	return t
}

func (t *terminal) startWitness() *os.Process {
	witness, _ := os.StartProcess("/bin/sh", []string{"sh", "-c", "trap '' QUIT; read _", "majordomus-witness"}, // nil if the group is gone
		&os.ProcAttr{Dir: "/", Env: []string{}, Files: []*os.File{t.witnessed}, Sys: &syscall.SysProcAttr{Setpgid: true, Pgid: t.group}})
	return witness
}

// watch follows a witness to its end, and reports whether that was Ctrl-C.
func (t *terminal) watch(witness *os.Process) (interrupted bool) {
	defer func() { _ = witness.Release() }()
	for {
		var status syscall.WaitStatus
		_, err := syscall.Wait4(witness.Pid, &status, syscall.WUNTRACED, nil)
		switch {
		case errors.Is(err, syscall.EINTR):
		case err == nil && status.Stopped():
			t.resume(status.StopSignal())
		case err == nil && status.Signaled() && status.Signal() == syscall.SIGINT:
			t.onInterrupt()
			return true
		default:
			return false
		}
	}
}

// resume continues a stopped group, and gives it the terminal. After Ctrl-Z, or if we are in the
// background, we first stop too, and wait for our own shell to continue us.
func (t *terminal) resume(stop syscall.Signal) {
	ours := syscall.Getpgrp()
	if stop == syscall.SIGTSTP || (t.foreground() != ours && t.foreground() != t.group) {
		t.pass(t.group, ours)
		continued := make(chan os.Signal, 1)
		signal.Notify(continued, syscall.SIGCONT)
		_ = syscall.Kill(0, syscall.SIGTSTP)
		select {
		case <-continued:
		case <-time.After(time.Second): // with no shell above us, the signal is ignored
		}
		signal.Stop(continued)
	}
	t.pass(ours, t.group)
	_ = syscall.Kill(-t.group, syscall.SIGCONT)
}

func (t *terminal) foreground() int {
	group, _ := unix.IoctlGetInt(int(t.tty.Fd()), unix.TIOCGPGRP) // 0 after a hang-up
	return group
}

// pass hands the terminal to the group `to`, if the group `from` holds it. From the background that needs
// SIGTTOU blocked, so a child does it between fork and exec, where blocking has no lasting effect on us.
func (t *terminal) pass(from, to int) {
	if t.foreground() == from {
		_ = (&exec.Cmd{
			Path: "/bin/sh", Args: []string{"sh", "-c", ":"}, Dir: "/", Env: []string{},
			SysProcAttr: &syscall.SysProcAttr{Foreground: true, Pgid: to, Ctty: int(t.tty.Fd())},
		}).Run()
	}
}

// takeBack ends the loan, and returns once onInterrupt has heard of every Ctrl-C. A program
// that was killed could not restore the terminal's modes, so we do, as a shell would.
func (t *terminal) takeBack(killed bool) {
	if t == nil {
		return
	}
	t.pass(t.group, syscall.Getpgrp())
	_ = t.leave.Close()
	_ = syscall.Kill(-t.group, syscall.SIGCONT)
	t.watching.Wait()
	t.pass(t.group, syscall.Getpgrp())
	if killed && t.modes != nil && t.foreground() == syscall.Getpgrp() {
		_ = term.Restore(int(t.tty.Fd()), t.modes)
	}
	_, _ = t.witnessed.Close(), t.tty.Close()
}

// openScreen returns a pipe whose writer takes it for a terminal of our size.
func openScreen() (readEnd, writeEnd *os.File, err error) {
	master, writeEnd, err := pty.Open()
	if err != nil {
		return os.Pipe()
	}
	defer master.Close()
	_ = pty.InheritSize(os.Stdout, master)
	_, _ = term.MakeRaw(int(writeEnd.Fd())) // or the log would get a CR before each LF
	// Only a file that is non-blocking from its start takes a deadline.
	copied, err := unix.FcntlInt(master.Fd(), unix.F_DUPFD_CLOEXEC, 0)
	if err == nil {
		err = unix.SetNonblock(copied, true)
	}
	if err != nil {
		return nil, nil, errors.Join(err, writeEnd.Close())
	}
	return os.NewFile(uintptr(copied), master.Name()), writeEnd, nil
}

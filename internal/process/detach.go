package process

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"strconv"
	"syscall"

	"golang.org/x/sys/unix"
)

// A program that reads a terminal which it was not lent is stopped, and would
// wait for its timeout. So it starts through a copy of us that first gives the
// terminal up. A session of its own would do that too, but would take the
// program from its guard's group, and make `setsid` return before its command.
const (
	detacherName = "majordomus-detach"
	// failureFD is where the copy writes the number of the error that kept the program from starting.
	failureFD = 3
)

func init() {
	if len(os.Args) > 2 && os.Args[0] == detacherName {
		syscall.CloseOnExec(failureFD)
		errno, _ := errors.AsType[syscall.Errno](becomeDetached(os.Args[1], os.Args[2:]))
		_, _ = syscall.Write(failureFD, []byte(strconv.Itoa(int(errno))))
		os.Exit(1)
	}
}

// becomeDetached returns only if the program cannot start.
func becomeDetached(path string, argv []string) error {
	if tty, err := os.Open("/dev/tty"); err == nil {
		_ = unix.IoctlSetInt(int(tty.Fd()), unix.TIOCNOTTY, 0) // it fails if the terminal has just gone
	}
	return syscall.Exec(path, argv, os.Environ()) //nolint:gosec // it is the program that Run was given
}

func hasTerminal() bool {
	tty, err := os.Open("/dev/tty")
	if err == nil {
		_ = tty.Close()
	}
	return err == nil
}

// startDetached is start for a program that must not be able to open our terminal.
func (g *group) startDetached(cmd *exec.Cmd) error {
	self, err := ownProgram()
	if err != nil {
		return err
	}
	failure, failureEnd, err := os.Pipe()
	if err != nil {
		return err
	}
	defer failure.Close()
	program := cmd.Path
	cmd.Path, cmd.ExtraFiles = self, []*os.File{failureEnd}
	cmd.Args = append([]string{detacherName, program}, cmd.Args...)
	err = g.start(cmd)
	_ = failureEnd.Close()
	if err != nil {
		return err
	}
	number, err := io.ReadAll(failure)
	if len(number) == 0 {
		return err
	}
	<-g.exited
	errno, _ := strconv.Atoi(string(number))
	return &fs.PathError{Op: "exec", Path: program, Err: syscall.Errno(errno)} //nolint:gosec // it was an Errno
}

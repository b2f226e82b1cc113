package process

import (
	"errors"
	"io"
	"os"
	"os/exec"
	"reflect"
	"sync"
	"syscall"
	"time"
)

const (
	readSize = 64 << 10
	// pipeCapacity is the most that a pipe holds, short of a privileged resize.
	pipeCapacity = 1 << 20
)

// output copies a program's streams to their writers. exec.Cmd could, but it
// either waits for a process that escaped with the pipe or, with WaitDelay,
// drops what a slow writer has not yet taken.
type output struct {
	readEnds, writeEnds []*os.File
	copying             sync.WaitGroup
	// done closes when every stream has been copied to its end.
	done chan struct{}
}

func captureOutput(cmd *exec.Cmd, spec Spec) (*output, error) {
	stdout, stderr := spec.Stdout, spec.Stderr
	openStdout := os.Pipe
	if spec.Screen {
		openStdout = openScreen
	}
	o := &output{done: make(chan struct{})}
	var stdoutErr, stderrErr error
	cmd.Stdout, stdoutErr = o.pipeTo(stdout, openStdout)
	if stdout != nil && reflect.ValueOf(stdout).Comparable() && stdout == stderr {
		cmd.Stderr = cmd.Stdout
	} else {
		cmd.Stderr, stderrErr = o.pipeTo(stderr, os.Pipe)
	}
	go func() {
		o.copying.Wait()
		close(o.done)
	}()
	if err := errors.Join(stdoutErr, stderrErr); err != nil {
		o.finish()
		return nil, err
	}
	return o, nil
}

func (o *output) pipeTo(w io.Writer, open func() (readEnd, writeEnd *os.File, err error)) (io.Writer, error) {
	if w == nil {
		w = io.Discard
	}
	readEnd, writeEnd, err := open()
	if err != nil {
		return nil, err
	}
	o.readEnds, o.writeEnds = append(o.readEnds, readEnd), append(o.writeEnds, writeEnd)
	o.copying.Go(func() { pump(readEnd, w) })
	return writeEnd, nil
}

func (o *output) closeWriteEnds() {
	for _, end := range o.writeEnds {
		_ = end.Close()
	}
	o.writeEnds = nil
}

// finish delivers what the pipes hold now, and waits for no more.
func (o *output) finish() {
	o.closeWriteEnds()
	for _, end := range o.readEnds {
		_ = end.SetReadDeadline(time.Now())
	}
	<-o.done
	for _, end := range o.readEnds {
		_ = end.Close()
	}
}

// pump copies until the pipe ends or its deadline passes. It reads on when w
// fails, or the program would block.
func pump(pipe *os.File, w io.Writer) {
	deliver := func(data []byte) {
		if len(data) == 0 {
			return
		}
		if _, err := w.Write(data); err != nil {
			w = io.Discard
		}
	}
	buffer := make([]byte, readSize)
	for {
		n, err := pipe.Read(buffer)
		deliver(buffer[:n])
		if errors.Is(err, os.ErrDeadlineExceeded) {
			deliver(buffered(pipe))
		}
		if err != nil {
			return
		}
	}
}

// buffered takes all that a pipe holds, without blocking and within a bound, so a
// process that goes on writing cannot keep us here.
func buffered(pipe *os.File) []byte {
	raw, err := pipe.SyscallConn()
	if err != nil {
		return nil
	}
	buffer, n := make([]byte, pipeCapacity), 0
	_ = raw.Control(func(fd uintptr) {
		for n < len(buffer) {
			more, _ := syscall.Read(int(fd), buffer[n:]) // fails with EAGAIN once the pipe is empty
			if more <= 0 {
				return
			}
			n += more
		}
	})
	return buffer[:n]
}

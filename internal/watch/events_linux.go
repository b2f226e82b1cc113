package watch

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"os"
	"time"

	"golang.org/x/sys/unix"
)

const bufferSize = 64 << 10

var errOverflow = errors.New("files were opened faster than the watch could follow (raise fs.inotify.max_queued_events)")

func unreadable(err error) error { return fmt.Errorf("inotify cannot be read: %w", err) }

// follow reads the queue until Stop sets its deadline, and then what is left in it.
func (w *Watch) follow() error {
	buffer := make([]byte, bufferSize)
	for {
		_, err := w.readEvents(buffer)
		if errors.Is(err, os.ErrDeadlineExceeded) {
			return w.drain(buffer)
		} else if err != nil {
			return err
		}
	}
}

// drain reads only as much as waits now, since a process that outlives the run could fill the queue for ever.
func (w *Watch) drain(buffer []byte) error {
	waiting, err := w.waitingBytes()
	if err = errors.Join(err, w.queue.SetReadDeadline(time.Time{})); err != nil {
		return unreadable(err)
	}
	for waiting > 0 {
		size, err := w.readEvents(buffer)
		if err != nil {
			return err
		}
		waiting -= size
	}
	return nil
}

func (w *Watch) waitingBytes() (size int, _ error) {
	queue, err := w.queue.SyscallConn()
	if err != nil {
		return 0, err
	}
	var asked error
	err = queue.Control(func(fd uintptr) { size, asked = unix.IoctlGetInt(int(fd), unix.TIOCINQ) })
	return size, errors.Join(err, asked)
}

// readEvents waits for events, and notes them. Their form is in inotify(7).
func (w *Watch) readEvents(buffer []byte) (size int, _ error) {
	size, err := w.queue.Read(buffer)
	if err != nil {
		return 0, unreadable(err)
	}
	for rest := buffer[:size]; len(rest) > 0; {
		id := int32(binary.NativeEndian.Uint32(rest))
		mask := binary.NativeEndian.Uint32(rest[4:])
		end := unix.SizeofInotifyEvent + binary.NativeEndian.Uint32(rest[12:])
		name := bytes.TrimRight(rest[unix.SizeofInotifyEvent:end], "\x00")
		if err := w.note(id, mask, name); err != nil {
			return 0, err
		}
		rest = rest[end:]
	}
	return size, nil
}

func (w *Watch) note(id int32, mask uint32, name []byte) error {
	const watchEnded = unix.IN_DELETE_SELF | unix.IN_MOVE_SELF | unix.IN_UNMOUNT | unix.IN_IGNORED
	dir := w.folderOf[id]
	switch {
	case mask&unix.IN_Q_OVERFLOW != 0:
		return errOverflow
	case dir == nil:
		for _, f := range w.filesOf[id] {
			f.opened = true
		}
	case mask&watchEnded != 0:
		return gone(dir)
	case mask&unix.IN_ISDIR == 0:
		if f := dir.files[string(name)]; f != nil {
			f.opened = true
		}
	}
	return nil
}

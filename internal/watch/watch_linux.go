package watch

import (
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"golang.org/x/sys/unix"
)

// Supported returns nil: this system can watch.
func Supported() error { return nil }

const (
	// A folder that holds no watched file only has to stay where it is.
	stayEvents = unix.IN_DELETE_SELF | unix.IN_MOVE_SELF | unix.IN_ONLYDIR
	// A file that is moved can be opened under its new name.
	folderEvents = stayEvents | unix.IN_OPEN | unix.IN_MOVED_FROM
)

// Watch notes opens from Start until Stop.
type Watch struct {
	root    string
	folders map[string]*folder // by path from the root
	queue   *os.File
	// What each of the kernel's watches stands for. Only a file with hard links has a watch of its own.
	folderOf map[int32]*folder
	filesOf  map[int32][]*file
	// Gives why events were lost, or nil, once the queue is no longer read.
	followed chan error
}

type folder struct {
	path  string
	inode uint64
	files map[string]*file // by name
}

type file struct {
	path    string
	changed unix.Timespec // its ctime at the start
	opened  bool
}

// Start watches the files at these paths below root. Stop the watch.
func Start(root string, paths []string) (*Watch, error) {
	queue, err := unix.InotifyInit1(unix.IN_CLOEXEC | unix.IN_NONBLOCK)
	if errors.Is(err, unix.EMFILE) {
		return nil, errors.New("too many programs watch files (raise fs.inotify.max_user_instances)")
	} else if err != nil {
		return nil, fmt.Errorf("inotify cannot be used: %w", err)
	}
	w := &Watch{
		root: root, folders: map[string]*folder{}, queue: os.NewFile(uintptr(queue), "inotify"),
		folderOf: map[int32]*folder{}, filesOf: map[int32][]*file{}, followed: make(chan error, 1),
	}
	for _, name := range paths {
		w.folderAt(path.Dir(name)).files[path.Base(name)] = &file{path: name}
	}
	if err := w.subscribe(queue); err != nil {
		_ = w.queue.Close()
		return nil, err
	}
	go func() { w.followed <- w.follow() }()
	return w, nil
}

// folderAt returns a folder, and adds it and those above it to the watch if they are new.
func (w *Watch) folderAt(name string) *folder {
	if w.folders[name] == nil {
		w.folders[name] = &folder{path: name, files: map[string]*file{}}
		w.folderAt(path.Dir(name))
	}
	return w.folders[name]
}

func (w *Watch) subscribe(queue int) error {
	// Opening a folder is an event, so all are looked at before any is watched.
	var linked []*file
	for _, dir := range w.folders {
		inode, err := w.survey(dir, func(f *file, stat unix.Stat_t) {
			f.changed = stat.Ctim
			if stat.Nlink > 1 {
				linked = append(linked, f)
			}
		})
		if err != nil {
			return cannotWatch(dir.path, err)
		}
		dir.inode = inode
	}
	for _, dir := range w.folders {
		events := uint32(folderEvents)
		if len(dir.files) == 0 {
			events = stayEvents
		}
		id, err := w.add(queue, dir.path, events)
		if err != nil {
			return err
		}
		if same := w.folderOf[id]; same != nil {
			return fmt.Errorf("%q and %q are one folder", same.path, dir.path)
		}
		w.folderOf[id] = dir
	}
	// An open through a hard link shows only on the link's folder and on the file itself, so the file is watched.
	for _, f := range linked {
		id, err := w.add(queue, f.path, unix.IN_OPEN)
		if err != nil {
			return err
		}
		w.filesOf[id] = append(w.filesOf[id], f)
	}
	return nil
}

func (w *Watch) add(queue int, name string, events uint32) (int32, error) {
	id, err := unix.InotifyAddWatch(queue, filepath.Join(w.root, name), events|unix.IN_DONT_FOLLOW)
	if err != nil {
		return 0, cannotWatch(name, err)
	}
	return int32(id), nil
}

func cannotWatch(name string, err error) error {
	if errors.Is(err, unix.ENOSPC) {
		return errors.New("the system ran out of watches (raise fs.inotify.max_user_watches)")
	}
	return fmt.Errorf("%q cannot be watched: %w", name, err)
}

// survey looks at a folder's files without opening them. One that is not there has a zero stat.
func (w *Watch) survey(dir *folder, visit func(*file, unix.Stat_t)) (inode uint64, _ error) {
	handle, err := unix.Open(filepath.Join(w.root, dir.path), unix.O_PATH|unix.O_DIRECTORY|unix.O_NOFOLLOW|unix.O_CLOEXEC, 0)
	if err != nil {
		return 0, err
	}
	defer unix.Close(handle)
	for name, f := range dir.files {
		var stat unix.Stat_t
		if err := unix.Fstatat(handle, name, &stat, unix.AT_SYMLINK_NOFOLLOW); err != nil && !errors.Is(err, unix.ENOENT) {
			return 0, err
		}
		visit(f, stat)
	}
	var stat unix.Stat_t
	err = unix.Fstat(handle, &stat)
	return stat.Ino, err
}

// Stop ends the watch, and returns the paths of the files that were opened,
// sorted. One that was moved, linked to or otherwise changed counts too, as it
// may have been read by another name. With an error, some may have been missed.
// Call it once.
func (w *Watch) Stop() (opened []string, _ error) {
	// The kernel takes some milliseconds to take its watches down.
	defer func() { go w.queue.Close() }()
	if err := w.queue.SetReadDeadline(time.Now()); err != nil {
		return nil, unreadable(err)
	}
	if err := <-w.followed; err != nil {
		return nil, err
	}
	for _, dir := range w.folders {
		inode, err := w.survey(dir, func(f *file, stat unix.Stat_t) {
			if f.opened || stat.Ctim != f.changed {
				opened = append(opened, f.path)
			}
		})
		// The kernel tells of a removed folder only once no process stands in it.
		if err != nil || inode != dir.inode {
			return nil, gone(dir)
		}
	}
	slices.Sort(opened)
	return opened, nil
}

func gone(dir *folder) error { return fmt.Errorf("the folder %q was moved or removed", dir.path) }

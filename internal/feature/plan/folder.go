package plan

import (
	"bytes"
	"crypto/sha256"
	"errors"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"time"

	"golang.org/x/sys/unix"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/record"
)

// Dir holds the plan, relative to the checkout's root.
const Dir = record.Folder + "/project"

const (
	projectName  = "project.yaml"
	issuesDir    = "issues"
	milestoneDir = "milestones"
	intentsDir   = "intents"
	extension    = ".yaml"
	// settling is the coarsest step of a file system's clock. A file that changed more recently may change again and keep its times.
	settling = 2 * time.Second
)

// Folder follows a plan's files. Each look costs a stat of every file, and
// reads only those that changed. It is safe for concurrent use.
type Folder struct {
	root, dir string

	mu      sync.Mutex
	shelves [4]shelf
	plan    *Plan
}

// shelf is one folder of the plan, as it was last seen.
type shelf struct {
	dir   string
	read  func(reading) error
	seen  sighting
	files []shelved
}

type shelved struct {
	name string
	seen sighting
	*file
}

// sighting is what a stat said of a file. If a later one is equal, the file has not changed. The zero sighting matches none.
type sighting struct {
	inode             uint64
	size              int64
	modified, changed int64
}

// NewFolder follows the plan in dir, which lies in root. Nothing outside root is read.
func NewFolder(root, dir string) *Folder {
	return &Folder{root: root, dir: dir, shelves: [...]shelf{
		{dir: ".", read: readProject}, {dir: milestoneDir, read: readMilestone}, {dir: issuesDir, read: readIssue}, {dir: intentsDir, read: readIntent},
	}}
}

// Find returns the Folder of a checkout, or of a folder that itself holds a plan.
func Find(dir string) (*Folder, error) {
	for _, inner := range []string{Dir, "."} {
		for _, name := range []string{projectName, issuesDir, milestoneDir} {
			if _, err := os.Stat(filepath.Join(dir, inner, name)); err == nil {
				return NewFolder(dir, inner), nil
			}
		}
	}
	return nil, fault.New(fault.NotFound, "there is no plan in %s", dir).Suggest("Name a checkout's root, or its %s.", Dir)
}

// Plan returns the plan as the files are now.
func (f *Folder) Plan() (*Plan, error) {
	f.mu.Lock()
	defer f.mu.Unlock()
	root, err := os.OpenRoot(f.root)
	if err != nil {
		return nil, f.unreadable(err)
	}
	defer root.Close()
	for i := range f.shelves {
		changed, err := f.shelves[i].refresh(root, path.Join(f.dir, f.shelves[i].dir))
		if changed {
			f.plan = nil
		}
		if err != nil {
			return nil, f.unreadable(err)
		}
	}
	if f.plan == nil {
		var files []*file
		for _, s := range f.shelves {
			for _, entry := range s.files {
				files = append(files, entry.file)
			}
		}
		f.plan = derive(files)
	}
	return f.plan, nil
}

func (f *Folder) unreadable(err error) error {
	return fault.New(fault.Unavailable, "the plan cannot be read: %v", err).Suggest("Make %s a readable folder inside the checkout.", f.dir)
}

func (s *shelf) refresh(root *os.Root, dir string) (changed bool, _ error) {
	folder, err := root.OpenFile(dir, os.O_RDONLY|syscall.O_DIRECTORY, 0)
	if errors.Is(err, fs.ErrNotExist) {
		if _, linkErr := root.Lstat(dir); linkErr == nil {
			return false, err // a link that leads nowhere is not an empty folder
		}
		changed = len(s.files) > 0
		s.files, s.seen = nil, sighting{}
		return changed, nil
	} else if err != nil {
		return false, err
	}
	defer folder.Close()
	descriptor := int(folder.Fd())
	settled := time.Now().Add(-settling).UnixNano()
	if seen := sight(descriptor, ".", settled); !seen.matches(s.seen) {
		names, err := folder.Readdirnames(-1)
		if err != nil {
			return false, err
		}
		changed, s.seen = s.relist(names), seen
	}
	var reread atomic.Bool
	var readers sync.WaitGroup
	for part := range slices.Chunk(s.files, max(256, len(s.files)/runtime.GOMAXPROCS(0)+1)) {
		readers.Go(func() {
			for i := range part {
				entry := &part[i]
				if seen := sight(descriptor, entry.name, settled); !seen.matches(entry.seen) {
					old := entry.file
					entry.file, entry.seen = load(root, path.Join(dir, entry.name), old, s.read), seen
					if entry.file != old {
						reread.Store(true)
					}
					if entry.failure != nil {
						entry.seen = sighting{} // the cause may pass
					}
				}
			}
		})
	}
	readers.Wait()
	return changed || reread.Load(), nil
}

// relist sets the shelf's files to the plan files among names, and keeps what it has read of those that it had.
func (s *shelf) relist(names []string) (changed bool) {
	names = slices.DeleteFunc(names, func(name string) bool {
		ending := strings.ToLower(path.Ext(name))
		isYAML := ending == extension || ending == ".yml"
		return name[0] == '.' || !isYAML || (s.dir == "." && name != projectName)
	})
	slices.Sort(names)
	files := make([]shelved, len(names))
	for i, name := range names {
		j, known := slices.BinarySearchFunc(s.files, name, func(entry shelved, name string) int { return strings.Compare(entry.name, name) })
		if known {
			files[i] = s.files[j]
		} else {
			files[i].name = name
		}
	}
	changed = len(files) != len(s.files)
	s.files = files
	return changed
}

// sight stats a file. One that changed after the time settled gets the zero sighting, and so is read again next time.
func sight(folder int, name string, settled int64) sighting {
	var info unix.Stat_t
	if err := unix.Fstatat(folder, name, &info, 0); err != nil || info.Ctim.Nano() > settled {
		return sighting{}
	}
	return sighting{info.Ino, info.Size, info.Mtim.Nano(), info.Ctim.Nano()}
}

func (s sighting) matches(earlier sighting) bool { return s == earlier && s != sighting{} }

// load reads and parses a file. It returns old if the bytes have not changed.
func load(root *os.Root, name string, old *file, read func(reading) error) *file {
	data, err := readFile(root, name)
	f := &file{path: name, id: strings.TrimSuffix(path.Base(name), path.Ext(name)), sum: sha256.Sum256(data)}
	if err != nil {
		f.sum = sha256.Sum256([]byte(err.Error()))
	}
	switch {
	case old != nil && old.sum == f.sum:
		return old
	case err != nil:
		f.fail(err)
		return f
	case path.Ext(name) != extension:
		f.findings = []Finding{f.finding(Warning, "extension", 0, "Rename it to "+f.id+extension+".", "other tools read only files that end in %s", extension)}
	}
	f.parse(data, read)
	return f
}

var errTooLarge = fault.New(fault.TooLarge, "the file is larger than 1 MiB").Suggest("Move long material into files of its own.")

func readFile(root *os.Root, name string) ([]byte, error) {
	opened, err := root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0) // a FIFO would block
	var info fs.FileInfo
	if err == nil {
		defer opened.Close()
		info, err = opened.Stat()
	}
	var data bytes.Buffer
	switch {
	case err != nil:
	case !info.Mode().IsRegular():
		err = errors.New("it is not a regular file")
	case info.Size() > config.MaxSize:
		return nil, errTooLarge
	default:
		data.Grow(int(info.Size()) + bytes.MinRead)
		_, err = data.ReadFrom(io.LimitReader(opened, config.MaxSize))
	}
	if err != nil {
		return nil, fault.New(fault.InvalidInput, "the file cannot be read: %v", err).Suggest("Make it a readable file inside the checkout.")
	}
	return data.Bytes(), nil
}

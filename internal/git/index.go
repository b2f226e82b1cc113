package git

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"
)

// indexCopy is what is known of a private copy of one version of the index.
// git works on the copy, so that the real one is never locked or rewritten.
type indexCopy struct {
	version string
	marks   marks
	trees   cache[string] // by commit

	// The checkout's turn guards these.
	refreshed time.Time
	settled   bool          // it was refreshed a second time
	fastest   time.Duration // of its statuses
}

// noteStatus records how long a status took, and reports whether a refresh
// would pay. git reads in full, every time, each file that was touched since
// the last refresh or in the same second as it.
func (c *indexCopy) noteStatus(took time.Duration) (refresh bool) {
	if c.fastest == 0 || took < c.fastest {
		c.fastest = took
	}
	age := time.Since(c.refreshed)
	if age < time.Second || c.settled && (took < 2*c.fastest || age < 10*took) {
		return false
	}
	c.refreshed, c.settled = time.Now(), true
	return true
}

// indexVersion identifies the index at path. It is "" where there is none yet.
func indexVersion(path string) (string, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return "", nil
	}
	if err != nil {
		return "", err
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return "", err
	}
	// Inodes are reused and clocks are coarse, so the closing checksum counts too.
	checksum := make([]byte, min(info.Size(), 32))
	if _, err := file.ReadAt(checksum, info.Size()-int64(len(checksum))); err != nil {
		return "", err
	}
	inode := info.Sys().(*syscall.Stat_t).Ino
	return fmt.Sprintf("%d %d %d %x", inode, info.Size(), info.ModTime().UnixNano(), checksum), nil
}

// copyIndex copies an index with its mtime, by which git knows to look for an
// edit of the same size in the same second.
func copyIndex(from, to string) error {
	source, err := os.Open(from)
	if err != nil {
		return err
	}
	defer func() { _ = source.Close() }()
	info, err := source.Stat()
	if err != nil {
		return err
	}
	target, err := os.OpenFile(to, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	_, err = io.Copy(target, source)
	if err = errors.Join(err, target.Close(), os.Chtimes(to, time.Time{}, info.ModTime())); err != nil {
		_ = os.Remove(to)
	}
	return err
}

// shareIndex gives a private index a second name. git replaces an index and
// never writes into one, so a hard link is as good as a copy.
func shareIndex(from, to string) error {
	_ = os.Remove(to)
	if os.Link(from, to) == nil {
		return nil
	}
	return copyIndex(from, to)
}

// keepMarks stops git from clearing skip-worktree on the files that are present
// just now. The copy must keep the marks of the real index.
const keepMarks = "sparse.expectFilesOutsideOfPatterns=true"

// refreshIndex brings the file times in git's index, which is at path, up to date.
func refreshIndex(ctx context.Context, git program, path string) error {
	const clockLag = 20 * time.Millisecond // file times come from a coarser clock
	began := time.Now().Add(-clockLag)
	_, err := git.withSetting(keepMarks).run(ctx,
		"update-index", "-q", "--unmerged", "--ignore-submodules", "--force-write-index", "--refresh")
	if err != nil {
		return err
	}
	// A file may have been edited since git looked at it.
	return os.Chtimes(path, time.Time{}, began)
}

// marks are the entries of an index that `git status` does not speak for.
type marks struct {
	assumeUnchanged []string
	skipWorktree    []string
	submodules      []string
}

func readMarks(ctx context.Context, git program) (marks, error) {
	out, err := git.withSetting(keepMarks).run(ctx, "ls-files", "-z", "-v", "--stage")
	if err != nil {
		return marks{}, err
	}
	var m marks
	for _, record := range out.records() { // tag mode id stage TAB path
		_, path, _ := strings.Cut(record, "\t")
		switch tag, _, _ := strings.Cut(record, " "); tag {
		case "S", "s":
			m.skipWorktree = append(m.skipWorktree, strings.Clone(path))
		case "h", "m":
			m.assumeUnchanged = append(m.assumeUnchanged, strings.Clone(path))
		}
		if strings.HasPrefix(record[min(len(record), 2):], modeGitlink) {
			m.submodules = append(m.submodules, strings.Clone(path))
		}
	}
	return m, nil
}

// unwatched tells the files that can be edited without git seeing it from those
// that a sparse checkout left out.
func (m marks) unwatched(root string) (hidden, leftOut []string) {
	hidden = slices.Clone(m.assumeUnchanged)
	absentFolder := ""
	for _, name := range m.skipWorktree {
		if absentFolder != "" && strings.HasPrefix(name, absentFolder) {
			leftOut = append(leftOut, name)
			continue
		}
		if !absent(filepath.Join(root, name)) {
			hidden = append(hidden, name)
			continue
		}
		leftOut = append(leftOut, name)
		for dir := path.Dir(name); dir != "." && absent(filepath.Join(root, dir)); dir = path.Dir(dir) {
			absentFolder = dir + "/"
		}
	}
	return hidden, leftOut
}

// absent reports whether there is certainly nothing at path.
func absent(path string) bool {
	_, err := os.Lstat(path)
	return errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)
}

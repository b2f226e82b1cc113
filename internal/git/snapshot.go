package git

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// attempts is how often a snapshot is tried: files vanish, and people commit,
// while git reads.
const attempts = 3

// quietSettings keep git from writing to .git, from running hooks and daemons,
// and from refusing what `git add` would only warn of.
var quietSettings = []string{
	"core.splitIndex=false",
	"index.sparse=false", // making an index sparse writes trees
	"core.ignoreStat=false",
	"core.hooksPath=" + os.DevNull,
	"core.fsmonitor=false",
	"core.safecrlf=false",
	"core.fsync=none",
}

// snapshot is a work tree at one moment. It is filled as far as git answered;
// err says why not further.
type snapshot struct {
	loc Location
	// Holds an index that lists the tree, and any tree objects that the
	// repository lacks.
	folder string
	index  *indexCopy

	status  *status
	hidden  []string              // files whose edits git does not see
	leftOut []string              // in the tree, but not checked out
	dirt    map[string]nestedDirt // by the nested repository's path
	// What `git add -A` would give. It does not show dirt.
	tree string
	err  error
}

// snapshot reads the work tree. The caller frees the result.
func (c *checkout) snapshot(ctx context.Context) *snapshot {
	for attempt := 1; ; attempt++ {
		s := &snapshot{}
		s.err = c.fill(ctx, s)
		if attempt == attempts || ctx.Err() != nil || !s.worthRetrying() {
			return s
		}
		s.free()
	}
}

func (c *checkout) fill(ctx context.Context, s *snapshot) (err error) {
	if err = c.prepare(ctx, s); err != nil {
		return err
	}
	began := time.Now()
	if s.status, err = readStatus(ctx, s.git()); err != nil {
		return err
	}
	c.keepFast(ctx, s, time.Since(began))
	s.hidden, s.leftOut = s.index.marks.unwatched(s.loc.Root)
	if err = c.readNested(ctx, s); err != nil {
		return err
	}
	s.tree, err = s.computeTree(ctx)
	return err
}

func (s *snapshot) worthRetrying() bool {
	if _, nested := errors.AsType[*nestedError](s.err); nested || s.folder == "" {
		return false // it had its own attempts, or there is no repository
	}
	if s.err != nil {
		return true
	}
	version, err := indexVersion(s.realIndexPath())
	return err != nil || version != s.index.version
}

// clean is nil where that is unknown.
func (s *snapshot) clean() *bool {
	switch {
	case s.status != nil && len(s.status.dirty)+len(s.dirt) > 0:
		return new(false)
	case s.err != nil:
		return nil
	default:
		return new(true)
	}
}

// wholeTree is the tree if it speaks for every file, and else "".
func (s *snapshot) wholeTree() string {
	if len(s.dirt) > 0 {
		return ""
	}
	return s.tree
}

func (s *snapshot) makeFolder(scratch string) (err error) {
	if err = makeScratch(scratch); err == nil {
		s.folder, err = os.MkdirTemp(scratch, "snapshot-")
	}
	if err != nil {
		return fmt.Errorf("git has no scratch folder: %w", err)
	}
	return nil
}

// makeScratch makes a scratch folder if there is none. It may lie in the work
// tree, which it must not dirty.
func makeScratch(dir string) error {
	ignore := filepath.Join(dir, ".gitignore")
	if !absent(ignore) {
		return nil
	}
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	return os.WriteFile(ignore, []byte("*\n"), 0o600)
}

func (s *snapshot) free() {
	if s.folder != "" {
		_ = os.RemoveAll(s.folder) // what stays goes with the scratch folder
	}
}

func (s *snapshot) indexPath() string     { return filepath.Join(s.folder, "index") }
func (s *snapshot) realIndexPath() string { return filepath.Join(s.loc.GitDir, "index") }

// git works on the snapshot's index.
func (s *snapshot) git() program {
	return program{
		dir:      s.loc.Root,
		settings: quietSettings,
		// The ceiling keeps git out of an enclosing repository if this one breaks.
		env: []string{"GIT_INDEX_FILE=" + s.indexPath(), "GIT_CEILING_DIRECTORIES=" + filepath.Dir(s.loc.Root)},
	}.withSetting("lfs.storage=" + filepath.Join(s.folder, "lfs")) // even a status makes LFS write
}

// gitWithObjects also keeps the objects that git writes in the snapshot's folder.
func (s *snapshot) gitWithObjects() (program, error) {
	objects := filepath.Join(s.folder, "objects")
	if err := os.Mkdir(objects, 0o700); err != nil && !os.IsExist(err) {
		return program{}, err
	}
	// Quoted, because a path may hold a colon.
	alternate := cQuote(filepath.Join(s.loc.CommonDir, "objects"))
	return s.git().withEnv("GIT_OBJECT_DIRECTORY="+objects, "GIT_ALTERNATE_OBJECT_DIRECTORIES="+alternate), nil
}

package git

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"
)

// gitsOwnFiles are opened by every `git status`.
var gitsOwnFiles = []string{".gitignore", ".gitattributes", ".gitmodules"}

// Watched is a checkout in which git and our stamps have no reason to open some files. Release it.
type Watched struct {
	Root string
	// Paths are those of the files, with a submodule's files in its place.
	Paths []string

	loc Location
}

// PrepareWatch readies an occupied checkout for a watch on some files of the
// start content. It may wait up to a second. Its error is a clause.
func (sp *Span) PrepareWatch(ctx context.Context, files []File) (*Watched, error) {
	sp.mu.Lock()
	defer sp.mu.Unlock()
	if sp.start == nil || sp.stamp.Repository.Content == "" {
		return nil, errors.New("its content is unknown")
	}
	watched := &Watched{Root: sp.loc.Root, loc: sp.loc}
	if len(files) == 0 {
		return watched, nil
	}
	ctx, cancel := sp.stamper.limit(ctx)
	defer cancel()
	known, paths, err := sp.start.prepareWatch(ctx, files, rand.Text())
	if err == nil {
		err = cmp.Or(known.publish(sp.loc), awaitUnawareStamps(ctx, sp.loc))
	}
	if err != nil {
		watched.Release()
		return nil, fmt.Errorf("its checkout could not be readied for the watch (%w)", err)
	}
	watched.Paths = paths
	return watched, nil
}

// Release lets stamps read every file for themselves again.
func (w *Watched) Release() { _ = os.Remove(w.loc.knowledgePath()) }

// prepareWatch settles the index of the repository, and of each submodule among the files.
func (s *snapshot) prepareWatch(ctx context.Context, files []File, watchID string) (known knowledge, paths []string, _ error) {
	known = knowledge{WatchID: watchID, Nested: map[string]knowledge{}}
	own := make([]statedFile, 0, len(files))
	for _, file := range files {
		if s.inner[file.Path] == nil {
			own = append(own, statedFile{file, statOf(filepath.Join(s.loc.Root, file.Path))})
			paths = append(paths, file.Path)
			continue
		}
		innerKnown, innerPaths, err := s.inner[file.Path].prepareWatchOfAll(ctx, watchID)
		if err != nil {
			return known, nil, &nestedError{file.Path, err}
		}
		known.Nested[file.Path] = innerKnown
		for _, name := range innerPaths {
			paths = append(paths, file.Path+"/"+name)
		}
	}
	if err := s.settleIndex(ctx, own); err != nil {
		return known, nil, err
	}
	var err error
	known.Files, err = s.filesToSpare(ctx, own)
	return known, paths, err
}

func (s *snapshot) prepareWatchOfAll(ctx context.Context, watchID string) (knowledge, []string, error) {
	files, err := s.files(ctx, s.tree)
	if err != nil {
		return knowledge{}, nil, err
	}
	files = slices.DeleteFunc(files, func(file File) bool { return slices.Contains(gitsOwnFiles, path.Base(file.Path)) })
	return s.prepareWatch(ctx, files, watchID)
}

type statedFile struct {
	File
	stat fileStat
}

// filesToSpare returns the files that a stamp would open even with a settled index.
func (s *snapshot) filesToSpare(ctx context.Context, files []statedFile) (map[string]knownFile, error) {
	inLFS, err := s.lfsFiles(ctx)
	if err != nil {
		return nil, err
	}
	mayBePointer := map[string]bool{}
	for _, name := range inLFS {
		mayBePointer[name] = true
	}
	unstaged := s.status.unstaged()
	indexLocked := !absent(s.realIndexPath() + ".lock")
	now := time.Now().UnixNano()

	known := map[string]knownFile{}
	for _, file := range files {
		neverSettles := indexLocked || file.stat.Modified > now
		readForLFS := mayBePointer[file.Path] && file.stat.Size < pointerSizeLimit
		if !unstaged[file.Path] && !neverSettles && !readForLFS {
			continue
		}
		isLFSPointer := mayBePointer[file.Path] && isPointer(filepath.Join(s.loc.Root, file.Path))
		if s.saw(file.stat, unstaged[file.Path]) && !isLFSPointer && !file.IsSubmodule() {
			known[file.Path] = knownFile{Mode: file.Mode, Blob: file.Blob, Stat: file.stat, Unstaged: unstaged[file.Path]}
		}
	}
	return known, nil
}

// saw reports whether the snapshot surely read a file after its last write.
func (s *snapshot) saw(stat fileStat, unstaged bool) bool {
	written := time.Unix(0, stat.Changed)
	switch {
	case stat == fileStat{}:
		return false
	case written.Nanosecond() == 0: // the file system keeps whole seconds
		written = written.Add(time.Second + clockLag)
	case !unstaged: // only computeTree waits for the clock to tick
		written = written.Add(clockLag)
	}
	return !written.After(s.began)
}

// learnOfWatch returns what a watched run has published. If there is none, the
// stamp may open any file, and holds up the start of a watch until it calls done.
func learnOfWatch(loc Location) (_ knowledge, done func()) {
	lock := unawareLock(loc)
	_, _ = lock.TryRLock() // a watch takes it only once it has published
	done = func() { _ = lock.Close() }
	known := readKnowledge(loc)
	if known.WatchID != "" {
		done()
	}
	return known, done
}

// awaitUnawareStamps returns once the stamps that began before a publication have ended.
func awaitUnawareStamps(ctx context.Context, loc Location) error {
	lock := unawareLock(loc)
	defer lock.Close()
	// Where a folder cannot be locked, as on NFS, such a stamp only costs a run.
	_, _ = lock.TryLockContext(ctx, time.Millisecond)
	return context.Cause(ctx)
}

// unawareLock is on git's folder itself, so that a stamp needs to write nothing. git takes no notice of it.
func unawareLock(loc Location) *flock.Flock { return flock.New(loc.GitDir, flock.SetFlag(os.O_RDONLY)) }

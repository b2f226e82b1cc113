package git

import (
	"context"
	"errors"
	"path"
	"slices"
)

// gitsOwnFiles are opened by every `git status`.
var gitsOwnFiles = []string{".gitignore", ".gitattributes", ".gitmodules"}

// Watched is a checkout that is ready to have some of its files watched.
type Watched struct {
	Root string
	// Paths are those of the files, with a submodule's files in its place.
	Paths []string
}

// PrepareWatch readies the checkout for a watch on some files of the start content.
func (sp *Span) PrepareWatch(_ context.Context, files []File) (*Watched, error) {
	sp.mu.Lock()
	defer sp.mu.Unlock()
	if sp.start == nil || sp.stamp.Repository.Content == "" {
		return nil, errors.New("its content is unknown")
	}
	return &Watched{Root: sp.loc.Root, Paths: sp.start.pathsIn(files)}, nil
}

func (s *snapshot) pathsIn(files []File) (paths []string) {
	for _, file := range files {
		if inner := s.inner[file.Path]; inner != nil {
			for _, name := range inner.pathsIn(inner.trackedFiles()) {
				paths = append(paths, file.Path+"/"+name)
			}
		} else {
			paths = append(paths, file.Path)
		}
	}
	return paths
}

// trackedFiles are all the files of a nested repository that is clean, less git's own.
func (s *snapshot) trackedFiles() (files []File) {
	for _, name := range s.index.paths {
		if !slices.Contains(gitsOwnFiles, path.Base(name)) {
			files = append(files, File{Path: name})
		}
	}
	return files
}

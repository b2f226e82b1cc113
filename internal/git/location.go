package git

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/majordomus/majordomus/internal/fault"
)

// Location says where a checkout is. The paths are absolute.
type Location struct {
	// The top of the work tree.
	Root string
	// Holds this checkout's HEAD and index.
	GitDir string
	// Holds what all checkouts share. It is GitDir, except in a linked worktree.
	CommonDir string
}

// Locate finds the checkout that dir is in. The error is a *fault.Error with
// git's own message: not_found where there is no repository, else unavailable.
func Locate(ctx context.Context, dir string) (Location, error) {
	loc, err := locate(ctx, dir)
	if err != nil {
		cause, code := diagnose(err), fault.Unavailable
		if cause.Code == codeNoRepository {
			code = fault.NotFound
		}
		return Location{}, &fault.Error{Code: code, Message: cause.Summary, Suggestion: cause.Suggestion}
	}
	return loc, nil
}

// locations spares one command from asking git the same many times.
var locations cache[Location]

// locate asks git only once for as long as dir has the same .git above it.
func locate(ctx context.Context, dir string) (Location, error) {
	anchor := findAnchor(dir)
	if anchor == "" {
		return askLocation(ctx, dir)
	}
	return locations.get(absolute(dir)+"\x00"+anchor, func() (Location, error) { return askLocation(ctx, dir) })
}

func askLocation(ctx context.Context, dir string) (Location, error) {
	git := program{dir: dir}
	questions := []string{"--show-toplevel", "--git-dir", "--git-common-dir"}
	out, err := git.run(ctx, append([]string{"rev-parse", "--path-format=absolute"}, questions...)...)
	if err != nil {
		return Location{}, err
	}
	paths := strings.Split(out.line(), "\n")
	if len(paths) != len(questions) { // a path holds a newline
		paths = nil
		for _, question := range questions {
			if out, err = git.run(ctx, "rev-parse", "--path-format=absolute", question); err != nil {
				return Location{}, err
			}
			paths = append(paths, out.line())
		}
	}
	if !filepath.IsAbs(paths[0]) { // an older git echoes the option it does not know
		return Location{}, errOldGit
	}
	return Location{Root: paths[0], GitDir: paths[1], CommonDir: paths[2]}, nil
}

// DataDir is where Majordomus keeps what belongs to the repository. There it never dirties a tree.
func (l Location) DataDir() string { return filepath.Join(l.CommonDir, "majordomus") }

// usesReftable is true where refs and their logs are in tables, and are no files of their own.
func (l Location) usesReftable() bool { return !absent(filepath.Join(l.CommonDir, "reftable")) }

// Name is the name of the main checkout's folder, from any of its worktrees.
func (l Location) Name() string {
	switch {
	case l.GitDir == l.CommonDir:
		return folderName(l.Root)
	case strings.HasPrefix(filepath.Base(l.CommonDir), "."):
		return folderName(filepath.Dir(l.CommonDir))
	default: // a worktree of a bare repository
		return strings.TrimSuffix(folderName(l.CommonDir), ".git")
	}
}

func folderName(dir string) string { return quotePath(filepath.Base(dir)) }

var errOldGit = errors.New("the git program is older than 2.31")

func isGitMissing(err error) bool {
	return errors.Is(err, exec.ErrNotFound) || errors.Is(err, errOldGit)
}

// InCheckout reports, without asking git, whether dir or a folder above it has a .git.
func InCheckout(dir string) bool {
	for dir = absolute(dir); absent(filepath.Join(dir, ".git")); dir = filepath.Dir(dir) {
		if dir == filepath.Dir(dir) {
			return false
		}
	}
	return true
}

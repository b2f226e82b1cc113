package git

import (
	"context"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strings"

	gogit "github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/google/renameio/v2"
)

const (
	// longWalk is how many commits make a walk worth remembering.
	longWalk = 64
	// keptShortcuts bounds the file of shortcuts.
	keptShortcuts = 256
)

// RootCommit returns the commit that HEAD's first parents lead back to. It is
// "" in a shallow clone, and where it is unknown.
func (h *History) RootCommit(ctx context.Context) string { return h.rootOfFirst(ctx, plumbing.HEAD) }

// Identity is the RootCommit of the default branch, which holds on a branch with a history of its own too.
func (h *History) Identity(ctx context.Context) string {
	return h.rootOfFirst(ctx, "refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master", plumbing.HEAD)
}

func (h *History) rootOfFirst(ctx context.Context, names ...plumbing.ReferenceName) string {
	tip, _ := h.ask(func(repo *gogit.Repository) (string, error) { // no tip has no root
		for _, name := range names {
			if ref, err := repo.Reference(name, true); err == nil {
				return ref.Hash().String(), nil
			}
		}
		return "", nil
	})
	return h.rootOf(ctx, tip)
}

func (h *History) rootOf(ctx context.Context, commit string) string {
	if !plumbing.IsHash(commit) || !absent(filepath.Join(h.loc.CommonDir, "shallow")) {
		return ""
	}
	root, _ := h.roots.get(commit, func() (string, error) {
		return h.ask(func(repo *gogit.Repository) (string, error) { return h.findRoot(ctx, repo, commit) })
	})
	return root
}

// shortcut leads from a commit to one of its first-parent ancestors, or from a
// root to itself. That stays true whatever happens to branches.
type shortcut struct{ from, to string }

func (h *History) findRoot(ctx context.Context, repo *gogit.Repository, commit string) (string, error) {
	path := filepath.Join(h.loc.CommonDir, "majordomus", "root-commits")
	known := readShortcuts(path)
	walk := walkToRoot(ctx, repo, commit, known)
	if walk.steps >= longWalk {
		var learnt []shortcut
		if walk.err == nil {
			learnt = append(learnt, shortcut{walk.reached, walk.reached})
		}
		// A walk that was cut short is kept too, so that the next gets further.
		for _, from := range walk.milestones {
			if from != walk.reached {
				learnt = append(learnt, shortcut{from, walk.reached})
			}
		}
		_ = writeShortcuts(path, append(learnt, known...)) // without them it is only slower
	}
	if walk.err != nil {
		return "", walk.err
	}
	return walk.reached, nil
}

type walk struct {
	reached string // the root, unless err is set
	steps   int
	// Commits at doubling distances, so that a walk from an amended commit or
	// from another branch soon meets one.
	milestones []string
	err        error
}

func walkToRoot(ctx context.Context, repo *gogit.Repository, from string, known []shortcut) walk {
	shortcuts := map[string]string{}
	for _, s := range slices.Backward(known) { // the newest wins
		shortcuts[s.from] = s.to
	}
	w := walk{reached: from}
	for {
		to, ok := shortcuts[w.reached]
		if to == w.reached {
			return w
		}
		if w.steps++; bits.OnesCount(uint(w.steps)) == 1 {
			w.milestones = append(w.milestones, w.reached)
		}
		if ok {
			delete(shortcuts, w.reached) // so that a damaged file cannot make a circle
			w.reached = to
			continue
		}
		if w.err = ctx.Err(); w.err != nil {
			return w
		}
		commit, err := repo.CommitObject(plumbing.NewHash(w.reached))
		if w.err = err; err != nil || len(commit.ParentHashes) == 0 {
			return w
		}
		w.reached = commit.ParentHashes[0].String()
	}
}

func readShortcuts(path string) []shortcut {
	text, _ := os.ReadFile(path)
	var all []shortcut
	for line := range strings.Lines(string(text)) {
		if ids := strings.Fields(line); len(ids) == 2 && plumbing.IsHash(ids[0]) && plumbing.IsHash(ids[1]) {
			all = append(all, shortcut{ids[0], ids[1]})
		}
	}
	return all
}

func writeShortcuts(path string, all []shortcut) error {
	var text strings.Builder
	for _, s := range all[:min(len(all), keptShortcuts)] {
		text.WriteString(s.from + " " + s.to + "\n")
	}
	if err := os.Mkdir(filepath.Dir(path), 0o700); err != nil && !os.IsExist(err) {
		return err
	}
	return renameio.WriteFile(path, []byte(text.String()), 0o600, renameio.WithTempDir(filepath.Dir(path)))
}

package git

import (
	"context"
	"math/bits"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/majordomus/majordomus/internal/execution"
)

const (
	// longWalk is how many commits make a walk worth remembering.
	longWalk = 64
	// longestStride is the most commits that git is asked for at once, and so the most that a walk loses when it is cut short.
	longestStride = 16384
	// keptShortcuts bounds the file of shortcuts.
	keptShortcuts = 256
)

// RootCommit returns the commit that HEAD's first parents lead back to. It is
// "" in a shallow clone, and where it is unknown.
func (h *History) RootCommit(ctx context.Context) string { return h.rootOfFirst(ctx, "HEAD") }

// Identity is the RootCommit of the default branch, which holds on a branch with a history of its own too.
func (h *History) Identity(ctx context.Context) string {
	return h.rootOfFirst(ctx, "refs/remotes/origin/HEAD", "refs/heads/main", "refs/heads/master", "HEAD")
}

// Disowns reports whether a root commit is known to be another repository's.
// One repository can have several roots, so any commit that it holds will do.
func (h *History) Disowns(ctx context.Context, root string) bool {
	return !h.isShallow() && !h.HasCommit(ctx, root) && h.RootCommit(ctx) != ""
}

// HasCommit reports whether the full id is known to name a commit here.
func (h *History) HasCommit(ctx context.Context, id string) bool {
	if !execution.IsObjectID(id) {
		return false
	}
	// A SHA-1 id is a mere abbreviation under SHA-256, and a tag leads to a commit too.
	commit, _ := h.commits.get(id, func() (string, error) { return resolve(ctx, h.git(), id, "commit") })
	return commit == id
}

// git sees the parents that commits really have, which are the same in every clone.
func (h *History) git() program {
	return program{dir: h.loc.Root, env: []string{"GIT_DIR=" + h.loc.GitDir, "GIT_NO_REPLACE_OBJECTS=1", "GIT_GRAFT_FILE=" + os.DevNull}}
}

func (h *History) isShallow() bool { return !absent(filepath.Join(h.loc.CommonDir, "shallow")) }

func (h *History) rootOfFirst(ctx context.Context, refs ...string) string {
	out, _ := h.git().withInput(strings.Join(refs, "\n")+"\n").run(ctx, "cat-file", "--batch-check=%(objectname)") // no tip has no root
	for _, tip := range strings.Fields(out.stdout) {
		if execution.IsObjectID(tip) {
			return h.rootOf(ctx, tip)
		}
	}
	return ""
}

func (h *History) rootOf(ctx context.Context, commit string) string {
	if !execution.IsObjectID(commit) || h.isShallow() {
		return ""
	}
	root, _ := h.roots.get(commit, func() (string, error) { return h.findRoot(ctx, commit) })
	return root
}

// shortcut leads from a commit to one of its first-parent ancestors, or from a
// root to itself. That stays true whatever happens to branches.
type shortcut struct{ from, to string }

func (h *History) findRoot(ctx context.Context, commit string) (string, error) {
	path := filepath.Join(h.loc.CommonDir, "majordomus", "root-commits")
	known := readShortcuts(path)
	walk := walkToRoot(ctx, h.git(), commit, known)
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

func walkToRoot(ctx context.Context, git program, from string, known []shortcut) walk {
	shortcuts := map[string]string{}
	for _, s := range slices.Backward(known) { // the newest wins
		shortcuts[s.from] = s.to
	}
	w := walk{reached: from}
	var ahead []string // the first parents of w.reached that git has listed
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
			w.reached, ahead = to, nil
			continue
		}
		if len(ahead) == 0 {
			ahead, w.err = firstParents(ctx, git, w.reached, min(longWalk+8*w.steps, longestStride))
		}
		if w.err != nil || ahead[0] == "" {
			return w
		}
		w.reached, ahead = ahead[0], ahead[1:]
	}
}

// firstParents returns at most limit ancestors of a commit, nearest first. After the root comes "".
func firstParents(ctx context.Context, git program, commit string, limit int) ([]string, error) {
	out, err := git.run(ctx, "rev-list", "--first-parent", "--skip=1", "--max-count="+strconv.Itoa(limit), commit, "--")
	parents := strings.Fields(out.stdout)
	if len(parents) < limit {
		parents = append(parents, "")
	}
	return parents, err
}

func readShortcuts(path string) []shortcut {
	text, _ := os.ReadFile(path)
	var all []shortcut
	for line := range strings.Lines(string(text)) {
		if ids := strings.Fields(line); len(ids) == 2 && execution.IsObjectID(ids[0]) && execution.IsObjectID(ids[1]) {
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

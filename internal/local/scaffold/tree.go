package scaffold

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

// top is the root, as a folder of the tree.
const top = "."

// tree is the files of a repository that git does not ignore.
type tree struct {
	root string
	// paths are sorted, and start at the root.
	paths []string
}

// readTree sees only the root's own entries where there is no repository, since that may be a home folder.
func readTree(ctx context.Context, root string) (t tree, err error) {
	t.root = root
	if git.InCheckout(root) {
		t.paths, err = git.Paths(ctx, root)
		return t, err
	}
	entries, err := os.ReadDir(root)
	for _, entry := range entries {
		t.paths = append(t.paths, entry.Name())
	}
	return t, err
}

func (t tree) hasFile(file string) bool {
	_, found := slices.BinarySearch(t.paths, file)
	return found
}

// has reports whether any of the names is a file, or a folder with files.
func (t tree) has(names ...string) bool {
	return slices.ContainsFunc(names, func(name string) bool { return t.hasFile(name) || len(t.below(name)) > 0 })
}

// existing returns the paths of those names that dir has.
func (t tree) existing(dir string, names ...string) (found []string) {
	for _, name := range names {
		if name = path.Join(dir, name); t.has(name) {
			found = append(found, name)
		}
	}
	return found
}

// first returns the first of the names that is a file.
func (t tree) first(names []string) (string, bool) {
	if at := slices.IndexFunc(names, t.hasFile); at >= 0 {
		return names[at], true
	}
	return "", false
}

// glob returns the files that a shell pattern from the root names.
func (t tree) glob(pattern string) []string {
	pattern = path.Clean(pattern)
	return slices.DeleteFunc(slices.Clone(t.paths), func(file string) bool {
		matches, _ := path.Match(pattern, file)
		return !matches
	})
}

// onDisk also sees what git ignores.
func (t tree) onDisk(name string) bool {
	_, err := os.Lstat(filepath.Join(t.root, name))
	return err == nil
}

func (t tree) below(dir string) []string {
	if dir == top {
		return t.paths
	}
	from, _ := slices.BinarySearch(t.paths, dir+"/")
	to, _ := slices.BinarySearch(t.paths, dir+"0") // the character after the slash
	return t.paths[from:to]
}

// foreignFolder holds manifests that are test data, templates or other people's code.
var foreignFolder = lazyregexp.New(`(^|/)(testdata|fixtures?|templates?|vendor|third[_-]party|node_modules|[._][^/]+)(/|$)`)

// projects returns the folders that have a manifest of the repository's own, each before those inside it.
func (t tree) projects(manifest string) (dirs []string) {
	for _, file := range t.paths {
		if dir := path.Dir(file); path.Base(file) == manifest && !foreignFolder.MatchString(dir) {
			dirs = append(dirs, dir)
		}
	}
	return sortedDirs(dirs)
}

func (t tree) read(file string) (string, error) { return config.ReadText(t.root, file) }

// anyMatches reports whether one of the files can be read, and has a match.
func (t tree) anyMatches(files []string, pattern *lazyregexp.Regexp) bool {
	return slices.ContainsFunc(files, func(file string) bool {
		text, err := t.read(file)
		return err == nil && pattern.MatchString(text)
	})
}

func broken(file string, err error) error {
	return fault.New(fault.InvalidInput, "%s cannot be read: %.300v", file, err).Suggest("Mend it, then run init again.")
}

// inside reports whether a path lies below dir.
func inside(dir, file string) bool {
	return file != dir && (dir == top || strings.HasPrefix(file, dir+"/"))
}

// outermost returns the folders that lie in none of the others.
func outermost(dirs []string) (kept []string) {
	for _, dir := range sortedDirs(dirs) {
		if !slices.ContainsFunc(kept, func(outer string) bool { return inside(outer, dir) }) {
			kept = append(kept, dir)
		}
	}
	return kept
}

// sortedDirs returns each folder once, and before those inside it.
func sortedDirs(dirs []string) []string {
	key := func(dir string) string {
		if dir == top {
			return ""
		}
		return dir
	}
	return slices.Compact(slices.SortedFunc(slices.Values(dirs), func(a, b string) int { return strings.Compare(key(a), key(b)) }))
}

// resolve returns the folder or file of the tree that a manifest in dir means by a relative path.
func (t tree) resolve(dir, relative string) (string, bool) {
	target := path.Join(dir, relative)
	return target, !path.IsAbs(relative) && (target == top || t.has(target))
}

// reach returns start and all that it leads to.
func reach(start []string, next func(string) []string) []string {
	var found []string
	seen := map[string]bool{}
	for queue := slices.Clone(start); len(queue) > 0; queue = queue[1:] {
		if one := queue[0]; !seen[one] {
			seen[one] = true
			found = append(found, one)
			queue = append(queue, next(one)...)
		}
	}
	return found
}

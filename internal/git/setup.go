package git

import (
	"context"
	"slices"
)

// Paths lists the work tree's content by name, added or not, without reading a file.
func Paths(ctx context.Context, root string) ([]string, error) {
	git := program{dir: root}
	listed, err := git.run(ctx, "ls-files", "-z", "--cached", "--others", "--exclude-standard")
	if err != nil {
		return nil, err
	}
	deleted, err := git.run(ctx, "ls-files", "-z", "--deleted")
	if err != nil {
		return nil, err
	}
	gone := map[string]bool{}
	for _, path := range deleted.records() {
		gone[path] = true
	}
	paths := slices.DeleteFunc(listed.records(), func(path string) bool { return gone[path] || !isContent(path) })
	slices.Sort(paths)
	return slices.Compact(paths), nil
}

// HookPath returns the file that git runs as a hook of this checkout, wherever core.hooksPath puts it.
// It need not exist.
func HookPath(ctx context.Context, root, hook string) (string, error) {
	out, err := program{dir: root}.run(ctx, "rev-parse", "--path-format=absolute", "--git-path", "hooks")
	return out.line() + "/" + hook, err
}

package git

import (
	"context"
	"maps"
	"path"
	"path/filepath"
	"slices"

	"github.com/majordomus/majordomus/internal/execution"
)

// interim is what happened between two snapshots that their trees do not show.
type interim struct {
	// How git moved the content, or "" if it did not.
	move string
	// Files of the start content that were written, and ended as they began.
	rewritten []string
}

// interval is the time between two snapshots of one repository.
type interval struct {
	start, end *snapshot
	changes    map[string]execution.Change
}

// interim looks at the repository and at those nested in it. Where nothing was
// touched, it starts no process and looks only at the files that were dirty.
func (v interval) interim(ctx context.Context) (found interim, err error) {
	found.rewritten = v.rewritten()
	if found.move, err = v.gitMove(ctx, found.rewritten); err != nil || found.move != "" {
		return found, err
	}
	for _, folder := range slices.Sorted(maps.Keys(v.start.inner)) {
		inner, err := v.interimIn(ctx, folder)
		if err != nil {
			return found, &nestedError{folder, err}
		}
		if inner.move != "" {
			return interim{move: "in " + listPaths([]string{folder}) + ", " + inner.move}, nil
		}
		for _, name := range inner.rewritten {
			found.rewritten = append(found.rewritten, folder+"/"+name)
		}
	}
	return found, nil
}

func (v interval) interimIn(ctx context.Context, folder string) (interim, error) {
	start, end := v.start.inner[folder], v.end.inner[folder]
	if end == nil || !v.isContent(folder) {
		return interim{}, nil
	}
	changes, err := diffTrees(ctx, start, end)
	if err != nil {
		return interim{}, err
	}
	return interval{start, end, changes}.interim(ctx)
}

// isContent is true of every file of a nested repository: only the outermost has records.
func (v interval) isContent(name string) bool { return v.start.nested || isContent(name) }

func (v interval) onDisk(name string) string { return filepath.Join(v.start.loc.Root, name) }

// indexWritten is true after nearly every git command that writes a file of the work tree.
func (v interval) indexWritten() bool { return v.start.version != v.end.version }

func (v interval) rewritten() []string {
	names := v.start.status.paths()
	// The end's status notices a write to any other file, unless a refresh of the index came first.
	if v.end.sawWrites || v.start.index != v.end.index || v.start.refreshes != v.end.refreshes {
		names = v.startFiles()
	}
	names = slices.DeleteFunc(names, func(name string) bool {
		compared := v.changes[name] != "" || v.start.inner[name] != nil
		return compared || !v.isContent(name) || !changedAfter(v.onDisk(name), v.start.began)
	})
	slices.Sort(names)
	return slices.Compact(names)
}

func (v interval) startFiles() []string {
	return slices.Concat(v.start.index.paths, v.start.status.paths())
}

// changedFolders returns the folders of the start content in which a file came or went.
func (v interval) changedFolders() []string {
	folders := map[string]bool{".": true}
	for _, name := range v.startFiles() {
		for dir := path.Dir(name); v.isContent(name) && !folders[dir]; dir = path.Dir(dir) {
			folders[dir] = true
		}
	}
	return slices.DeleteFunc(slices.Sorted(maps.Keys(folders)), func(dir string) bool {
		return !changedAfter(v.onDisk(dir), v.start.began)
	})
}

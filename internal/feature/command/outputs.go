package command

import (
	"io/fs"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/text/glob"
)

// outputs are the files that some patterns name in a folder, whether or not git ignores them.
type outputs struct {
	root     string
	patterns []glob.Pattern
	// before has the files that were there as the run began.
	before map[string]fs.FileInfo
}

// output is one such file, after the run.
type output struct {
	// path is relative to the folder.
	path string
	// leftOver says that the run did not write it.
	leftOver bool
}

// lookAt notes the files as they are before a run.
func lookAt(root string, patterns []glob.Pattern) outputs {
	o := outputs{root: root, patterns: patterns}
	o.before = o.find()
	return o
}

// now returns the files as they are, sorted.
func (o outputs) now() (files []output) {
	found := o.find()
	for _, name := range slices.Sorted(maps.Keys(found)) {
		was, is := o.before[name], found[name]
		unchanged := was != nil && os.SameFile(was, is) && was.ModTime().Equal(is.ModTime()) && was.Size() == is.Size()
		files = append(files, output{path: name, leftOver: unchanged})
	}
	return files
}

func (o outputs) open(file output) (*os.File, error) {
	return os.Open(filepath.Join(o.root, file.path))
}

func (o outputs) find() map[string]fs.FileInfo {
	found := map[string]fs.FileInfo{}
	for _, pattern := range o.patterns {
		if pattern.LeavesOut {
			maps.DeleteFunc(found, func(name string, _ fs.FileInfo) bool { return pattern.Covers(name) })
		} else {
			o.walk(pattern, ".", found)
		}
	}
	return found
}

// walk adds the files below a folder that the pattern covers. It skips a folder that it cannot read.
func (o outputs) walk(pattern glob.Pattern, folder string, found map[string]fs.FileInfo) {
	entries, _ := os.ReadDir(filepath.Join(o.root, folder))
	for _, entry := range entries {
		name := path.Join(folder, entry.Name())
		covered := pattern.Covers(name)
		// A link to a folder is followed only where the pattern spells it out, as in bazel-testlogs/**.
		spelled := strings.HasPrefix(pattern.Entry+"/", name+"/")
		if !covered && !spelled && !entry.IsDir() {
			continue
		}
		info, err := os.Stat(filepath.Join(o.root, name))
		switch {
		case err != nil:
		case info.Mode().IsRegular() && covered:
			found[name] = info
		case info.IsDir() && spelled, entry.IsDir() && !isForeign(entry.Name()) && pattern.MayReachInto(name):
			o.walk(pattern, name, found)
		}
	}
}

// isForeign reports whether a folder is one that wildcards do not enter, as it is large and not the project's own.
func isForeign(folder string) bool { return folder == ".git" || folder == "node_modules" }

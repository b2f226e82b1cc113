package scaffold

import (
	"path"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

// upwardPath is a string in source code that starts by leaving a folder.
var upwardPath = lazyregexp.New(`"(?:\./)?(\.\./[\w./-]+)"`)

// borrowed returns the files and folders outside a package that its sources name, such as shared
// test data. A path may start at the source's folder or at the package's.
func (t tree) borrowed(dir string, sources []string) (found []string) {
	for _, source := range sources {
		text, _ := t.read(source) // what is missed here, the watch finds
		for _, match := range upwardPath.FindAllStringSubmatch(text, -1) {
			target, ok := t.resolve(path.Dir(source), match[1])
			if !ok {
				target, ok = t.resolve(dir, match[1])
			}
			if ok && target != dir && !inside(target, dir) {
				found = append(found, target)
			}
		}
	}
	return found
}

// including adds to inputs the files and folders that they do not take in.
func including(inputs, more []string) []string {
	patterns := asPatterns(inputs)
	return append(inputs, slices.DeleteFunc(outermost(more), func(file string) bool { return selects(patterns, file) })...)
}

func endingIn(suffix string, files []string) []string {
	return slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !strings.HasSuffix(file, suffix) })
}

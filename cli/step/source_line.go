package step

import (
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
)

// mention matches cart.go:12, Cart.cs(12,3), Cart.cs:line 12, and Python's "cart.py", line 12.
var mention = regexp.MustCompile(`([^\s:"'()<>]+\.\w+)(?::|\(|:line |", line )(\d{1,9})\b`)

// sourceLine is a file from the root and a line in it. Either may be unknown.
type sourceLine struct {
	file string
	line int
}

// Files finds a checkout's files by the names that test runners give them.
type Files struct {
	root   string
	byName map[string][]string
}

// NewFiles takes the paths of the files under root.
func NewFiles(root string, paths []string) Files {
	f := Files{root: root, byName: map[string][]string{}}
	for _, file := range paths {
		f.byName[path.Base(file)] = append(f.byName[path.Base(file)], file)
	}
	return f
}

// sourceLineOf returns the first line in the checkout that a failure mentions, or else the file that is its suite.
func (f Files) sourceLineOf(test execution.Test, dir string) sourceLine {
	for _, match := range mention.FindAllStringSubmatch(test.Message, -1) {
		if file := f.find(match[1], dir, test.Suite); file != "" {
			line, _ := strconv.Atoi(match[2]) // it is a few digits
			return sourceLine{file, line}
		}
	}
	return sourceLine{file: f.find(test.Suite, dir, "")}
}

// find returns the one file that a name means, or "" if there are none or several.
func (f Files) find(name, dir, suite string) string {
	namesakes := f.byName[path.Base(name)]
	if path.IsAbs(name) {
		return only(namesakes, func(file string) bool { return path.Join(f.root, file) == path.Clean(name) })
	}
	// Go and Java give a bare name, and the suite has its folder.
	if !strings.Contains(name, "/") {
		if file := nearest(namesakes, suite); file != "" {
			return file
		}
	}
	for _, file := range []string{path.Join(dir, name), path.Clean(name)} {
		if slices.Contains(namesakes, file) {
			return file
		}
	}
	return only(namesakes, func(file string) bool { return strings.HasSuffix(file, "/"+path.Clean(name)) })
}

// nearest returns the one file whose folder ends most like a suite's package, or "".
func nearest(files []string, suite string) string {
	folders := strings.Split(suite, "/")
	if len(folders) == 1 {
		folders = strings.Split(suite, ".")
		folders = folders[:len(folders)-1] // the last is the class
	}
	for i := range folders {
		ending := "/" + path.Join(folders[i:]...)
		if file := only(files, func(file string) bool { return strings.HasSuffix("/"+path.Dir(file), ending) }); file != "" {
			return file
		}
	}
	return ""
}

func only(files []string, fits func(string) bool) string {
	files = slices.DeleteFunc(slices.Clone(files), func(file string) bool { return !fits(file) })
	if len(files) != 1 {
		return ""
	}
	return files[0]
}

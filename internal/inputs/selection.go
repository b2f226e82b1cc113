package inputs

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"iter"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/text/glob"
)

// Selection is the files of a tree that a command depends on.
type Selection struct {
	tree   *Tree
	chosen set
	// whole says that the command or a need has no inputs, or none that match.
	whole bool
	// unmatched has the patterns that cover no file.
	unmatched []glob.Pattern
	sum       string
}

// add applies one list of patterns, and reports whether it leaves any file.
func (s *Selection) add(patterns []glob.Pattern) bool {
	own := newSet(len(s.tree.files))
	for _, pattern := range patterns {
		found := s.tree.match(pattern)
		if len(found) == 0 && !slices.Contains(s.unmatched, pattern) {
			s.unmatched = append(s.unmatched, pattern)
		}
		if pattern.LeavesOut {
			own.remove(found)
		} else {
			own.add(found)
		}
	}
	return s.chosen.join(own)
}

// Files yields the chosen files in order.
func (s *Selection) Files() iter.Seq[git.File] {
	if s.whole {
		return slices.Values(s.tree.files)
	}
	return func(yield func(git.File) bool) {
		for i := range s.chosen.all() {
			if !yield(s.tree.files[i]) {
				return
			}
		}
	}
}

func (s *Selection) digest() string {
	if s.sum == "" {
		sum := sha256.New()
		var line []byte
		for file := range s.Files() {
			line = append(line[:0], file.Mode...)
			line = append(line, file.Blob...)
			line = append(line, ' ')
			line = append(line, file.Path...)
			line = append(line, 0)
			sum.Write(line)
		}
		s.sum = hex.EncodeToString(sum.Sum(nil))
	}
	return s.sum
}

// isExempt reports whether git or Majordomus opens a file whatever the command does.
func isExempt(file string) bool {
	name := path.Base(file)
	return name == ".gitignore" || name == ".gitattributes" || name == ".gitmodules" || file == config.FileName
}

// Outside returns the files that the command has not declared, and so must not read.
func (s *Selection) Outside() (files []git.File) {
	for i, file := range s.tree.files {
		if !s.whole && !s.chosen.has(i) && !isExempt(file.Path) {
			files = append(files, file)
		}
	}
	return files
}

// Undeclared returns those of the opened files that lie outside the inputs. They may be in a submodule.
func (s *Selection) Undeclared(opened []string) []string {
	return slices.DeleteFunc(slices.Clone(opened), func(file string) bool {
		for within := file; within != "."; within = path.Dir(within) {
			if i, found := s.tree.search(within); found {
				return s.chosen.has(i) || isExempt(file)
			}
		}
		return false
	})
}

// Unmatched returns the patterns that match nothing, which are most often misspelt.
func (s *Selection) Unmatched() []glob.Pattern { return s.unmatched }

// Warning tells of a command's pattern that matches nothing.
func Warning(command string, pattern glob.Pattern) execution.Diagnostic {
	return execution.Diagnostic{
		Severity: execution.SeverityWarning, Code: "inputs_match_nothing",
		Summary:    fmt.Sprintf("The input %.200q of %s matches no file.", pattern, command),
		Suggestion: "Write it from the repository's root, or remove it. A command whose inputs match nothing at all never carries.",
	}
}

// Changed returns the paths on which two selections differ, sorted.
func Changed(before, after *Selection) (paths []string) {
	old := map[string]git.File{}
	for file := range before.Files() {
		old[file.Path] = file
	}
	for file := range after.Files() {
		if old[file.Path] != file {
			paths = append(paths, file.Path)
		}
		delete(old, file.Path)
	}
	paths = slices.AppendSeq(paths, maps.Keys(old))
	slices.Sort(paths)
	return paths
}

// Uncovered returns the top-level folders of which no selection has a file.
func (t *Tree) Uncovered(selections []*Selection) (folders []string) {
	covered := newSet(len(t.files))
	for _, s := range selections {
		if s.whole {
			return nil
		}
		covered.join(s.chosen)
	}
	reached := map[string]bool{}
	for i, file := range t.files {
		if folder, _, nested := strings.Cut(file.Path, "/"); nested || file.IsSubmodule() {
			reached[folder] = reached[folder] || (covered.has(i) && !file.IsSymlink())
		}
	}
	maps.DeleteFunc(reached, func(_ string, is bool) bool { return is })
	return slices.Sorted(maps.Keys(reached))
}

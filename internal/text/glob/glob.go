// Package glob matches paths against a task's scope or a command's inputs.
package glob

import (
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/majordomus/majordomus/internal/fault"
)

// Scope is paths and globs from the repository's root. Each covers what it names and all below that.
type Scope []string

const (
	everything = "."
	maxEntries = 1000
	wildcards  = `*?[{`
)

// Parse cleans what a person typed.
func Parse(entries ...string) (Scope, error) {
	var s Scope
	if len(entries) > maxEntries {
		return nil, fault.New(fault.TooLarge, "a scope has at most %d entries", maxEntries).Suggest("Name folders, or use globs.")
	}
	for _, typed := range entries {
		if typed = strings.TrimSpace(typed); typed == "" {
			continue
		}
		entry := path.Clean(typed)
		if !filepath.IsLocal(entry) || strings.ContainsFunc(entry, unicode.IsControl) || strings.Count(entry, "{") > 4 {
			return nil, fault.New(fault.InvalidInput, "%.120q is not a path or a simple glob inside the repository", typed).
				Suggest("Write it from the root, as in lib/auth or docs/**/*.md.")
		}
		if !slices.Contains(s, entry) {
			s = append(s, entry)
		}
	}
	if len(s) == 0 {
		return nil, fault.New(fault.InvalidInput, "the scope is empty").Suggest("Name the folders and files that the work may change, or . for all.")
	}
	return s, nil
}

// Split splits a list at its commas, but not at those in a glob's braces.
func Split(list string) (entries []string) {
	depth, from := 0, 0
	for i, c := range list {
		switch {
		case c == '{':
			depth++
		case c == '}' && depth > 0:
			depth--
		case c == ',' && depth == 0:
			entries = append(entries, list[from:i])
			from = i + 1
		}
	}
	return append(entries, list[from:])
}

// ListFor returns a list that Split and Parse read as covering the files, whatever their names hold.
func ListFor(files []string) string {
	entries := make([]string, len(files))
	for i, file := range files {
		entries[i] = unquoted(file)
		if strings.ContainsFunc(entries[i], cannotBeTyped) || strings.TrimSpace(file) != file {
			entries[i] = strings.Map(func(r rune) rune {
				if cannotBeTyped(r) || strings.ContainsRune(wildcards+`\ `, r) {
					return '?'
				}
				return r
			}, entries[i])
		}
	}
	return strings.Join(entries, ",")
}

func cannotBeTyped(r rune) bool {
	return r == ',' || r == '{' || r == utf8.RuneError || unicode.IsControl(r)
}

// unquoted undoes the quoting that a name which is not UTF-8 gets.
func unquoted(file string) string {
	if name, err := strconv.Unquote(file); err == nil && !utf8.ValidString(name) {
		return name
	}
	return file
}

// Covers reports whether a file lies in the scope.
func (s Scope) Covers(file string) bool {
	file = unquoted(file)
	return slices.ContainsFunc(s, func(entry string) bool { return covers(path.Clean(entry), file) })
}

// Overlap returns the entries of s that may share a file with other.
func (s Scope) Overlap(other Scope) (shared Scope) {
	var theirs []string
	for _, entry := range other {
		theirs = append(theirs, unbraced(entry)...)
	}
	meetsTheirs := func(ours string) bool {
		return slices.ContainsFunc(theirs, func(their string) bool { return mayMeet(ours, their) })
	}
	for _, entry := range s {
		if slices.ContainsFunc(unbraced(entry), meetsTheirs) {
			shared = append(shared, entry)
		}
	}
	return shared
}

// unbraced returns an entry and, if braces in it hold a slash, one more for each alternative: a/b and c for {a/b,c}.
// Those can be compared folder by folder. Further such braces are widened to **, so that the entries do not multiply.
func unbraced(entry string) []string {
	entries := []string{path.Clean(entry)}
	before, inner, after, found := cutSlashedBraces(entry)
	if !found {
		return entries
	}
	for _, alternative := range Split(inner) {
		spelled := before + alternative + after
		if start, _, _, more := cutSlashedBraces(spelled); more {
			folder, _ := path.Split(start)
			spelled = folder + "**"
		}
		entries = append(entries, path.Clean(spelled))
	}
	return entries
}

// cutSlashedBraces cuts an entry around the first outermost braces that hold a slash.
func cutSlashedBraces(entry string) (before, inner, after string, found bool) {
	depth, open := 0, 0
	for i, c := range entry {
		switch {
		case c == '{':
			if depth == 0 {
				open = i
			}
			depth++
		case c == '}' && depth > 0:
			depth--
			if depth == 0 && strings.Contains(entry[open:i], "/") {
				return entry[:open], entry[open+1 : i], entry[i+1:], true
			}
		}
	}
	return entry, "", "", false
}

// mayMeet reports whether two entries may cover the same file. It errs towards yes where both are globs.
func mayMeet(a, b string) bool {
	if a == everything || b == everything {
		return true
	}
	as, bs := strings.Split(a, "/"), strings.Split(b, "/")
	for i := range min(len(as), len(bs)) {
		switch x, y := as[i], bs[i]; {
		case x == "**" || y == "**":
			return true
		case x == y, strings.ContainsAny(x, wildcards) && strings.ContainsAny(y, wildcards):
		case !doublestar.MatchUnvalidated(x, y) && !doublestar.MatchUnvalidated(y, x):
			return false
		}
	}
	return true
}

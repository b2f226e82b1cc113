package glob

import (
	"regexp"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/majordomus/majordomus/internal/fault"
)

// Pattern is one of a list in which the last that covers a file decides. It covers as an entry of a Scope does.
type Pattern struct {
	Entry string
	// LeavesOut is written as a leading "!".
	LeavesOut bool
}

// ParsePattern cleans what a person typed. As in .gitignore, a leading slash is the root.
func ParsePattern(typed string) (Pattern, error) {
	entry, leavesOut := strings.CutPrefix(strings.TrimSpace(typed), "!")
	cleaned, err := Parse(strings.TrimLeft(strings.TrimSpace(entry), "/"))
	if err != nil {
		return Pattern{}, fault.New(fault.InvalidInput, "%.120q is not a path or a simple glob inside the repository", typed).
			Suggest("Write it from the root, as in lib/auth, docs/**/*.md or \"!docs\".")
	}
	return Pattern{Entry: cleaned[0], LeavesOut: leavesOut}, nil
}

// String returns what ParsePattern reads as this pattern, so no two are written alike.
func (p Pattern) String() string {
	written := p.Entry
	if strings.TrimSpace(written) != written {
		written = "./" + written + "/"
	}
	switch {
	case p.LeavesOut:
		return "!" + written
	case strings.HasPrefix(written, "!"):
		return "./" + written
	}
	return written
}

// Covers reports whether a file is the entry or lies below it.
func (p Pattern) Covers(file string) bool { return covers(p.Entry, file) }

// Prefix is what every path that the pattern covers starts with.
func (p Pattern) Prefix() string {
	if p.Entry == everything {
		return ""
	}
	if i := strings.IndexAny(p.Entry, wildcards+`\`); i >= 0 {
		return strings.TrimSuffix(p.Entry[:i], "/") // lib/** covers lib itself
	}
	return p.Entry
}

// MayReachInto reports whether the pattern may cover something in a folder whose files are not known.
func (p Pattern) MayReachInto(folder string) bool {
	return mayMeet(p.Entry, folder) || (mayHideASlash(p.Entry) && strings.HasPrefix(folder, p.Prefix()))
}

// characterClass allows for a closing bracket that comes first, and so stands for itself.
var characterClass = regexp.MustCompile(`\[[!^]?]?[^]]*]`)

// mayHideASlash reports whether braces, an escape or a class such as [^a] defeat a comparison by segments.
func mayHideASlash(entry string) bool {
	if strings.ContainsAny(entry, `{\`) {
		return true
	}
	return slices.ContainsFunc(characterClass.FindAllString(entry, -1), func(class string) bool {
		return strings.Contains(class, "/") || doublestar.MatchUnvalidated(class, "/")
	})
}

// covers reports whether a file is what a cleaned entry names, or lies below that.
func covers(entry, file string) bool {
	if entry == everything || entry == "**" {
		return true
	}
	// The entry is tried as a plain path first, since a folder may be called [id].
	if rest, ok := strings.CutPrefix(file, entry); ok && (rest == "" || rest[0] == '/') {
		return true
	}
	if !strings.ContainsAny(entry, wildcards) {
		return false
	}
	// Most globs end in a plain name or extension, which rules out nearly all files at once.
	if tail := entry[strings.LastIndexAny(entry, wildcards+`]}\/`)+1:]; !strings.Contains(file, tail) {
		return false
	}
	return doublestar.MatchUnvalidated(entry, file) || doublestar.MatchUnvalidated(entry+"/**", file)
}

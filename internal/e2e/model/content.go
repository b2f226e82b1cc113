// Package model plays random histories of a team against Majordomus, and holds
// each answer to what really happened. It shares no code with the judge.
//
// To add to it, list a move in moves.go, the fact that it leaves in world.go, and
// what follows from that fact in oracle.go, carry.go or gate.go.
package model

import (
	"crypto/sha1"
	"fmt"
	"maps"
	"slices"
	"strings"
)

// Content is a set of files, by path. It is never changed in place.
type Content map[string]string

// With returns the content with another text in a file. No text removes the file.
func (c Content) With(path, text string) Content {
	changed := maps.Clone(c)
	changed[path] = text
	if text == "" {
		delete(changed, path)
	}
	return changed
}

// Equal reports whether both have the same files.
func (c Content) Equal(other Content) bool { return maps.Equal(c, other) }

// ID has the form of a git id. Equal contents have the same.
func (c Content) ID() string {
	return fmt.Sprintf("%x", sha1.Sum(fmt.Appendf(nil, "%q", map[string]string(c))))
}

// passes is the true result of the command test over some files.
func (c Content) passes(files []string) bool {
	return !slices.ContainsFunc(files, func(path string) bool { return !strings.HasPrefix(c[path], "ok") })
}

var (
	// tested are the files that test reads, unless it is narrowed.
	tested   = []string{"api", "web"}
	editable = []string{"api", "web", "notes"}
	// texts are few, so that a history comes back to contents that it has had.
	texts = []string{"ok", "ok", "ok too", "bad", ""}
)

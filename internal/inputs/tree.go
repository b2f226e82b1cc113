// Package inputs says which files of a content a command depends on, and gives them one fingerprint.
package inputs

import (
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/text/glob"
)

// Tree is the files of one content. It is not safe for concurrent use.
type Tree struct {
	files                []git.File
	submodules, symlinks []int
	// matches has the indexes of the files that each pattern covers.
	matches map[glob.Pattern][]int
	// selections caches the results of Select, by the digest of their patterns.
	selections map[string]*Selection
}

// NewTree takes files that are sorted by path.
func NewTree(files []git.File) *Tree {
	t := &Tree{files: files, matches: map[glob.Pattern][]int{}, selections: map[string]*Selection{}}
	for i, file := range files {
		if file.IsSubmodule() {
			t.submodules = append(t.submodules, i)
		} else if file.IsSymlink() {
			t.symlinks = append(t.symlinks, i)
		}
	}
	return t
}

func (t *Tree) search(path string) (int, bool) {
	return slices.BinarySearchFunc(t.files, path, func(file git.File, path string) int { return strings.Compare(file.Path, path) })
}

// match looks only at the files that start as the pattern does.
func (t *Tree) match(pattern glob.Pattern) []int {
	if found, known := t.matches[pattern]; known {
		return found
	}
	var found []int
	prefix := pattern.Prefix()
	for i, _ := t.search(prefix); i < len(t.files) && strings.HasPrefix(t.files[i].Path, prefix); i++ {
		if pattern.Covers(t.files[i].Path) {
			found = append(found, i)
		}
	}
	// A submodule is one entry, so any part of it stands for the whole.
	for _, i := range t.submodules {
		if !pattern.LeavesOut && pattern.MayReachInto(t.files[i].Path) {
			found = append(found, i)
		}
	}
	t.matches[pattern] = found
	return found
}

// Select returns the inputs of a declared command, with those of its needs and the shared ones.
func (t *Tree) Select(file *config.Config, name string) *Selection {
	key := file.InputsDigest(name)
	if known := t.selections[key]; known != nil {
		return known
	}
	s := &Selection{tree: t, chosen: newSet(len(t.files))}
	for _, command := range file.WithNeeds(name) {
		if !s.add(command.Inputs) {
			s.whole = true
		}
	}
	if len(file.Command(name).Inputs) > 0 {
		s.add(file.SharedInputs)
	}
	// A link is followed without being opened, so the watch cannot tell which ones a command uses.
	s.chosen.add(t.symlinks)
	t.selections[key] = s
	return s
}

// formatVersion changes when fingerprints are worked out differently, so that no old one can match.
const formatVersion = "majordomus.fingerprint/1"

// Fingerprint is the same for every content on which a declared command has the same definition and
// the same inputs. It is empty where the command speaks for the whole content.
func (t *Tree) Fingerprint(file *config.Config, name string) string {
	if len(file.Command(name).Inputs) == 0 {
		return ""
	}
	s := t.Select(file, name)
	if s.whole {
		return ""
	}
	sum := sha256.Sum256([]byte(formatVersion + "\n" + file.Definition(name) + "\n" + s.digest()))
	return hex.EncodeToString(sum[:])
}

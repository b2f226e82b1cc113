// Package model plays random histories of a team against Majordomus, and holds
// each answer to what really happened. It shares no code with the judge.
//
// To add to it, list a move in moves.go, the fact that it leaves in world.go, and
// what follows from that fact in oracle.go.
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

// The commands. All has the server run Test.
const (
	Test = "test"
	All  = "all"
)

// PolicyFile is the configuration's path.
const PolicyFile = "majordomus.yaml"

// declarations need the folder $STAGE. Its scripts `before` and `after` are what
// happens while test runs, and a file `flaky` there fails it on any content.
const declarations = `
commands:
  test:
    params: {only: {default: api web}}
    run: |
      sh -e "$STAGE/before" || exit 9
      result=0
      for file in $PARAM_ONLY; do grep -q ^ok $file || result=1; done
      if [ -e "$STAGE/flaky" ]; then result=1; fi
      sh -e "$STAGE/after" || exit 9
      exit $result
  all:
    run: majordomus run test
`

// policy is what a readable configuration says. With no trust, everyone's runs count.
type policy struct{ verify, trust []string }

func (p policy) String() string { return fmt.Sprintf("verify %v, trust %v", p.verify, p.trust) }

func (p policy) text() string {
	text := declarations
	if p.verify != nil {
		text += "verify: [" + strings.Join(p.verify, ", ") + "]\n"
	}
	if p.trust != nil {
		text += "verify_trust: [" + strings.Join(p.trust, ", ") + "]\n"
	}
	return text
}

func (p policy) trusts(r *Run) bool {
	source := "reported"
	if r.OnServer {
		source = "server"
	}
	return p.trust == nil || slices.Contains(p.trust, source) || slices.Contains(p.trust, r.Token)
}

var (
	verifyLists = [][]string{nil, nil, {Test}, {Test}, {Test}, {Test + "@linux"}, {Test, All}}
	trustLists  = [][]string{nil, nil, {"ci"}, {"ci", "server"}, {"ann", "ci"}, {"reported"}}
	// unreadable has a file that is missing, blank, no YAML, and wrong in one key.
	unreadable = []string{"", "\n", "commands: [", declarations + "verify_trust:\n"}
)

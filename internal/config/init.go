package config

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/google/renameio/v2"

	"github.com/majordomus/majordomus/internal/fault"
)

// Scaffold says what Init wrote.
type Scaffold struct {
	Path string `json:"path"`
	// The files that the commands were found in. Empty for the starter.
	Sources  []string `json:"sources"`
	Commands []string `json:"commands"`
	Verify   []string `json:"verify"`
}

// Init writes a majordomus.yaml in root from the build files that it finds
// there. It never overwrites one.
func Init(root string) (Scaffold, error) {
	path := filepath.Join(root, FileName)
	if _, err := os.Lstat(path); err == nil {
		return Scaffold{}, exists(path)
	}
	drafts, sources, err := discover(root)
	if err != nil {
		return Scaffold{}, err
	}
	text := render(drafts, sources)
	written, err := Parse([]byte(text))
	if err != nil {
		return Scaffold{}, fault.New(fault.Internal, "the file that init made does not parse: %v", err)
	}
	switch err := create(path, text); {
	case errors.Is(err, fs.ErrExist):
		return Scaffold{}, exists(path)
	case err != nil:
		return Scaffold{}, fault.New(fault.Unavailable, "cannot write %s: %v", FileName, err).Suggest("Check that you may write to %s.", root)
	}
	scaffold := Scaffold{Path: path, Sources: sources, Verify: append([]string{}, written.Verify...)}
	for _, command := range written.Commands {
		scaffold.Commands = append(scaffold.Commands, command.Name)
	}
	return scaffold, nil
}

func exists(path string) error {
	return fault.New(fault.Refused, "%s already exists", path).Suggest("Edit it, or move it away and run init again.")
}

// create takes the name first, since a rename would replace a file that has come meanwhile.
func create(path, text string) error {
	empty, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_ = empty.Close() // nothing was written
	if err = renameio.WriteFile(path, []byte(text), 0o666, renameio.WithTempDir(filepath.Dir(path))); err != nil {
		_ = os.Remove(path) // it would block the next try
	}
	return err
}

const (
	header = `# The commands that Majordomus may run in this repository. It reads this file
# again whenever it changes. Start one with: majordomus run NAME
`
	starter = `  status:
    title: Show what is not committed
    run: git status --short --branch

  log:
    title: Show the latest commits
    run: git log --oneline -n "$PARAM_COUNT"
    params:
      count: {type: integer, default: 10}
`
	footer = `
  # What else a command can have:
  #
  # release:
  #   title: Tag a release
  #   effect: repository_mutation  # it writes: it takes turns, and its changes are listed
  #   role: admin                  # default: operator
  #   timeout: 10m                 # default: 1h
  #   dir: tools
  #   env: {CHANNEL: stable}
  #   secrets: [DEPLOY_TOKEN]      # from the server's environment, masked in the log
  #   params:
  #     version: {type: string}    # arrives as $PARAM_VERSION
  #   steps:
  #     - {name: bump, run: ./bump.sh}
  #     - {name: tag, run: ./tag.sh}
`
)

func render(drafts []draft, sources []string) string {
	var b strings.Builder
	b.WriteString(header)
	if len(sources) > 0 {
		fmt.Fprintf(&b, "# First written from %s.\n", strings.Join(sources, ", "))
	}
	b.WriteString("\n# The commands that must pass before a change counts as verified.\n")
	if verify := checks(drafts); len(verify) > 0 {
		fmt.Fprintf(&b, "verify: [%s]\n", strings.Join(verify, ", "))
	} else {
		b.WriteString("# verify: [test]\n")
	}
	b.WriteString("\ncommands:\n")
	if len(drafts) == 0 {
		b.WriteString(starter)
	}
	for i, d := range drafts {
		if i > 0 {
			b.WriteString("\n")
		}
		fmt.Fprintf(&b, "  %s:\n", yamlText(d.name))
		if d.title != "" {
			fmt.Fprintf(&b, "    title: %s\n", yamlText(d.title))
		}
		fmt.Fprintf(&b, "    run: %s\n", yamlText(d.run))
		if d.writes {
			b.WriteString("    effect: repository_mutation\n")
		}
		if d.admin {
			b.WriteString("    role: admin\n")
		}
	}
	return b.String() + footer
}

// checks names the commands for `verify`: the checks, or failing those the build.
func checks(drafts []draft) []string {
	var names []string
	for _, d := range drafts {
		if d.check && !d.writes {
			names = append(names, d.name)
		}
	}
	if names == nil && slices.ContainsFunc(drafts, func(d draft) bool { return d.name == "build" && !d.writes }) {
		return []string{"build"}
	}
	return names
}

var plainPattern = regexp.MustCompile(`^[A-Za-z](:?[\w ./,()'-])*$`)

// yamlText quotes text unless it is surely safe. YAML knows all of Go's escapes.
func yamlText(text string) string {
	if plainPattern.MatchString(text) && !strings.Contains(text, ": ") && !strings.EqualFold(text, "null") {
		return text
	}
	return strconv.Quote(text)
}

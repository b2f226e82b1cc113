// Package scaffold sets a repository up: it writes majordomus.yaml from the build files that it finds,
// keeps it up to date, and adds the pre-push hook. It runs none of the repository's code.
package scaffold

import (
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/google/renameio/v2"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/local/agents"
)

// SchemaFile is the copy of the JSON Schema that editors read, so that they need no server.
// It lies in .ai, where a newer copy voids no proof.
const SchemaFile = ".ai/majordomus.schema.json"

// Result says what majordomus.yaml holds now.
type Result struct {
	Path string `json:"path"`
	// The files that the commands were found in. Empty for the starter.
	Sources  []string `json:"sources"`
	Commands []string `json:"commands"`
	Verify   []string `json:"verify"`
	// The build files that gave no command.
	PassedOver []PassedOver `json:"passed_over,omitempty"`
	// The schema's copy, if it was written.
	Schema string `json:"schema,omitempty"`
	// What an update added.
	Added []Addition `json:"added,omitempty"`
	// What an update leaves to a person, since it would have to rewrite their text.
	ByHand []Addition `json:"by_hand,omitempty"`
	// The commands whose dir no longer exists.
	Gone []string `json:"gone,omitempty"`
	Hook *Hook    `json:"hook,omitempty"`
	// The files that set coding agents up.
	Agents []agents.File `json:"agents,omitempty"`
}

// NeedsAPerson reports whether some of what was asked for is still to do.
func (r Result) NeedsAPerson() bool {
	return len(r.ByHand) > 0 || (r.Hook != nil && r.Hook.State != HookWritten && r.Hook.State != HookPresent)
}

// Init writes a majordomus.yaml in root, and the schema that it names. It never overwrites the former.
func Init(ctx context.Context, root string, schema []byte) (Result, error) {
	path := filepath.Join(root, config.FileName)
	if Exists(root) {
		return Result{}, exists(path)
	}
	t, err := readTree(ctx, root)
	if err != nil {
		return Result{}, err
	}
	found, err := discover(t)
	if err != nil {
		return Result{}, err
	}
	found.unshareWorkflows()
	text := render(found)
	written, err := config.Parse([]byte(text))
	if err != nil {
		return Result{}, fault.New(fault.Internal, "the file that init made does not parse: %v", err).Suggest("Write %s by hand.", config.FileName)
	}
	result := describe(path, written)
	result.Sources, result.PassedOver = found.sources(), found.passedOver
	if result.Schema, err = writeSchema(root, schema); err != nil {
		return Result{}, err
	}
	switch err := create(path, text, 0o666); {
	case errors.Is(err, fs.ErrExist):
		return Result{}, exists(path)
	case err != nil:
		return Result{}, cannotWrite(path, err)
	}
	return result, nil
}

// Exists reports whether root has a majordomus.yaml.
func Exists(root string) bool { return tree{root: root}.onDisk(config.FileName) }

// Describe says what the majordomus.yaml in root holds.
func Describe(root string) (Result, error) {
	current, err := config.Load(root)
	if err != nil {
		return Result{}, err
	}
	return describe(filepath.Join(root, config.FileName), current), nil
}

func describe(path string, c *config.Config) Result {
	result := Result{Path: path, Sources: []string{}, Commands: []string{}, Verify: append([]string{}, c.Verify...)}
	for _, command := range c.Commands {
		result.Commands = append(result.Commands, command.Name)
	}
	return result
}

// writeSchema returns the copy's path, or nothing if it was up to date.
func writeSchema(root string, schema []byte) (string, error) {
	path := filepath.Join(root, SchemaFile)
	if old, err := os.ReadFile(path); err == nil && string(old) == string(schema) {
		return "", nil
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return "", cannotWrite(path, err)
	}
	if err := replace(path, string(schema), 0o666); err != nil {
		return "", cannotWrite(path, err)
	}
	return path, nil
}

func exists(path string) error {
	return fault.New(fault.Refused, "%s already exists", path).Suggest("`majordomus init --update` adds what is new to it.")
}

func cannotWrite(path string, err error) error {
	return fault.New(fault.Unavailable, "cannot write %s: %v", filepath.Base(path), err).Suggest("Check that you may write to %s.", filepath.Dir(path))
}

// create writes a file that must not exist yet. It makes an empty one first, since a rename alone would replace any that is there.
func create(path, text string, mode fs.FileMode) error {
	empty, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, mode)
	if err != nil {
		return err
	}
	_ = empty.Close() // nothing was written
	if err = replace(path, text, mode); err != nil {
		_ = os.Remove(path) // it would block the next try
	}
	return err
}

// replace keeps the mode of a file that exists.
func replace(path, text string, mode fs.FileMode) error {
	return renameio.WriteFile(path, []byte(text), mode, renameio.WithTempDir(filepath.Dir(path)))
}

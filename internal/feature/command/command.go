// Package command turns the commands of majordomus.yaml into capabilities, and runs them.
package command

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/majordomus/majordomus/internal/envelope"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/git"
)

// Module starts the id of every command's capability.
const Module = "command"

// Output is what a command returns.
type Output struct {
	ExitCode int `json:"exit_code" jsonschema:"The exit code of the last step that ran; 128+n after signal n."`
} // @name CommandOutput

// Commands are the commands of one checkout as they are now. They are safe for
// concurrent use.
type Commands struct {
	// Workspaces resolves the refs of isolated commands. Only a server needs it.
	Workspaces *git.Workspaces
	// Stamper finds the content that a command with `requires` or `approval` would run on. Only a server needs it.
	Stamper *git.Stamper

	root    string
	watcher *config.Watcher
	environ []string

	mu sync.Mutex
	// These come from the last good file.
	config       *config.Config
	capabilities []*capability.Capability
	secrets      []string
}

// New returns the commands that run in root and inherit environ.
func New(root string, watcher *config.Watcher, environ []string) *Commands {
	return &Commands{root: root, watcher: watcher, environ: environ, secrets: Secrets(&config.Config{}, environ)}
}

// Capabilities is the capability.Source of Module.
func (c *Commands) Capabilities() ([]*capability.Capability, error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if err := c.refresh(); err != nil {
		return nil, err
	}
	return c.capabilities, nil
}

// Secrets returns every value that must be masked. While the file is broken,
// the secrets of the last good one stay secret.
func (c *Commands) Secrets() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	_ = c.refresh() // Capabilities reports it
	return slices.Clone(c.secrets)
}

func (c *Commands) refresh() error {
	current, err := c.watcher.Current()
	if err != nil || current == c.config {
		return err
	}
	c.config, c.secrets = current, Secrets(current, c.environ)
	c.capabilities = make([]*capability.Capability, len(current.Commands))
	for i := range current.Commands {
		c.capabilities[i] = c.capability(current, &current.Commands[i], c.environ)
	}
	return nil
}

func (c *Commands) capability(file *config.Config, command *config.Command, environ []string) *capability.Capability {
	made := capability.New(capability.Descriptor{
		ID:          Module + "." + command.Name,
		Title:       cmp.Or(command.Title, command.Name),
		Description: cmp.Or(command.Description, describe(command)),
		Effect:      file.EffectOf(command.Name),
		Role:        command.Role,
		Kind:        capability.Process,
		Requires:    command.Requires,
		Approval:    command.Approval,
		InputSchema: inputSchema(command),
	}, func(ctx context.Context, call capability.Call, input Input) (*Output, error) {
		runner := Runner{Root: c.root, Config: file, Environ: environ, CallbackEnv: call.ChildEnv()}
		if command.Isolated {
			runner.Root = call.Execution().Checkout
		} else {
			for _, warning := range c.warnOfRecords(ctx, file, command.Name, "HEAD") {
				call.Diagnose(warning)
			}
		}
		return runner.Run(ctx, call, command, input)
	})
	made.Timeout, made.Steps = TimeoutOf(file, command), Steps(file, command)
	made.Declare = func(root string) envelope.Declared { return Declare(file, command.Name, root) }
	made.IsCustom = func(input json.RawMessage) bool { return isCustom(command.Params, input) }
	if command.Isolated {
		c.isolate(made, file, command)
		made.Definitions = file.Text
	}
	if command.IsGuarded() {
		c.guard(made, file, command)
	}
	return made
}

// describe says what a command does when its author has not.
func describe(command *config.Command) string {
	const longest = 200
	var what string
	switch line := command.Steps[0].Run.String(); {
	case len(command.Steps) > 1:
		names := make([]string, len(command.Steps))
		for i, step := range command.Steps {
			names[i] = step.Name
		}
		what = "the steps " + strings.Join(names, ", ")
	case len(line) > longest || strings.ContainsAny(line, "\n`"):
		what = "a script from " + config.FileName
	default:
		what = "`" + line + "`"
	}
	if command.Dir != "" && command.Dir != "." {
		return fmt.Sprintf("Runs %s in %s.", what, command.Dir)
	}
	return fmt.Sprintf("Runs %s.", what)
}

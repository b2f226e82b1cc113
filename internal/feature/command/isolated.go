package command

import (
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/envelope"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

// RefOf returns the ref that a command's input asks for, or "".
func RefOf(input json.RawMessage) string { return gjson.GetBytes(input, execution.RefParam).Str }

// RefSchema returns the schema of the `ref` parameter. It keeps out what git would read as an option or as a refspec.
func RefSchema() *jsonschema.Schema {
	return &jsonschema.Schema{
		Type: "string", Pattern: `^([^-+:\s][^:\s]*)?$`, MaxLength: new(255),
		Description: "The branch, tag or commit to run on. The default is the served HEAD.",
	}
}

// StaleRef returns a warning that a ref's commit may not be its newest, or none if cause is nil.
func StaleRef(cause error) []execution.Diagnostic {
	if cause == nil {
		return nil
	}
	return []execution.Diagnostic{{
		Severity: execution.SeverityWarning, Code: "ref_stale", Summary: "The commit may not be the newest: " + cause.Error(), Suggestion: fault.From(cause).Suggestion,
	}}
}

func (c *Commands) isolate(made *capability.Capability, file *config.Config, command *config.Command) {
	made.Isolated, made.Queue = true, command.Queue
	// The secrets are part of Terms, so that a run which was queued for another ref cannot get those that are added while it waits.
	secrets := secretsOf(file, command.Name)
	made.Terms = fmt.Sprint("isolated", command.Queue, secrets)
	made.Situate = func(ctx context.Context, input json.RawMessage) (capability.Situation, error) {
		revision, stale, err := c.Workspaces.Resolve(ctx, RefOf(input))
		situation := capability.Situation{Revision: &revision, Diagnostics: StaleRef(stale)}
		if err != nil {
			return situation, err
		}
		if revision.Ref == "" {
			revision.Commit = c.Workspaces.BeneathRecords(ctx, revision.Commit)
		}
		situation.Diagnostics = append(situation.Diagnostics, c.warnOfRecords(ctx, file, command.Name, revision.Commit)...)
		if revision.Ref == "" || len(secrets) == 0 || c.isServed(ctx, revision.Commit) {
			return situation, nil
		}
		return situation, auth.CallerFrom(ctx).Require(auth.Admin, "giving the secrets of "+command.Name+" to another ref's code")
	}
}

// isServed reports whether a commit is the served HEAD, with or without the server's unmerged record commits.
func (c *Commands) isServed(ctx context.Context, commit string) bool {
	served, _, err := c.Workspaces.Resolve(ctx, "")
	return err == nil && (commit == served.Commit || commit == c.Workspaces.BeneathRecords(ctx, served.Commit))
}

// secretsOf names the secrets that a command and its needs get.
func secretsOf(file *config.Config, name string) (secrets []string) {
	for _, command := range file.WithNeeds(name) {
		secrets = append(secrets, command.Secrets...)
	}
	return secrets
}

// Declare returns a command of file as the throw-away checkout at root defines it. With no root, file is the checkout's own.
func Declare(file *config.Config, name, root string) envelope.Declared {
	if root == "" {
		return envelope.Declared{File: file, Name: name}
	}
	own, err := config.Load(root)
	return envelope.Declared{File: own, Name: name, Redefined: err != nil || !file.RunsTheSame(own, name)}
}

// AsDefinedBy returns a served command with the definition that another file gives it. Where it
// runs, who may start it and which secrets it can get are still the served file's to say.
func (c *Commands) AsDefinedBy(other, served *config.Config, name string) *capability.Capability {
	command, ours := *other.Command(name), served.Command(name)
	command.Isolated, command.Queue, command.Role = ours.Isolated, ours.Queue, ours.Role
	command.Requires, command.Approval = ours.Requires, ours.Approval
	withheld := secretNames(served)
	for _, secret := range secretsOf(other, name) {
		if slices.Contains(secretsOf(served, name), secret) {
			delete(withheld, secret)
		}
	}
	names := slices.Sorted(maps.Keys(withheld))
	made := c.capability(other, &command, Without(c.environ, names))
	made.Withheld = names
	made.Recheck = func() error { return c.checkServedGuards(other, &command) }
	return made
}

// InSeries returns a command that runs in the served checkout as one of a series. It does so even if it is declared as isolated,
// as the need of another command may be.
func (c *Commands) InSeries(served *config.Config, name string, series *envelope.Series) *capability.Capability {
	command := *served.Command(name)
	command.Isolated, command.Queue = false, ""
	made := c.capability(served, &command, c.environ)
	made.Recheck = func() error { return c.checkServedGuards(served, &command) }
	made.Declare = func(string) envelope.Declared {
		// The file may have changed while the run waited. Such a run is marked as redefined.
		now, err := c.watcher.Current()
		return envelope.Declared{File: served, Name: name, Series: series, Redefined: err != nil || now.Definition(name) != served.Definition(name)}
	}
	return made
}

// Without returns environ less the named variables.
func Without(environ, names []string) []string {
	return slices.DeleteFunc(slices.Clone(environ), func(variable string) bool {
		name, _, _ := strings.Cut(variable, "=")
		return slices.Contains(names, name)
	})
}

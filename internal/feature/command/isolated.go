package command

import (
	"context"
	"encoding/json"
	"fmt"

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

// refSchema keeps out what git would read as an option or as a refspec.
var refSchema = &jsonschema.Schema{
	Type: "string", Pattern: `^([^-+:\s][^:\s]*)?$`, MaxLength: new(255),
	Description: "The branch, tag or commit to run on. The default is the served HEAD.",
}

func (c *Commands) isolate(made *capability.Capability, file *config.Config, command *config.Command) {
	made.Isolated, made.Queue = true, command.Queue
	// Whoever was let in on another ref must not get secrets that were added meanwhile.
	made.Terms = fmt.Sprint("isolated", command.Queue, command.Secrets)
	made.DefinedAt = func(root string) bool { return DefinedAt(root, file, command) }
	made.Place = func(ctx context.Context, input json.RawMessage) (capability.Place, error) {
		revision, stale, err := c.Workspaces.Resolve(ctx, RefOf(input))
		place := capability.Place{Revision: &revision}
		if stale != nil {
			place.Diagnostics = []execution.Diagnostic{{
				Severity: execution.SeverityWarning, Code: "ref_stale", Summary: "The commit may not be the newest: " + stale.Error(), Suggestion: fault.From(stale).Suggestion,
			}}
		}
		if err != nil || revision.Ref == "" || len(command.Secrets) == 0 {
			return place, err
		}
		if served, _, err := c.Workspaces.Resolve(ctx, ""); err == nil && served.Commit == revision.Commit {
			return place, nil
		}
		return place, auth.CallerFrom(ctx).Require(auth.Admin, "giving the secrets of "+command.Name+" to another ref's code")
	}
}

// DefinedAt reports whether the checkout at root declares a command that does the same.
func DefinedAt(root string, served *config.Config, command *config.Command) bool {
	file, err := config.Load(root)
	return err == nil && served.RunsTheSame(file, command.Name)
}

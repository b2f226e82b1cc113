package command

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/fault"
)

// guard sets up a command that has `requires` or `approval`. Both go into its Terms, so a queued run notices if they change.
// With `approval`, so does the whole definition: what was approved must be what runs.
func (c *Commands) guard(made *capability.Capability, file *config.Config, command *config.Command) {
	made.Terms += fmt.Sprintf(" requires %q approval %q", command.Requires, command.Approval)
	if command.Approval != "" {
		made.Terms += " of " + file.Definition(command.Name)
	}
	made.Target = func(ctx context.Context, input json.RawMessage) (target capability.Target, err error) {
		if !command.Isolated {
			stamp := c.Stamper.Now(ctx).Repository
			target = capability.Target{Content: stamp.Content, Commit: stamp.Commit, Clean: *cmp.Or(stamp.Clean, new(false))}
		} else if target, err = c.targetOfRef(ctx, RefOf(input)); err != nil {
			return target, err
		}
		if target.Content == "" {
			return target, fault.New(fault.Unavailable, "git cannot tell what %s would run on", command.Name).Suggest("`majordomus doctor` says why.")
		}
		return target, nil
	}
}

func (c *Commands) targetOfRef(ctx context.Context, ref string) (capability.Target, error) {
	revision, stale, err := c.Workspaces.Resolve(ctx, ref)
	if err = cmp.Or(err, stale); err != nil {
		return capability.Target{}, err
	}
	if revision.Ref == "" {
		revision.Commit = c.Workspaces.BeneathRecords(ctx, revision.Commit)
	}
	c.Workspaces.FetchTree(ctx, revision.Commit)
	listing, err := c.Stamper.List(ctx, revision.Commit, false)
	return capability.Target{Content: listing.Content, Commit: revision.Commit, Clean: true}, err
}

// checkServedGuards is for a command taken from an older or another majordomus.yaml. It refuses the command
// if running it would bypass a `requires` or `approval` that the served file has now.
func (c *Commands) checkServedGuards(file *config.Config, command *config.Command) error {
	served, err := c.watcher.Current()
	if err != nil {
		return fault.New(fault.Refused, "%s could not be read when its turn came: %v", command.Name, err).Suggest("%s", fault.From(err).Suggestion)
	}
	if now := served.Command(command.Name); now != nil && (now.Requires != command.Requires || now.Approval != command.Approval) {
		return fault.New(fault.Refused, "the `requires` or `approval` of %s changed while it was queued", command.Name).Suggest("Start it again.")
	}
	for _, need := range file.NeedsOf(command.Name) {
		if now := served.Command(need.Name); now != nil && now.IsGuarded() {
			return fault.New(fault.Refused, "it needs %s, which has `requires` or `approval` in the served %s", need.Name, config.FileName).
				Suggest("Take %s out of `needs`, and start it by itself.", need.Name)
		}
	}
	return nil
}

// RefuseGuarded refuses a command that only the server may start.
func RefuseGuarded(d capability.Descriptor) error {
	if d.Requires == "" && d.Approval == "" {
		return nil
	}
	name := strings.TrimPrefix(d.ID, Module+".")
	return fault.New(fault.Refused, "%s has `requires` or `approval`, to which only the server can hold it", name).Suggest("Use `majordomus run %s`.", name)
}

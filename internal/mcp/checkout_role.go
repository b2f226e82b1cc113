package mcp

import (
	"context"
	"slices"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/verified"
)

// isServed asks the server once whether this checkout is its own.
func (c *Checkout) isServed(ctx context.Context, server *client.Client) (bool, error) {
	if known := c.served.Load(); known != nil {
		return *known, nil
	}
	served, err := c.Here.IsServedBy(ctx, server)
	if err == nil {
		c.served.Store(&served)
	}
	return served, err
}

// isForAdmins reports whether the served file or this checkout's keeps a command for admins.
func (c *Checkout) isForAdmins(id string) bool {
	return slices.ContainsFunc(slices.Concat(c.lastKnown(), c.commands.List().Items), func(d capability.Descriptor) bool {
		return d.ID == id && d.Role == auth.Admin
	})
}

// mayRun keeps an agent from running an admin's command here, where no server would stop it.
func (c *Checkout) mayRun(ctx context.Context, id string) error {
	if !c.isForAdmins(id) {
		return nil
	}
	role, err := c.Role(ctx)
	if err != nil {
		return err
	}
	return auth.Caller{Role: role}.Require(auth.Admin, id)
}

// ownCommands returns this checkout's commands, each with the role that running it takes.
func (c *Checkout) ownCommands() []capability.Descriptor {
	commands := c.commands.List().Items
	served := c.served.Load()
	for i, d := range commands {
		if c.isForAdmins(d.ID) {
			commands[i].Role = auth.Admin
		} else if served == nil || !*served {
			commands[i].Role = auth.Reporter
		}
	}
	return commands
}

// requireCheck refuses a command that is in no verify list. People let agents call verify without asking, so it must not run, say, a deploy.
func (c *Checkout) requireCheck(name string) error {
	file, err := config.Load(c.Reporter.Root)
	if err != nil {
		return err
	}
	for _, gate := range append([]config.Gate{file.TopGate()}, file.Gates...) {
		if slices.ContainsFunc(gate.Verify, func(check string) bool { return verified.NameOf(check) == name }) {
			return nil
		}
	}
	return fault.New(fault.Refused, "%.80q is in no verify list of %s, and this tool runs only checks", name, config.FileName).
		Suggest("Use the tool run, or the command's own tool.")
}

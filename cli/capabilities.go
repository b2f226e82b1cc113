package cli

import (
	"context"
	"strings"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
)

const commandPrefix = "command."

// capabilityID reads a name with no dot as that of a command in majordomus.yaml.
func capabilityID(name string) string {
	if strings.Contains(name, ".") {
		return name
	}
	return commandPrefix + name
}

func newCapabilitiesCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "capabilities [ID]",
		Short: "List what the server can run, or describe one capability",
		Long: `List what the server can run: the commands in majordomus.yaml, and what is
built in. A mistake in majordomus.yaml is reported on stderr.

With an ID, or a command's name, show that capability's input and output.`,
		Example: `  majordomus capabilities
  majordomus capabilities test
  majordomus capabilities executions.list --json`,
		Args:              cobra.MaximumNArgs(1),
		ValidArgsFunction: firstArgument(a.completer(suggestCapabilities)),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) == 1 {
				return showCapability(cmd.Context(), a, args[0])
			}
			return listCapabilities(cmd.Context(), a)
		},
	}
}

func listCapabilities(ctx context.Context, a *app) error {
	server, err := a.connect(ctx)
	if err != nil {
		return err
	}
	list, err := server.Capabilities(ctx)
	if err != nil {
		return err
	}
	if a.json {
		err = a.printJSON(list.JSON)
	} else {
		table := terminal.NewTable("ID", "EFFECT", "ROLE", "TITLE")
		for _, c := range list.Value.Items {
			table.Row(terminal.Cyan.Of(c.ID), terminal.Plain.Of(string(c.Effect)), terminal.Plain.Of(string(c.Role)), terminal.Plain.Of(c.Title))
		}
		a.out.Table(table)
	}
	for _, problem := range list.Value.Problems {
		a.warn(problem.Message, problem.Suggestion)
	}
	return err
}

func showCapability(ctx context.Context, a *app, name string) error {
	server, err := a.connect(ctx)
	if err != nil {
		return err
	}
	reply, err := server.Capability(ctx, capabilityID(name))
	if err != nil {
		return err
	}
	return a.printModel(reply.JSON)
}

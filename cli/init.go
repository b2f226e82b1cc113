package cli

import (
	"context"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git"
)

func newInitCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "init",
		Short: "Write majordomus.yaml from what the repository has",
		Long: `Write a first majordomus.yaml at the root of the repository, with the commands
found in its Makefile, package.json, go.mod, Cargo.toml or pyproject.toml.

It needs no server, and never overwrites a file.`,
		Args: needs(),
		RunE: func(cmd *cobra.Command, _ []string) error { return runInit(cmd.Context(), a) },
	}
}

func runInit(ctx context.Context, a *app) error {
	here, err := git.Locate(ctx, ".")
	if fault.Is(err, fault.NotFound) {
		here.Root, err = os.Getwd()
	}
	if err != nil {
		return err
	}
	scaffold, err := config.Init(here.Root)
	if err != nil {
		return err
	}
	if a.json {
		return a.printValue(scaffold)
	}

	a.out.Linef("Wrote %s", scaffold.Path)
	list := func(label string, names []string) {
		if len(names) > 0 {
			a.out.Line(terminal.Dim.Of(label), terminal.Plain.Of(strings.Join(names, ", ")))
		}
	}
	list("  from      ", scaffold.Sources)
	list("  commands  ", scaffold.Commands)
	list("  verify    ", scaffold.Verify)
	if len(scaffold.Verify) == 0 {
		a.err.Linef("Next: add your commands to it, then start `majordomus serve`.")
	} else {
		a.err.Linef("Next: commit it, start `majordomus serve`, and in another terminal try `majordomus run %s`.", scaffold.Verify[0])
	}
	return nil
}

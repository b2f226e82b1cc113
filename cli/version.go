package cli

import (
	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/internal/version"
)

func newVersionCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print this program's version",
		Long:  "Print this program's version. A server gives its own at /healthz.",
		Args:  needs(),
		RunE: func(*cobra.Command, []string) error {
			if a.json {
				return a.printValue(map[string]string{"version": version.String()})
			}
			a.out.Linef("majordomus %s", version.String())
			return nil
		},
	}
}

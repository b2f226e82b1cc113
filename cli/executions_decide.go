package cli

import (
	"net/url"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/internal/feature/executions"
)

func newDecideCommand(a *app, verb, short string) *cobra.Command {
	var in executions.DecisionInput
	cmd := &cobra.Command{
		Use: verb + " ID", Short: short, Args: needs("ID"), ValidArgsFunction: firstArgument(a.completer(suggestExecutions)),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.ID = args[0]
			return write(cmd.Context(), a, "/executions/"+url.PathEscape(in.ID)+"/"+verb, in, func(d executions.Decided) {
				a.out.Fields(d.Execution, d.Capability, d.RequestedBy)
			})
		},
	}
	flagsFor[executions.DecisionInput](cmd.Flags()).text(&in.Why, "why", "TEXT")
	return cmd
}

package cli

import (
	"net/url"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/feature/plan"
)

func newIntentCommand(a *app) *cobra.Command {
	var in plan.ProposeInput
	propose := &cobra.Command{
		Use: "propose STATEMENT", Short: "Add an intent to the plan, and print its id", Args: needs("STATEMENT"),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if in.Statement, err = textOrStdin(cmd, args[0]); err != nil {
				return err
			}
			return writePlan(cmd.Context(), a, "intent.propose", in, func(intent plan.Proposed) { a.out.Linef("%s", intent.ID) })
		},
	}
	flags := flagsFor[plan.ProposeInput](propose.Flags())
	flags.text(&in.ID, "id", "ID")
	flags.text(&in.Title, "title", "TITLE")

	list := &cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List intents", Args: needs()}
	paged := pageFlags(list)
	list.RunE = func(cmd *cobra.Command, _ []string) error {
		return show(cmd.Context(), a, client.Request{Path: "/intents", Query: paged(url.Values{})}, func(page plan.Intents) {
			a.tellProblems(page.Problems)
			table := terminal.NewTable("ID", "STATEMENT")
			for _, intent := range page.Items {
				table.Row(terminal.Plain.Of(intent.ID), terminal.Bold.Of(withdrawal(intent)+intent.Statement))
			}
			a.out.Table(table)
			a.endPage(len(page.Items), page.NextCursor, "No intents.")
		})
	}
	cmd := &cobra.Command{Use: "intent", Short: "Propose and list intents: what should be true of the product"}
	cmd.AddCommand(propose, list)
	return cmd
}

// withdrawal marks an intent that no longer holds.
func withdrawal(intent plan.Intent) string {
	switch {
	case intent.Cancelled != nil && *intent.Cancelled:
		return "(cancelled) "
	case intent.SupersededBy != "":
		return "(superseded by " + intent.SupersededBy + ") "
	default:
		return ""
	}
}

package cli

import (
	"cmp"
	"net/url"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/feature/task"
)

func newDecisionCommand(a *app) *cobra.Command {
	var input task.DecideInput
	add := &cobra.Command{
		Use: "add TEXT --why TEXT", Short: "Record a decision", Args: needs("TEXT"),
		Example: `  majordomus decision add "Compare times in UTC" --why "Two hosts differ in zone"`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if input.Why == "" {
				return usageError(cmd, "--why is missing")
			}
			if input.Decision, err = textOrStdin(cmd, args[0]); err != nil {
				return err
			}
			return callTask(cmd.Context(), a, "decision.record", input, func(made task.Decision) { a.out.Linef("Recorded, for %s.", cmp.Or(made.TaskID, "no task")) })
		},
	}
	flagsFor[task.DecideInput](add.Flags()).text(&input.Why, "why", "TEXT")
	taskFlag(add, &input.TaskID)

	list := &cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List decisions, newest first", Args: needs()}
	var taskID string
	flagsFor[task.DecisionsInput](list.Flags()).text(&taskID, "task", "ID")
	paged := pageFlags(list)
	list.RunE = func(cmd *cobra.Command, _ []string) error {
		return show(cmd.Context(), a, client.Request{Path: "/decisions", Query: paged(url.Values{"task": {taskID}})}, func(page task.Decisions) {
			table := terminal.NewTable("WHEN", "TASK", "DECISION", "WHY")
			for _, d := range page.Items {
				table.Row(terminal.Dim.Of(ago(d.At.Time)), terminal.Plain.Of(cmp.Or(d.TaskID, "-")), terminal.Bold.Of(d.Decision), terminal.Plain.Of(d.Why))
			}
			a.out.Table(table)
			a.endPage(len(page.Items), page.NextCursor, "No decisions.")
		})
	}
	cmd := &cobra.Command{Use: "decision", Short: "Record and list decisions"}
	cmd.AddCommand(add, list)
	return cmd
}

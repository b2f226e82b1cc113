package cli

import (
	"net/url"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/feature/reasoning"
)

func newReasoningCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "reasoning", Short: "Record and read assessments and conclusions"}
	cmd.AddCommand(newReasoningRecordCommand(a), newReasoningListCommand(a), &cobra.Command{
		Use:   "show ID",
		Short: "Show one record",
		Args:  needs("ID"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return show[reasoning.Record](cmd.Context(), a, client.Request{Path: "/reasoning/" + url.PathEscape(args[0])}, nil)
		},
	})
	return cmd
}

func newReasoningRecordCommand(a *app) *cobra.Command {
	input := reasoning.Input{Kind: reasoning.Conclusion}
	cmd := &cobra.Command{
		Use:   "record --subject TEXT --statement TEXT",
		Short: "Write a new record in the served checkout, and print its id",
		Example: `  majordomus reasoning record --subject "Session store" --statement "Stay on Postgres" \
    --consultation x-20260903T193012Z-8c1d0e4a`,
		Args: needs(),
		RunE: func(cmd *cobra.Command, _ []string) (err error) {
			if input.Statement, err = textOrStdin(cmd, input.Statement); err != nil {
				return err
			}
			return write(cmd.Context(), a, "/reasoning", input, func(written reasoning.Record) {
				a.out.Linef("%s", written.ID)
				a.note(terminal.Dim.Of("Wrote " + written.Path + " in the served checkout."))
			})
		},
	}
	flags := flagsFor[reasoning.Input](cmd.Flags())
	flags.text((*string)(&input.Kind), "kind", "KIND").Usage += ": assessment, conclusion, attempt or validation"
	flags.text(&input.Subject, "subject", "TEXT")
	flags.text(&input.Statement, "statement", "TEXT").Usage += "; - reads stdin"
	flags.text(&input.Rationale, "rationale", "TEXT")
	flags.list(&input.Evidence, "evidence", "TEXT")
	flags.filling("task_id").text(&input.TaskID, "task", "ID")
	flags.filling("consultations").commaList(&input.Consultations, "consultation", "ID")
	return cmd
}

func newReasoningListCommand(a *app) *cobra.Command {
	var input reasoning.ListInput
	cmd := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List the records, newest first",
		Args:    needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			query := url.Values{"task": {input.Task}, "limit": {strconv.Itoa(input.Limit)}, "cursor": {input.Cursor}}
			return show(cmd.Context(), a, client.Request{Path: "/reasoning", Query: query}, func(list reasoning.List) {
				table := terminal.NewTable("ID", "KIND", "SUBJECT", "STATEMENT")
				for _, item := range list.Items {
					table.Row(terminal.Plain.Of(item.ID), terminal.Cyan.Of(string(item.Kind)), terminal.Bold.Of(item.Subject), terminal.Plain.Of(item.Statement))
				}
				a.out.Table(table)
				for _, problem := range list.Problems {
					a.warn(problem.Message, problem.Suggestion)
				}
				if list.NextCursor != "" {
					a.note(terminal.Dim.Of("There are more: --cursor " + list.NextCursor))
				} else if len(list.Items) == 0 {
					a.note(terminal.Dim.Of("No records. `majordomus reasoning record` writes one."))
				}
			})
		},
	}
	flagsFor[reasoning.ListInput](cmd.Flags()).text(&input.Task, "task", "ID")
	limitFlag(cmd.Flags(), &input.Limit, capability.DefaultPage)
	cursorFlag(cmd.Flags(), &input.Cursor)
	return cmd
}

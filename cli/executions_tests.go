package cli

import (
	"context"
	"net/url"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/feature/tests"
)

func newExecutionsTestsCommand(a *app) *cobra.Command {
	var in tests.RunInput
	cmd := a.onExecution(&cobra.Command{
		Use:   "tests ID",
		Short: "List an execution's tests, failures first",
		Long: `List the tests of an execution that has ended, failures first.

In a pipe the columns are: outcome, suite, name, milliseconds and message.
The outcome of a test that passed only on a retry is retried.`,
		Example: `  majordomus executions tests "$id"
  majordomus executions tests "$id" --outcome skipped --name checkout`,
	}, func(ctx context.Context, server *client.Client, id string) error {
		x, err := server.Execution(ctx, id)
		if err != nil {
			return err
		}
		in.ID, in.Fork = id, forkHere(ctx, x.Value)
		page, err := askTests(ctx, server, in)
		if err != nil {
			return err
		}
		if a.json {
			return a.printJSON(page.JSON)
		}
		a.printTestPage(page.Value)
		return nil
	})
	flags := flagsFor[tests.RunInput](cmd.Flags())
	flags.text(&in.Outcome, "outcome", "OUTCOME").Usage += ": failed, skipped or passed"
	flags.text(&in.Name, "name", "TEXT")
	limitFlag(cmd.Flags(), &in.Limit, capability.DefaultPage)
	cursorFlag(cmd.Flags(), &in.Cursor)
	return cmd
}

func askTests(ctx context.Context, server *client.Client, in tests.RunInput) (client.Reply[tests.Page], error) {
	query := url.Values{"limit": {strconv.Itoa(in.Limit)}}
	for name, value := range map[string]string{"outcome": in.Outcome, "name": in.Name, "fork": in.Fork, "cursor": in.Cursor} {
		if value != "" {
			query.Set(name, value)
		}
	}
	return client.Call[tests.Page](ctx, server, client.Request{Path: "/executions/" + url.PathEscape(in.ID) + "/tests", Query: query})
}

func (a *app) printTestPage(page tests.Page) {
	for _, test := range page.Items {
		if a.out.IsTerminal() {
			a.out.Line(testHeadline(test)...)
			a.printParagraph(testIndent, test.Message)
		} else {
			a.out.Fields(testFields(test)...)
		}
	}
	if page.Counts == nil {
		a.err.Linef("It has no tests on record: it has not ended, or no results were read.")
		return
	}
	a.err.Linef("%d failed, %d skipped, %d passed.", page.Counts.Failed, page.Counts.Skipped, page.Counts.Passed)
	if page.Pruned {
		a.err.Line(terminal.Yellow.Of("All but its failures were dropped by --keep-logs."))
	}
	if page.NextCursor != "" {
		a.err.Line(terminal.Dim.Of("There are more: raise --limit, or add --cursor " + page.NextCursor))
	}
	a.listVanished(page.Vanished)
}

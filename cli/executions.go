package cli

import (
	"context"
	"encoding/json"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
)

func newExecutionsCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:     "executions",
		Aliases: []string{"execution"},
		Short:   "List, inspect and cancel executions",
		Long: `An execution is the record of one run: who started it, its input, log and
result, the commit that it started on, and the paths that it changed.`,
	}
	cmd.AddCommand(
		newExecutionsListCommand(a),
		newExecutionsShowCommand(a),
		newExecutionsLogCommand(a),
		newExecutionsTestsCommand(a),
		newExecutionsEventsCommand(a),
		newExecutionsCancelCommand(a),
		newDecideCommand(a, "approve", "Let an execution that awaits approval run"),
		newDecideCommand(a, "reject", "End an execution that awaits approval"),
	)
	return cmd
}

// onExecution makes cmd take one argument, an execution's id, and call run with that and a client.
func (a *app) onExecution(cmd *cobra.Command, run func(ctx context.Context, server *client.Client, id string) error) *cobra.Command {
	cmd.Args = needs("ID")
	cmd.ValidArgsFunction = firstArgument(a.completer(suggestExecutions))
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		server, err := a.connect(cmd.Context())
		if err != nil {
			return err
		}
		return run(cmd.Context(), server, args[0])
	}
	return cmd
}

func newExecutionsShowCommand(a *app) *cobra.Command {
	return a.onExecution(&cobra.Command{
		Use:   "show ID",
		Short: "Show an execution's whole record",
		Long: `Show every field of an execution, under the names that the API gives them.
In a pipe each line is a field's dotted path, a tab and its value.`,
		Example: `  majordomus executions show x-20260903T193012Z-8c1d0e4a
  majordomus executions show "$id" --json | jq .repository.changed_paths`,
	}, func(ctx context.Context, server *client.Client, id string) error {
		reply, err := server.Execution(ctx, id)
		if err != nil {
			return err
		}
		if err := a.printModel(reply.JSON); err != nil || a.json {
			return err
		}
		a.listVanished(vanishedOf(ctx, server, reply.Value))
		return nil
	})
}

func newExecutionsLogCommand(a *app) *cobra.Command {
	var follow bool
	cmd := a.onExecution(&cobra.Command{
		Use:     "log ID",
		Aliases: []string{"logs"},
		Short:   "Print an execution's log",
		Long: `Print the exact bytes of an execution's log, both of its streams together.
With --json, print its log events instead, one on each line.

Ctrl-C stops following, and does not cancel the execution.`,
		Example: `  majordomus executions log "$id" > build.log
  majordomus executions log "$id" --follow`,
	}, func(ctx context.Context, server *client.Client, id string) error {
		switch {
		case a.json:
			return eachEvent(ctx, server, id, follow, func(event client.Event) error {
				if event.Value.Type != execution.EventLog {
					return nil
				}
				return a.printJSONLine(event.JSON)
			})
		case follow:
			return server.FollowLog(ctx, id, a.out)
		default:
			return server.Log(ctx, id, a.out)
		}
	})
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing until the execution ends")
	return cmd
}

func newExecutionsEventsCommand(a *app) *cobra.Command {
	var follow bool
	cmd := a.onExecution(&cobra.Command{
		Use:   "events ID",
		Short: "Print an execution's events",
		Long: `Print an execution's events in order: sequence, time, type and data.
With --json they are one list, or with --follow too, one event on each line.`,
		Example: `  majordomus executions events "$id"
  majordomus executions events "$id" --follow --json | jq .type`,
	}, func(ctx context.Context, server *client.Client, id string) error {
		if !a.json {
			return eachEvent(ctx, server, id, follow, a.printEvent)
		}
		if follow {
			return server.Follow(ctx, id, func(event client.Event) error { return a.printJSONLine(event.JSON) })
		}
		items := []json.RawMessage{}
		if err := server.Events(ctx, id, func(event client.Event) error {
			items = append(items, event.JSON)
			return nil
		}); err != nil {
			return err
		}
		return a.printValue(map[string]any{"items": items})
	})
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing until the execution ends")
	return cmd
}

func eachEvent(ctx context.Context, server *client.Client, id string, follow bool, handle func(client.Event) error) error {
	if follow {
		return server.Follow(ctx, id, handle)
	}
	return server.Events(ctx, id, handle)
}

func newExecutionsCancelCommand(a *app) *cobra.Command {
	return a.onExecution(&cobra.Command{
		Use:   "cancel ID",
		Short: "Cancel an execution",
		Long: `Ask the server to end an execution. A running command gets SIGTERM, and
SIGKILL 5 seconds later. Cancelling one that has ended changes nothing.`,
		Example: `  majordomus executions cancel "$id"`,
	}, func(ctx context.Context, server *client.Client, id string) error {
		// Cancel keeps trying a server that does not answer. This look-up fails at once for a wrong address.
		if _, err := server.Execution(ctx, id); err != nil {
			return err
		}
		reply, err := server.Cancel(ctx, id)
		if err != nil {
			return err
		}
		if a.json {
			return a.printJSON(reply.JSON)
		}
		table := terminal.NewTable("ID", "STATE")
		table.Row(terminal.Plain.Of(reply.Value.ID), a.stateCell(reply.Value.State))
		a.out.Table(table)
		if state := reply.Value.State; state == execution.Succeeded || state == execution.Failed {
			a.err.Linef("It had already ended.")
		}
		return nil
	})
}

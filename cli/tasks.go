package cli

import (
	"cmp"
	"context"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/feature/task"
	"github.com/majordomus/majordomus/internal/local/checkout"
)

func newTasksCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "tasks", Short: "List and show tasks, and widen a scope"}
	cmd.AddCommand(newTasksListCommand(a), newTasksScopeCommand(a), &cobra.Command{
		Use: "show [ID]", Short: "Show a task: by default, this worktree's", Args: cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.showTask(cmd.Context(), strings.Join(args, ""))
		},
	}, &cobra.Command{
		Use: "note NAME", Short: "Print a checkpoint, a handover or a closing note", Args: needs("NAME"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return show(cmd.Context(), a, client.Request{Path: "/notes/" + url.PathEscape(args[0])}, func(note task.Text) { a.printParagraph("", note.Body) })
		},
	})
	return cmd
}

// pageFlags declares --limit and --cursor, and returns a function that adds them to a query.
func pageFlags(cmd *cobra.Command) func(url.Values) url.Values {
	var page capability.Page
	limitFlag(cmd.Flags(), &page.Limit, capability.DefaultPage)
	cursorFlag(cmd.Flags(), &page.Cursor)
	return func(query url.Values) url.Values {
		query.Set("limit", strconv.Itoa(page.Limit))
		query.Set("cursor", page.Cursor)
		return query
	}
}

// endPage says that there is more, or that there was nothing.
func (a *app) endPage(items int, cursor, ifEmpty string) {
	if cursor != "" {
		a.note(terminal.Dim.Of("There are more: --cursor " + cursor))
	} else if items == 0 {
		a.note(terminal.Dim.Of(ifEmpty))
	}
}

func newTasksListCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List tasks, newest first", Args: needs()}
	var in task.ListInput
	flags := flagsFor[task.ListInput](cmd.Flags())
	flags.text(&in.State, "state", "STATE").Usage += ": active, finished or closed"
	flags.text(&in.Owner, "owner", "NAME")
	flags.text(&in.Issue, "issue", "ID")
	paged := pageFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		request := client.Request{Path: "/tasks", Query: paged(url.Values{"state": {in.State}, "owner": {in.Owner}})}
		if in.Issue != "" {
			request.Query.Set("issue", in.Issue)
		}
		return show(cmd.Context(), a, request, func(list task.List) {
			table := terminal.NewTable("ID", "STATE", "OWNER", "PROFILE", "UPDATED", "TITLE")
			for _, t := range list.Items {
				table.Row(terminal.Plain.Of(t.ID), terminal.Cyan.Of(taskEnding(t)), terminal.Plain.Of(t.Owner), terminal.Plain.Of(t.Profile),
					terminal.Dim.Of(ago(t.UpdatedAt.Time)), terminal.Bold.Of(cmp.Or(strings.TrimSpace(t.IssueID+" "+t.Title), "-")))
			}
			a.out.Table(table)
			a.endPage(len(list.Items), list.NextCursor, "No tasks. `majordomus start TITLE --scope PATHS` starts one.")
		})
	}
	return cmd
}

func taskEnding(t task.Task) string { return cmp.Or(string(t.Outcome), string(t.State)) }

func (a *app) showTask(ctx context.Context, id string) error {
	if id == "" {
		call, err := a.beginTaskCall(ctx)
		if err != nil || !call.here.Exists() {
			return cmp.Or[error](err, checkout.ErrNoTask)
		}
		found, err := call.here.Find(ctx, call.server, "")
		if err != nil || found == nil {
			return cmp.Or[error](err, checkout.ErrNoTask)
		}
		id = found.ID
	}
	return show[task.Detail](ctx, a, client.Request{Path: "/tasks/" + url.PathEscape(id)}, nil)
}

func newTasksScopeCommand(a *app) *cobra.Command {
	var input task.ScopeInput
	cmd := &cobra.Command{
		Use: "scope --add A,B", Short: "Widen the task's scope", Args: needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if input.Add == nil {
				return usageError(cmd, "--add is missing")
			}
			return callTask(cmd.Context(), a, "task.scope", input, func(widened task.Scoped) { a.out.Linef("%s", strings.Join(widened.Scope, " ")) })
		},
	}
	cmd.Flags().Var((*scopeFlag)(&input.Add), "add", flagsFor[task.ScopeInput](cmd.Flags()).help("add"))
	taskFlag(cmd, &input.TaskID)
	return cmd
}

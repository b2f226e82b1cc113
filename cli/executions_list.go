package cli

import (
	"cmp"
	"context"
	"errors"
	"maps"
	"net/url"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/executions"
	"github.com/majordomus/majordomus/internal/git"
)

// executionFilters are flags that go to the API under their own names, with _ for -.
// The help of each is its field's description, and then more.
var executionFilters = []struct{ name, placeholder, more string }{
	{"capability", "NAME", ", or of the command with this name"},
	{"state", "STATE", ": queued, running, cancelling, succeeded, failed or cancelled"},
	{"awaiting", "REASON", ": approval"},
	{"actor", "NAME", ""},
	{"task", "ID", ""},
	{"order", "ORDER", ""},
	{"parent", "ID", ""},
	{"branch", "BRANCH", ""},
	{"commit", "COMMIT", ""},
	{"content", "CONTENT", ""},
	{"moved-to", "COMMIT", ""},
	{"path", "PATH", "; begin with /, ./ or ../ to start elsewhere"},
	{"since", "TIME", ""},
	{"until", "TIME", ""},
}

type executionsListOptions struct {
	filters  url.Values
	commands bool
	limit    int
	cursor   string
}

func newExecutionsListCommand(a *app) *cobra.Command {
	opts := executionsListOptions{filters: url.Values{}}
	cmd := &cobra.Command{
		Use:     "list",
		Aliases: []string{"ls"},
		Short:   "List executions, newest first",
		Long: `List executions, newest first.

In a pipe the columns are: id, state, capability, commit, clean or dirty,
number of changed paths, milliseconds, actor, time of creation, branch,
and variant.`,
		Example: `  majordomus executions list --commands --state failed
  majordomus executions list --path lib/auth.go
  majordomus executions list --commit "$(git rev-parse HEAD)"`,
		Args: needs(),
		RunE: func(cmd *cobra.Command, _ []string) error { return runExecutionsList(cmd.Context(), a, opts) },
	}
	flags := flagsFor[executions.ListInput](cmd.Flags())
	for _, filter := range executionFilters {
		cmd.Flags().Func(filter.name, "", func(value string) error {
			return opts.setFilter(strings.ReplaceAll(filter.name, "-", "_"), value)
		})
		flags.describe(filter.name, filter.placeholder).Usage += filter.more
	}
	flags.toggle(&opts.commands, "commands")
	limitFlag(cmd.Flags(), &opts.limit, capability.DefaultPage)
	cursorFlag(cmd.Flags(), &opts.cursor)

	var states []cobra.Completion
	for _, state := range execution.States {
		states = append(states, string(state))
	}
	// These fail only for a flag that does not exist.
	_ = cmd.RegisterFlagCompletionFunc("state", cobra.FixedCompletions(states, cobra.ShellCompDirectiveNoFileComp))
	_ = cmd.RegisterFlagCompletionFunc("capability", a.completer(suggestCapabilities))
	_ = cmd.RegisterFlagCompletionFunc("parent", a.completer(suggestExecutions))
	_ = cmd.MarkFlagFilename("path")
	return cmd
}

// setFilter refuses an empty or repeated filter, which would quietly list other runs than were asked for.
func (o executionsListOptions) setFilter(name, value string) error {
	switch {
	case value == "":
		return errors.New("it is empty")
	case o.filters.Has(name):
		return errors.New("it is given twice")
	}
	o.filters.Set(name, value)
	return nil
}

// fromRoot rewrites a path that is absolute, or starts at the working folder,
// so that it starts at the root of the caller's checkout.
func fromRoot(ctx context.Context, path string) string {
	if first, _, _ := strings.Cut(path, "/"); first != "" && first != "." && first != ".." {
		return path
	}
	here, err := git.Locate(ctx, ".")
	working, workingErr := syscall.Getwd() // unlike os.Getwd, it has no symlinks, as git's root has none
	if err != nil || workingErr != nil {
		return path
	}
	absolute := path
	if !filepath.IsAbs(path) {
		absolute = filepath.Join(working, path)
	}
	if inside, err := filepath.Rel(here.Root, absolute); err == nil && filepath.IsLocal(inside) {
		return inside
	}
	return path
}

func runExecutionsList(ctx context.Context, a *app, opts executionsListOptions) error {
	server, err := a.connect(ctx)
	if err != nil {
		return err
	}
	query := maps.Clone(opts.filters)
	if path := query.Get("path"); path != "" {
		query.Set("path", fromRoot(ctx, path))
	}
	if opts.commands {
		query.Set("commands", "true")
	}
	query.Set("limit", strconv.Itoa(opts.limit))
	if opts.cursor != "" {
		query.Set("cursor", opts.cursor)
	}
	list, err := server.Executions(ctx, query)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(list.JSON)
	}

	table := terminal.NewTable("ID", "STATE", "CAPABILITY", "COMMIT", "BRANCH", "TREE", "CHANGED", "TOOK", "ACTOR", "CREATED")
	for _, x := range list.Value.Items {
		table.Row(a.executionRow(x)...)
	}
	a.out.Table(table)

	switch {
	case list.Value.NextCursor != "":
		a.err.Line(terminal.Dim.Of("There are more: raise --limit, or add --cursor " + list.Value.NextCursor))
	case len(list.Value.Items) > 0 || !a.out.IsTerminal():
	case len(opts.filters) > 0 || opts.commands:
		a.err.Linef("No execution matches.")
	default:
		a.err.Linef("Nothing has run yet. Start something with `majordomus run NAME`.")
	}
	return nil
}

// executionRow is short on a terminal, and exact in a pipe. "-" marks what does not apply.
func (a *app) executionRow(x execution.Execution) []terminal.Span {
	commit, changed, took, branch := "-", "-", "-", "-"
	tree := terminal.Plain.Of("-")
	if stamp := x.Repository; stamp != nil {
		branch = cmp.Or(stamp.Branch, branch)
		commit, tree = cmp.Or(stamp.Commit, unknown), cleanliness(*stamp)
		if stamp.ChangedCount != nil {
			changed = strconv.Itoa(*stamp.ChangedCount)
		} else if x.Effect == execution.RepositoryMutation && x.State.Final() {
			changed = unknown
		}
	}
	if x.DurationMS != nil {
		took = strconv.FormatInt(*x.DurationMS, 10)
	}
	plain := terminal.Plain.Of
	if !a.out.IsTerminal() {
		// Programs count these columns, so a new one goes at the end.
		return []terminal.Span{
			plain(x.ID), a.stateCell(x.State), plain(x.Capability), plain(commit), tree, plain(changed), plain(took),
			plain(actorName(x.Actor)), plain(timestamp(x.CreatedAt)), plain(branch), plain(cmp.Or(x.Variant, "-")),
		}
	}
	name := x.Capability
	if x.Variant != "" {
		name += "@" + x.Variant
	}
	if x.DurationMS != nil {
		took = duration(*x.DurationMS)
	}
	state := a.stateCell(x.State)
	if x.Awaiting != "" {
		state = terminal.Yellow.Of("awaits " + x.Awaiting)
	}
	return []terminal.Span{
		plain(x.ID), state, plain(name), plain(shortCommit(commit)), plain(branch), tree, plain(changed), plain(took),
		plain(actorName(x.Actor)), terminal.Dim.Of(ago(x.CreatedAt.Time)),
	}
}

func (a *app) stateCell(state execution.State) terminal.Span {
	if a.out.IsTerminal() {
		return stateBadge(state)
	}
	return terminal.Plain.Of(string(state))
}

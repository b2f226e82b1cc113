package cli

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/docs"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/local/agents"
	"github.com/majordomus/majordomus/internal/local/scaffold"
)

type initOptions struct {
	update, hooks bool
	agents        []agents.Client
}

func newInitCommand(a *app) *cobra.Command {
	var options initOptions
	var agentList string
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write majordomus.yaml from what the repository has",
		Long: `Write a first majordomus.yaml at the root of the repository, with the commands
found in its files for make, just, Task, mise, npm, Go, Cargo, Python, tox, Rake,
Maven or Gradle. Each package of a workspace gets a check of its own, which runs
only when the package or one that it depends on has changed.

It needs no server, and never replaces what people wrote.`,
		Example: `  majordomus init
  majordomus init --update   # after adding a package or a dependency
  majordomus init --hooks    # push only what is proven
  majordomus init --agents   # set up Claude Code, Codex and Gemini CLI
  majordomus init --agents claude,codex`,
		RunE: func(cmd *cobra.Command, words []string) (err error) {
			if options.agents, err = chosenAgents(cmd, agentList, words); err != nil {
				return err
			}
			return runInit(cmd.Context(), a, options)
		},
	}
	cmd.Flags().BoolVar(&options.update, "update", false, "add new packages and dependencies to the file that is there")
	cmd.Flags().BoolVar(&options.hooks, "hooks", false, "add a pre-push hook that refuses commits that are not proven")
	cmd.Flags().StringVar(&agentList, "agents", "", "write the MCP settings, instructions and hooks of the coding agents with these `NAMES`")
	cmd.Flags().Lookup("agents").NoOptDefVal = allAgents
	return cmd
}

func runInit(ctx context.Context, a *app, options initOptions) error {
	addsToRepository := options.hooks || len(options.agents) > 0
	here, err := git.Locate(ctx, ".")
	if fault.Is(err, fault.NotFound) && !addsToRepository {
		here.Root, err = os.Getwd()
	}
	if err != nil {
		return err
	}
	setUp, err := agents.Prepare(here.Root, options.agents)
	if err != nil {
		return err
	}
	var result scaffold.Result
	show := printWritten // each of these returns what to do next, or ""
	switch {
	case options.update:
		result, err = scaffold.Update(ctx, here.Root, docs.ConfigSchema)
		show = printUpdated
	case addsToRepository && scaffold.Exists(here.Root):
		result, err = scaffold.Describe(here.Root)
		show = func(*app, scaffold.Result) string { return "" }
	default:
		result, err = scaffold.Init(ctx, here.Root, docs.ConfigSchema)
	}
	if err != nil {
		return err
	}
	var next string
	if !a.json {
		next = show(a, result)
	}
	if len(options.agents) == 0 {
		printNext(a, next) // with agents, it comes after their files
	}
	if options.hooks {
		if result.Hook, err = scaffold.AddHook(ctx, here.Root); err != nil {
			return err
		}
	}
	if result.Agents, err = setUp.Apply(); err != nil {
		return err
	}
	if a.json {
		err = a.printValue(result)
	}
	if !a.json && options.hooks {
		printHook(a, result.Hook)
	}
	if !a.json && len(options.agents) > 0 {
		printAgents(a, options.agents, result.Agents, next)
	}
	if err == nil && result.NeedsAPerson() {
		return exitUnmet
	}
	return err
}

func printNext(a *app, next string) {
	if next != "" {
		a.err.Linef("Next: %s", next)
	}
}

func printWritten(a *app, result scaffold.Result) (next string) {
	a.out.Linef("Wrote %s", result.Path)
	list := func(label string, names []string) {
		if len(names) > 0 {
			a.out.Line(terminal.Dim.Of(label), terminal.Plain.Of(firstFew(names)))
		}
	}
	list("  from      ", result.Sources)
	list("  commands  ", result.Commands)
	list("  verify    ", result.Verify)
	printPassedOver(a, result.PassedOver)
	if len(result.Verify) == 0 {
		return "add your checks to majordomus.yaml and list them under `verify`, then run `majordomus verify`."
	}
	return "read majordomus.yaml, commit it with " + scaffold.SchemaFile + ", and run `majordomus verify`."
}

// printPassedOver lists the files that init left unused, in one line for each reason.
func printPassedOver(a *app, passedOver []scaffold.PassedOver) {
	var reasons []string
	files := map[string][]string{}
	for _, one := range passedOver {
		if files[one.Reason] == nil {
			reasons = append(reasons, one.Reason)
		}
		files[one.Reason] = append(files[one.Reason], one.File)
	}
	for _, reason := range reasons {
		a.err.Linef("Passed over %s: %s.", firstFew(files[reason]), reason)
	}
}

func firstFew(names []string) string {
	const most = 12
	if len(names) <= most {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:most], ", "), len(names)-most)
}

func printUpdated(a *app, result scaffold.Result) (next string) {
	list := func(heading string, additions []scaffold.Addition) {
		if len(additions) > 0 {
			a.out.Linef("%s %s", heading, result.Path)
		}
		for _, addition := range additions {
			a.out.Line(terminal.Dim.Of("  "+addition.Key+": "), terminal.Plain.Of(strings.Join(addition.Values, ", ")))
		}
	}
	list("Added to", result.Added)
	list("An anchor or a one-line mapping is in the way, so add these by hand to", result.ByHand)
	if len(result.Added)+len(result.ByHand) == 0 {
		a.out.Linef("Nothing is new for %s", result.Path)
	}
	if result.Schema != "" {
		a.out.Linef("Wrote %s", result.Schema)
	}
	if len(result.Gone) > 0 {
		a.err.Linef("The folder of %s is gone. Remove what you no longer need.", strings.Join(result.Gone, ", "))
	}
	if len(result.Added) > 0 {
		return "run `majordomus verify`."
	}
	return ""
}

func printHook(a *app, hook *scaffold.Hook) {
	switch hook.State {
	case scaffold.HookWritten:
		a.out.Linef("Wrote %s", hook.Path)
	case scaffold.HookPresent:
		a.out.Linef("%s already asks for proof", hook.Path)
	case scaffold.HookDisabled:
		a.out.Linef("Git passes over %s, which is not executable. Run `chmod +x` on it.", hook.Path)
	case scaffold.HookForeign:
		a.out.Linef("%s exists, and was left as it is. Add these lines at its top, or at the top of the script that it runs:", hook.Path)
		for line := range strings.Lines("\n" + hook.Add) {
			a.out.Linef("%s", strings.TrimSuffix(line, "\n"))
		}
	}
}

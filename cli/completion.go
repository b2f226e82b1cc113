package cli

import (
	"context"
	"maps"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/client"
)

// completionTimeout is how long a shell may be kept waiting.
const completionTimeout = 3 * time.Second

// suggester asks the server for words that may follow args. The completer drops
// those that do not start with what is typed. On any error it suggests nothing.
type suggester func(ctx context.Context, server *client.Client, args []string, typed string) []cobra.Completion

func (a *app) completer(suggest suggester) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		directive := cobra.ShellCompDirectiveNoFileComp | cobra.ShellCompDirectiveKeepOrder
		ctx, cancel := context.WithTimeout(cmd.Root().Context(), completionTimeout)
		defer cancel()
		server, err := a.connect(ctx)
		if err != nil {
			return nil, directive
		}
		var matches []cobra.Completion
		for _, completion := range suggest(ctx, server, args, typed) {
			if word, _, _ := strings.Cut(completion, "\t"); strings.HasPrefix(word, typed) {
				matches = append(matches, completion)
				if strings.HasSuffix(word, "=") {
					directive |= cobra.ShellCompDirectiveNoSpace
				}
			}
		}
		return matches, directive
	}
}

func firstArgument(complete cobra.CompletionFunc) cobra.CompletionFunc {
	return func(cmd *cobra.Command, args []string, typed string) ([]cobra.Completion, cobra.ShellCompDirective) {
		if len(args) > 0 {
			return nil, cobra.ShellCompDirectiveNoFileComp
		}
		return complete(cmd, args, typed)
	}
}

func suggestion(word, description string) cobra.Completion {
	description, _, _ = strings.Cut(description, "\n")
	return cobra.CompletionWithDesc(terminal.Safe(word), terminal.Safe(description))
}

// suggestCapabilities gives commands by their names, and by their ids only once
// such an id is being typed.
func suggestCapabilities(ctx context.Context, server *client.Client, _ []string, typed string) []cobra.Completion {
	list, _ := server.Capabilities(ctx)
	var commands, others []cobra.Completion
	for _, c := range list.Value.Items {
		if name, ok := strings.CutPrefix(c.ID, commandPrefix); ok && !strings.HasPrefix(typed, commandPrefix) {
			commands = append(commands, suggestion(name, c.Title))
		} else {
			others = append(others, suggestion(c.ID, c.Title))
		}
	}
	return append(commands, others...)
}

// suggestRun gives NAME, then each KEY= that is not yet given, then its values.
func suggestRun(ctx context.Context, server *client.Client, args []string, typed string) (words []cobra.Completion) {
	if len(args) == 0 {
		return suggestCapabilities(ctx, server, args, typed)
	}
	described, _ := server.Capability(ctx, capabilityID(args[0]))
	parameters := parametersOf(described.Value)
	if key, _, ok := strings.Cut(typed, "="); ok {
		for _, value := range parameters[key].choices() {
			words = append(words, terminal.Safe(key+"="+value))
		}
		return words
	}
	for _, key := range slices.Sorted(maps.Keys(parameters)) {
		if !slices.ContainsFunc(args[1:], func(arg string) bool { return strings.HasPrefix(arg, key+"=") }) {
			words = append(words, suggestion(key+"=", parameters[key].Description))
		}
	}
	return words
}

func suggestExecutions(ctx context.Context, server *client.Client, _ []string, _ string) (words []cobra.Completion) {
	list, _ := server.Executions(ctx, url.Values{})
	for _, x := range list.Value.Items {
		words = append(words, suggestion(x.ID, x.Capability+", "+string(x.State)))
	}
	return words
}

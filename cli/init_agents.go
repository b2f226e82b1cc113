package cli

import (
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/internal/local/agents"
)

// allAgents is the value of an --agents that is not followed by "=".
var allAgents = strings.Join(agents.Names(), ",")

// chosenAgents takes the names from the flag's value, or else from the words that follow it.
func chosenAgents(cmd *cobra.Command, list string, words []string) ([]agents.Client, error) {
	if !cmd.Flags().Changed("agents") {
		return nil, needs()(cmd, words)
	}
	if list != allAgents {
		words = append(words, list)
	}
	return agents.Choose(strings.Join(words, ","))
}

// printAgents ends with all that is left to do. next is what majordomus.yaml needs, or "".
func printAgents(a *app, chosen []agents.Client, files []agents.File, next string) {
	if !slices.ContainsFunc(files, func(file agents.File) bool { return file.Changed }) {
		a.out.Linef("The agents are set up already")
		printNext(a, next)
		return
	}
	for _, file := range files {
		if file.Changed {
			a.out.Linef("Wrote %s", file.Path)
		}
	}
	const eachPerson = "Each person needs `majordomus` on their PATH, and once:"
	if next == "" {
		printNext(a, "commit these files, which hold no secret. "+eachPerson)
	} else {
		printNext(a, next)
		a.err.Linef("Commit the other files too, which hold no secret. %s", eachPerson)
	}
	for _, client := range chosen {
		a.err.Linef("  in %s, %s", client.Name, client.Trust)
	}
}

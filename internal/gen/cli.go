package main

import (
	"cmp"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli"
)

func cliPage() []byte {
	return appendCommand([]byte(banner+"# CLI reference\n"), cli.NewRoot())
}

func appendCommand(page []byte, cmd *cobra.Command) []byte {
	page = fmt.Appendf(page, "\n## `%s`\n\n", cmd.CommandPath())
	if cmd.Name() == "completion" {
		// cobra's own texts for each shell are long, and one --help away.
		return fmt.Appendf(page, "%s: bash, zsh, fish or powershell.\n", cmd.Short)
	}
	page = fmt.Appendf(page, "```text\n%s\n\n%s\n", cmd.UseLine(), cmp.Or(cmd.Long, cmd.Short+"."))
	if flags := cmd.NonInheritedFlags().FlagUsages(); flags != "" {
		page = fmt.Appendf(page, "\nFlags:\n%s", flags)
	}
	if cmd.Example != "" {
		page = fmt.Appendf(page, "\nExamples:\n%s\n", cmd.Example)
	}
	page = append(page, "```\n"...)
	for _, child := range cmd.Commands() {
		if child.IsAvailableCommand() {
			page = appendCommand(page, child)
		}
	}
	return page
}

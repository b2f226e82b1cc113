// Package cli is the majordomus command. Each noun has a file, and each command
// is its options, a constructor and a run function. What they share is on app:
// connect.go finds the server, print.go prints, and exit.go ends the program.
package cli

import (
	"os"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/version"
)

// app holds the global flags and the program's two outputs.
type app struct {
	url  string
	json bool

	// out gets what was asked for; err gets everything said about it.
	out, err *terminal.Printer

	interruption *interruption
}

func newApp() *app {
	return &app{out: terminal.New(os.Stdout), err: terminal.New(os.Stderr), interruption: &interruption{caught: make(chan os.Signal, 1)}}
}

// Main runs the program and returns its exit code.
func Main() int {
	a := newApp()
	defer a.interruption.passOn()
	cmd, err := newRoot(a).ExecuteC()
	if err == nil && a.out.Err() != nil {
		err = cannotWrite(a.out.Err())
	}
	if err != nil {
		return int(a.report(cmd, err))
	}
	return 0
}

// NewRoot returns the tree of commands.
func NewRoot() *cobra.Command { return newRoot(newApp()) }

func newRoot(a *app) *cobra.Command {
	root := &cobra.Command{
		Use:   "majordomus",
		Short: "Record what ran, on which commit, and what it changed",
		Long: `Majordomus stands beside a git repository, runs its commands, and records
what ran, on which commit, and what it changed.

The server is found by --url, then MAJORDOMUS_URL, then the login of the
repository you stand in, then as the one that is running for it. The token
comes from MAJORDOMUS_TOKEN or that login.`,
		Example: `  majordomus init        # write majordomus.yaml
  majordomus serve       # start the server and the Cockpit
  majordomus run test    # in another terminal`,
		Version:           version.String(),
		SilenceErrors:     true,
		SilenceUsage:      true,
		DisableAutoGenTag: true,
	}
	root.SetVersionTemplate("majordomus {{.Version}}\n")
	root.CompletionOptions.SetDefaultShellCompDirective(cobra.ShellCompDirectiveNoFileComp)
	root.PersistentFlags().StringVar(&a.url, "url", "", "the server's `URL` (default: $MAJORDOMUS_URL, then this repository's server)")
	root.PersistentFlags().BoolVar(&a.json, "json", false, "print the API's JSON, and nothing else, on stdout")

	addCommands(root, a)
	root.InitDefaultCompletionCmd()
	root.InitDefaultHelpCmd()
	if help, _, err := root.Find([]string{"help"}); err == nil {
		help.Args = knownCommand
	}
	classifyErrors(root)
	return root
}

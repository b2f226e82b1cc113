package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

// exitCode is an error that ends the program with that code. Its cause has
// been printed already.
type exitCode int

func (c exitCode) Error() string { return fmt.Sprintf("exit code %d", int(c)) }

const (
	exitFailed      exitCode = 1
	exitUsage       exitCode = 2
	exitUnmet       exitCode = 10
	exitNotFound    exitCode = 12
	exitUnavailable exitCode = 13
	exitRefused     exitCode = 15
	exitTimeout     exitCode = 124
	exitCancelled   exitCode = 130
)

func exitCodeOf(code fault.Code) exitCode {
	switch code {
	case fault.InvalidInput, fault.TooLarge:
		return exitUsage
	case fault.Unmet:
		return exitUnmet
	case fault.NotFound:
		return exitNotFound
	case fault.Unauthorized, fault.Forbidden, fault.Refused:
		return exitRefused
	case fault.CommandFailed:
		return exitFailed
	case fault.Timeout:
		return exitTimeout
	default:
		return exitUnavailable
	}
}

// exitLike returns the exit code that stands for a finished execution's result, or nil for a success.
func exitLike(x execution.Execution) error {
	switch {
	case x.State == execution.Succeeded:
		return nil
	case x.State == execution.Cancelled:
		return exitCancelled
	case x.Error == nil:
		return exitFailed
	}
	if own, ok := x.ExitCode(); ok && x.Error.Code == fault.CommandFailed && own > 0 && own < 256 {
		return exitCode(own)
	}
	return exitCodeOf(x.Error.Code)
}

// report prints the error with which cmd ended, and returns the exit code.
func (a *app) report(cmd *cobra.Command, err error) exitCode {
	if code, ok := errors.AsType[exitCode](err); ok {
		return code
	}
	failure, ok := errors.AsType[*fault.Error](err)
	if !ok { // see classifyErrors
		failure = usageError(cmd, "%s", err)
	}
	if a.json {
		_ = a.printValue(fault.Response{Error: failure}) // stderr has it too
	}
	a.printProblem(terminal.Red.Of("error: "), failure.Message, failure.Suggestion)
	return exitCodeOf(failure.Code)
}

func usageError(cmd *cobra.Command, format string, args ...any) *fault.Error {
	return fault.New(fault.InvalidInput, format, args...).Suggest("See `%s --help`.", cmd.CommandPath())
}

// classifyErrors wraps each command so that the errors it returns are faults. Any
// other error then comes from cobra, and is a mistake in usage. It also makes a
// group of commands refuse an unknown one, where cobra would print help and succeed.
func classifyErrors(cmd *cobra.Command) {
	if !cmd.Runnable() {
		cmd.Args, cmd.RunE = cobra.ArbitraryArgs, runGroup
	}
	if run := cmd.RunE; run != nil {
		cmd.RunE = func(cmd *cobra.Command, args []string) error {
			err := run(cmd, args)
			if _, printed := errors.AsType[exitCode](err); printed || err == nil {
				return err
			}
			return fault.From(err)
		}
	}
	for _, child := range cmd.Commands() {
		classifyErrors(child)
	}
}

func runGroup(cmd *cobra.Command, args []string) error {
	if len(args) == 0 {
		return cmd.Help()
	}
	unknown := usageError(cmd, "%s has no command %q", cmd.CommandPath(), args[0])
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(args[0]); len(near) > 0 {
		return unknown.Suggest("Did you mean `%s`?", strings.Join(near, "` or `"))
	}
	return unknown
}

// knownCommand requires arguments that name a command.
func knownCommand(cmd *cobra.Command, args []string) error {
	found, rest, err := cmd.Root().Find(args)
	if err == nil && len(rest) > 0 {
		return runGroup(found, rest)
	}
	return err
}

// needs requires exactly the named arguments.
func needs(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		if len(args) > len(names) {
			return usageError(cmd, "unexpected argument %q", args[len(names)])
		}
		return needsAtLeast(names...)(cmd, args)
	}
}

// needsAtLeast requires the named arguments, and allows more.
func needsAtLeast(names ...string) cobra.PositionalArgs {
	return func(cmd *cobra.Command, args []string) error {
		for i, name := range names {
			if i >= len(args) || args[i] == "" {
				return usageError(cmd, "%s is missing", name)
			}
		}
		return nil
	}
}

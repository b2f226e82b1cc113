package cli

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/local/checkout"
)

type verifiedOptions struct {
	verified.Question
	rev   string
	local bool
}

func newVerifiedCommand(a *app) *cobra.Command {
	var opts verifiedOptions
	cmd := &cobra.Command{
		Use:   "verified [NAME...]",
		Short: "Ask whether this content is proven, and run nothing",
		Long: `Ask whether commands have passed on the content of this work tree, or of REV
here, whichever checkout they ran in. A pass on other content with the same
inputs is shown as carried. The default is the server's ` + "`verify:`" + ` list, and
NAME@VARIANT asks for a variant.

The exit code is 0 for yes, and 10 for no or unknown.`,
		Example: `  majordomus verified
  majordomus verified --gate merge --rev HEAD
  majordomus verified test@linux test@macos`,
		RunE: func(cmd *cobra.Command, names []string) error {
			if err := refuseEmpty(cmd, "rev", "gate"); err != nil {
				return err
			}
			opts.Checks = names
			return a.verified(cmd.Context(), opts)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.rev, "rev", "", "ask about the commit `REV` of this checkout, and not its work tree")
	flagsFor[verified.Input](flags).text(&opts.Gate, "gate", "NAME")
	flags.BoolVar(&opts.local, "local", false, "with no server named or running, ask this repository's own record")
	return cmd
}

// refuseEmpty refuses flags that are given as "". With an unset variable, --gate "$GATE" would otherwise check less than was meant.
func refuseEmpty(cmd *cobra.Command, flags ...string) error {
	for _, name := range flags {
		if flag := cmd.Flags().Lookup(name); flag.Changed && flag.Value.String() == "" {
			return usageError(cmd, "--%s is empty", name)
		}
	}
	return nil
}

func (a *app) verified(ctx context.Context, opts verifiedOptions) error {
	answer, err := a.askVerified(ctx, opts)
	if err != nil {
		return err
	}
	if a.json {
		err = a.printValue(answer)
	} else {
		a.printVerified(answer, cmp.Or(opts.rev, "this work tree"))
	}
	for _, diagnostic := range answer.Diagnostics {
		a.printDiagnostic(diagnostic)
	}
	if err != nil || answer.Verified {
		return err
	}
	if opts.rev == "" {
		opts.rev = "HEAD"
		if head, err := a.askVerified(ctx, opts); err == nil && head.Verified {
			a.note(terminal.Plain.Of("HEAD is verified (`--rev HEAD`). `git status` shows how this work tree differs: have git ignore what a run leaves behind."))
		}
	}
	return exitUnmet
}

func (a *app) askVerified(ctx context.Context, opts verifiedOptions) (answer *evidence.Answer, _ error) {
	content, err := checkout.Here(ctx).Describe(ctx, opts.rev)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	ask := func(server *client.Client) (err error) {
		answer, err = content.Verified(ctx, server, opts.Question)
		return err
	}
	opts.AddedToo = opts.local
	if opts.local {
		reporter, err := a.reporter(ctx, execution.ViaCLI)
		if err != nil {
			return nil, err
		}
		err = (&record{reporter: reporter, kind: execution.ViaCLI}).Use(ctx, ask)
		return answer, err
	}
	server, err := a.connect(ctx)
	if err == nil {
		err = ask(server)
	}
	return answer, err
}

func (a *app) printHeadline(answer *evidence.Answer, subject string) {
	headline := terminal.Green.Of("Verified")
	if !answer.Verified {
		headline = terminal.Red.Of("Not verified")
	}
	about := fmt.Sprintf("content %.7s", answer.Content)
	if answer.Gate != "" {
		about += ", gate " + answer.Gate
	}
	a.out.Line(headline, terminal.Plain.Of(": "+subject), terminal.Dim.Of(" ("+about+")"))
}

func (a *app) printVerified(answer *evidence.Answer, subject string) {
	a.printHeadline(answer, subject)
	for _, command := range answer.Commands {
		mark, about := terminal.Red.Of("  ✗ "), ": "+reasonAfterName(command)
		if command.Verified && command.Basis == evidence.Inputs {
			mark, about = terminal.Cyan.Of("  ≈ "), " is carried from "+command.ExecutionID+", which had the same inputs"
		} else if command.Verified {
			mark, about = terminal.Green.Of("  ✓ "), " passed in "+command.ExecutionID
		}
		line := []terminal.Span{mark, terminal.Bold.Of(command.Name), terminal.Plain.Of(about)}
		if command.Flaky && !strings.Contains(command.Reason, "has both passed and failed") {
			line = append(line, terminal.Yellow.Of(" (flaky: it has both passed and failed here)"))
		}
		if note := redefinition(command); note != "" && !strings.Contains(command.Reason, " is "+note) {
			line = append(line, terminal.Yellow.Of(" ("+note+")"))
		}
		a.out.Line(line...)
		a.printParagraph("    ", command.Suggestion)
	}
}

// reasonAfterName words a check's reason for a line that has just named the check.
func reasonAfterName(command evidence.Command) string {
	name, _, _ := strings.Cut(command.Name, "@")
	rest, named := strings.CutPrefix(command.Reason, name+" ")
	// The verb tells a name from the first word of a reason such as "no run of ...".
	if verb, _, _ := strings.Cut(rest, " "); named && (verb == "is" || verb == "has" || verb == "failed") {
		return "it " + rest
	}
	return command.Reason
}

func redefinition(command evidence.Command) string {
	switch {
	case command.Accepted:
		return "redefined, and accepted"
	case command.Redefined:
		return "redefined"
	default:
		return ""
	}
}

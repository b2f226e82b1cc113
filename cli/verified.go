package cli

import (
	"cmp"
	"context"
	"fmt"

	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/local/checkout"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/evidence"
)

func newVerifiedCommand(a *app) *cobra.Command {
	var rev string
	cmd := &cobra.Command{
		Use:   "verified [NAME...]",
		Short: "Ask whether commands have passed on exactly this content",
		Long: `Ask whether commands have passed on exactly the content of this work tree, or of
REV here, whichever checkout they ran in. The default is the server's ` + "`verify:`" + `
list, and NAME@VARIANT asks for a variant.

The exit code is 0 for yes, and 10 for no or unknown.`,
		Example: `  majordomus verified
  majordomus verified test lint --rev HEAD
  majordomus verified test@linux test@macos`,
		RunE: func(cmd *cobra.Command, names []string) error {
			if cmd.Flags().Changed("rev") && rev == "" {
				return usageError(cmd, "--rev is empty")
			}
			return a.verified(cmd.Context(), names, rev)
		},
	}
	cmd.Flags().StringVar(&rev, "rev", "", "ask about the commit `REV` of this checkout, and not its work tree")
	return cmd
}

func (a *app) verified(ctx context.Context, names []string, rev string) error {
	here := checkout.Here(ctx)
	commit, content, err := here.Resolve(ctx, rev)
	if err != nil {
		return err
	}
	server, err := a.connect(ctx)
	if err != nil {
		return err
	}
	reply, err := here.VerifiedAt(ctx, server, commit, verified.Input{Content: content, Command: names})
	if err != nil {
		return err
	}
	if a.json {
		err = a.printJSON(reply.JSON)
	} else {
		a.printVerified(reply.Value, cmp.Or(rev, "this work tree"))
	}
	for _, diagnostic := range reply.Value.Diagnostics {
		a.printDiagnostic(diagnostic)
	}
	if err != nil || reply.Value.Verified {
		return err
	}
	if rev == "" {
		if head, err := here.Verified(ctx, server, verified.Input{Rev: "HEAD", Command: names}); err == nil && head.Value.Verified {
			a.note(terminal.Plain.Of("HEAD is verified (`--rev HEAD`). `git status` shows how this work tree differs: have git ignore what a run leaves behind."))
		}
	}
	return exitUnmet
}

func (a *app) printVerified(answer evidence.Answer, subject string) {
	headline := terminal.Green.Of("Verified")
	if !answer.Verified {
		headline = terminal.Red.Of("Not verified")
	}
	a.out.Line(headline, terminal.Plain.Of(": "+subject), terminal.Dim.Of(fmt.Sprintf(" (content %.7s)", answer.Content)))
	for _, command := range answer.Commands {
		line := []terminal.Span{terminal.Red.Of("  ✗ "), terminal.Bold.Of(command.Name), terminal.Plain.Of(": " + command.Reason)}
		if command.Verified {
			line[0], line[2] = terminal.Green.Of("  ✓ "), terminal.Plain.Of(" passed in "+command.ExecutionID)
		}
		if command.Flaky {
			line = append(line, terminal.Yellow.Of(" (flaky: it has both passed and failed here)"))
		}
		a.out.Line(line...)
		a.printParagraph("    ", command.Suggestion)
	}
}

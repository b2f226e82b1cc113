package cli

import (
	"cmp"
	"context"
	"regexp"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/ruling"
	"github.com/majordomus/majordomus/internal/local/checkout"
)

func newEvidenceCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "evidence", Short: "Accept a changed definition, or retract a run (for admins)"}
	cmd.AddCommand(newEvidenceAcceptCommand(a), newEvidenceRetractCommand(a))
	return cmd
}

func newEvidenceRetractCommand(a *app) *cobra.Command {
	var in ruling.RetractInput
	cmd := &cobra.Command{
		Use: "retract ID --why TEXT", Short: "Withdraw a run from the evidence, for good", Args: needs("ID"),
		Long:    "Withdraw a run from the evidence, for good. Withdrawing a failure revives no\nearlier pass of its variant: that must run again.",
		Example: `  majordomus evidence retract x-20260903T193012Z-8c1d0e4a --why "The variant was mistyped"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			in.ID = args[0]
			if in.Why == "" {
				return usageError(cmd, "--why is missing")
			}
			return write(cmd.Context(), a, "/evidence/retract", in, func(done ruling.Retraction) { a.out.Linef("Retracted %s.", done.Run) })
		},
	}
	flagsFor[ruling.RetractInput](cmd.Flags()).text(&in.Why, "why", "TEXT")
	return cmd
}

func newEvidenceAcceptCommand(a *app) *cobra.Command {
	var in ruling.AcceptInput
	var rev string
	cmd := &cobra.Command{
		Use: "accept ID|NAME", Short: "Accept one definition of a command", Args: needs("ID or NAME"),
		Long: `Accept the definition that the execution ID ran, or that the command NAME has in
this work tree or at --rev. It then counts under ` + "`definitions: served`" + `, and the
server may run it. Review the change to majordomus.yaml first.`,
		Example: `  majordomus evidence accept test --rev origin/faster-tests --why "Reviewed"
  majordomus evidence accept x-20260903T193012Z-8c1d0e4a`,
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if err := refuseEmpty(cmd, "rev", "digest"); err != nil {
				return err
			}
			if executionID.MatchString(args[0]) {
				if rev != "" {
					return usageError(cmd, "--rev goes with a command's name, as an execution has its own definition")
				}
				in.ID = args[0]
			} else {
				in.Command = args[0]
			}
			if in.Command != "" && in.Digest == "" {
				if in.Digest, err = definitionHere(cmd.Context(), in.Command, rev); err != nil {
					return err
				}
			}
			return write(cmd.Context(), a, "/evidence/accept", in, func(done ruling.Acceptance) {
				a.out.Linef("Accepted the definition %.12s of %s.", done.Digest, done.Command)
			})
		},
	}
	cmd.Flags().StringVar(&rev, "rev", "", "take NAME's definition from the commit `REV` of this checkout")
	flags := flagsFor[ruling.AcceptInput](cmd.Flags())
	flags.text(&in.Digest, "digest", "DIGEST")
	flags.text(&in.Why, "why", "TEXT")
	cmd.MarkFlagsMutuallyExclusive("rev", "digest")
	return cmd
}

// executionID matches no command's name, as those have no capital letters.
var executionID = regexp.MustCompile(`^x-\d{8}T`)

func definitionHere(ctx context.Context, name, rev string) (string, error) {
	content, err := checkout.Here(ctx).Describe(ctx, rev)
	if err != nil {
		return "", err
	}
	defer content.Close()
	if content.FileErr != nil {
		return "", content.FileErr
	} else if content.File.Command(name) == nil {
		return "", fault.New(fault.NotFound, "%s declares no command %.80q", cmp.Or(rev, "this work tree"), name).Suggest("Check the name, or give the id of one of its runs.")
	}
	return content.File.Definition(name), nil
}

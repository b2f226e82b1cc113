package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/local/prepush"
	"github.com/majordomus/majordomus/internal/local/verify"
)

const skipsTheHook = "`git push --no-verify` skips this."

func newPrePushCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "pre-push",
		Short: "Refuse a push whose commits are not proven",
		Long: `Read from stdin the lines that git gives a pre-push hook, and ask about the
commit that each ref will name, by the gate "push" if there is one. For a commit
that is checked out, first run the checks that lack proof.

` + "`majordomus init --hooks`" + ` writes a hook that calls this. The exit code is 0 if
all are proven, and 10 if not.`,
		Args: needs(),
		RunE: func(cmd *cobra.Command, _ []string) error { return runPrePush(cmd.Context(), a, cmd.InOrStdin()) },
	}
}

func runPrePush(ctx context.Context, a *app, stdin io.Reader) error {
	here, err := git.Locate(ctx, ".")
	if err != nil {
		return err
	}
	lines, err := io.ReadAll(stdin)
	if err != nil {
		return err
	}
	push, err := prepush.Read(ctx, here.Root, string(lines))
	if err != nil {
		return err
	}
	for _, sentence := range push.Exempt {
		a.err.Linef("%s", sentence)
	}
	// This also happens if the hook's script has read git's lines from stdin before it calls us.
	if len(push.Tips)+len(push.Exempt) == 0 {
		a.err.Line(terminal.Dim.Of("Majordomus was told of no commit to prove."))
	}
	for _, tip := range push.Tips {
		if err := proveTip(ctx, a, push.Gate, tip); err != nil {
			return err
		}
	}
	return nil
}

// proveTip fails unless a pushed commit is verified. After it runs checks it asks about the commit again, as the work tree may differ from that.
func proveTip(ctx context.Context, a *app, gate string, tip prepush.Tip) error {
	question := verifiedOptions{Question: verified.Question{Gate: gate}, rev: tip.Commit, local: true}
	command := "majordomus verify"
	if gate != "" {
		command += " --gate " + gate
	}
	remedy := "Check it out, and run `" + command + "`."

	answer, err := a.askVerified(ctx, question)
	if err == nil && !answer.Verified && tip.CheckedOut {
		switch err := a.verify(ctx, verifyOptions{Request: verify.Request{Question: question.Question, Jobs: 1}}); {
		case err == nil:
			remedy = "The work tree is verified, but differs from it. Commit or stash what `git status` shows."
		case errors.Is(err, exitUnmet):
			remedy = "Mend what `" + command + "` names, and commit that."
		default:
			return err
		}
		answer, err = a.askVerified(ctx, question)
	}
	if fault.Is(err, fault.Unavailable) {
		return fault.From(err).Suggest("%s %s", fault.From(err).Suggestion, skipsTheHook)
	} else if err != nil {
		return err
	}
	subject := fmt.Sprintf("%.7s for %s", tip.Commit, tip.Ref)
	if answer.Verified {
		a.printHeadline(answer, subject+", "+tally(answer))
		return nil
	}
	a.printVerified(answer, subject)
	for _, diagnostic := range answer.Diagnostics {
		a.printDiagnostic(diagnostic)
	}
	return fault.New(fault.Unmet, "%s is not proven, so nothing was pushed", subject).Suggest("%s %s", remedy, skipsTheHook)
}

package cli

import (
	"context"

	"github.com/majordomus/majordomus/internal/local/checkout"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/feature/plan"
)

// changePlan makes a write, and prints the record as it then stands.
func (a *app) changePlan(ctx context.Context, id string, input any) error {
	return writePlan(ctx, a, id, input, a.printWritten)
}

func (a *app) printWritten(w plan.Written) { a.out.Fields(w.ID, string(w.Status), w.Title) }

// writePlan is callTask, and says where the change went if that is not the caller's checkout.
func writePlan[Output any](ctx context.Context, a *app, id string, input any, render func(Output)) error {
	if err := callTask(ctx, a, id, input, render); err != nil {
		return err
	}
	a.noteServedPlan(ctx)
	return nil
}

func (a *app) noteServedPlan(ctx context.Context) {
	if !a.standsInServed(ctx) {
		a.note(terminal.Yellow.Of("This went to the served plan"), terminal.Plain.Of(", not to this checkout. It reaches you through git."))
	}
}

// standsInServed reports whether the caller is known to stand in the served checkout.
func (a *app) standsInServed(ctx context.Context) bool {
	server, err := a.connect(ctx)
	if err != nil {
		return false
	}
	served, _ := checkout.Here(ctx).IsServedBy(ctx, server) // on an error it is false, so the caller gets the note
	return served
}

func newPlanMoveCommand(a *app, move plan.Move, short string) *cobra.Command {
	return &cobra.Command{
		Use: string(move) + " ID", Short: short, Args: needs("ID"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return a.changePlan(cmd.Context(), "plan.transition", plan.TransitionInput{ID: args[0], Move: move})
		},
	}
}

func newPlanEvidenceCommand(a *app) *cobra.Command {
	var in plan.EvidenceInput
	cmd := &cobra.Command{
		Use: "evidence ID --covers TOKEN", Short: "Record an execution, a command or an artifact as evidence", Args: needs("ID"),
		Example: `  majordomus plan evidence I0001 --covers suite --execution x-20260903T193012Z-8c1d0e4a
  majordomus plan evidence I0001 --covers review --artifact docs/adr/12.md --result "Accepted"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			in.ID = args[0]
			if len(in.Covers) == 0 {
				return usageError(cmd, "--covers is missing")
			}
			return a.changePlan(cmd.Context(), plan.EvidenceID, in)
		},
	}
	flags := flagsFor[plan.EvidenceInput](cmd.Flags())
	flags.commaList(&in.Covers, "covers", "TOKENS")
	flags.text(&in.Execution, "execution", "ID")
	flags.text(&in.Command, "command", "COMMAND")
	flags.text(&in.Artifact, "artifact", "NAME")
	flags.text(&in.Result, "result", "TEXT")
	flags.text(&in.Type, "type", "TYPE").Usage += "; the others are build, ci and manual"
	flags.filling("url").text(&in.URL, "link", "URL")
	flags.text(&in.Commit, "commit", "ID")
	return cmd
}

package cli

import (
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/internal/feature/plan"
	"github.com/majordomus/majordomus/internal/git"
)

func newPlanConfirmCommand(a *app) *cobra.Command {
	var in plan.ConfirmInput
	cmd := &cobra.Command{
		Use: "confirm ID COMMIT", Short: "Say which commit brought in an issue's work, where the merge altered it", Args: needs("ID", "COMMIT"),
		RunE: func(cmd *cobra.Command, args []string) error {
			in.ID, in.Commit = args[0], args[1]
			return a.changePlan(cmd.Context(), "plan.confirm", in)
		},
	}
	flagsFor[plan.ConfirmInput](cmd.Flags()).text(&in.Why, "why", "TEXT")
	return cmd
}

func landingText(l *plan.Landing) string {
	switch {
	case l == nil:
		return ""
	case l.State != plan.Landed:
		return fmt.Sprintf("%s: %s\n%s", l.State, l.Reason, l.Suggestion)
	}
	lines := []string{fmt.Sprintf("landed on %s in %.7s", l.Branch, l.Commit)}
	switch l.Basis {
	case plan.ByPullRequest:
		lines[0] += fmt.Sprint(", by pull request ", l.PullRequest)
	case plan.ByConfirmation:
		lines[0] += ", as confirmed by " + l.ConfirmedBy
	}
	if l.Stale != nil {
		lines = append(lines, "stale: its scope has changed there since")
		for _, path := range l.Stale.First {
			lines = append(lines, "  "+git.ListPaths([]string{path}))
		}
		if more := l.Stale.Count - len(l.Stale.First); more > 0 {
			lines = append(lines, fmt.Sprintf("  and %d more", more))
		}
	}
	for _, test := range l.Failing {
		lines = append(lines, fmt.Sprintf("failing: %s now fails there, in %s", test.Test, test.ExecutionID))
	}
	return strings.Join(lines, "\n")
}

package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/feature/plan"
)

func newPlanShowCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "show ID", Short: "Show an issue or a milestone", Args: needs("ID"),
		RunE: func(cmd *cobra.Command, args []string) error {
			return show(cmd.Context(), a, client.Request{Path: issuePath(args[0])}, a.printPlanRecord)
		},
	}
}

func (a *app) printPlanRecord(d plan.Detail) {
	a.out.Line(terminal.Plain.Of(d.ID+" "), statusSpan(d.Status), terminal.Bold.Of(" "+d.Title))
	if d.Kind == plan.Issue {
		a.out.Linef("wave %s, priority %s, profile %s, milestone %s", waveText(d.Wave), d.Priority, d.Profile, d.Milestone)
	} else {
		a.out.Linef("rank %s, priority %s, %s issues done", waveText(d.Wave), d.Priority, progressOf(d.Counts))
	}
	var dependencies, evidence, timeline, moves []string
	for _, id := range d.DependsOn {
		if i := slices.IndexFunc(d.Dependencies, func(s plan.Summary) bool { return s.ID == id }); i >= 0 {
			dependencies = append(dependencies, fmt.Sprint(id, " ", d.Dependencies[i].Status, " ", d.Dependencies[i].Title))
		} else {
			dependencies = append(dependencies, id+" (unknown)")
		}
	}
	for _, entry := range d.Evidence {
		evidence = append(evidence, describeEvidence(entry))
	}
	for _, token := range d.Uncovered {
		evidence = append(evidence, token+": missing")
	}
	if d.FailedValidation != "" {
		evidence = append(evidence, "but "+d.FailedValidation)
	}
	for _, moment := range d.Timeline {
		timeline = append(timeline, strings.TrimSpace(moment.At+" "+moment.What+" "+moment.Covers))
	}
	for _, option := range d.Moves {
		if option.Allowed {
			moves = append(moves, string(option.Move)+": allowed")
		} else if d.Status != plan.Done {
			moves = append(moves, string(option.Move)+": "+option.Refusal.Message)
		}
	}
	section := func(heading string, lines ...string) {
		if body := strings.TrimSpace(strings.Join(lines, "\n")); body != "" {
			a.out.Line()
			a.out.Line(terminal.Bold.Of(heading))
			a.printParagraph("  ", body)
		}
	}
	section("Held by", holdText(d.Hold))
	section("Owner", d.Owner)
	section("Objective", d.Objective)
	section("Why", d.Why)
	section("Problem", d.Problem)
	section("Outcome", d.Outcome)
	section("Current state", d.CurrentState)
	section("Desired state", d.DesiredState)
	section("Scope", d.Scope...)
	section("Not in scope", d.NonScope...)
	section("Depends on", dependencies...)
	section("Acceptance criteria", d.AcceptanceCriteria...)
	section("Validation", d.Validation...)
	section("Risks", append([]string{d.Risk}, d.Risks...)...)
	section("Evidence", evidence...)
	section("Landing", landingText(d.Landing))
	section("Timeline", timeline...)
	section("Moves", moves...)
	section("File", d.Path)
	a.printPlanFindings(d.Findings)
}

func describeEvidence(e plan.Evidence) string {
	if proof := e.Proof; proof != nil {
		on := cmp.Or(fmt.Sprintf("%.7s", proof.Commit), "no commit")
		if !proof.Clean {
			on += " with uncommitted changes"
		}
		return fmt.Sprintf("%s: proven by %s on %s: %s", e.Covers, proof.ExecutionID, on, proof.Command)
	}
	parts := slices.DeleteFunc([]string{e.Command, e.Artifact, e.Result, e.URL, e.NotProven}, func(part string) bool { return part == "" })
	return e.Covers + ": claimed: " + strings.Join(parts, "; ")
}

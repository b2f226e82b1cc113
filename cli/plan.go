package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/plan"
)

func newPlanCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "plan", Short: "Read and advance the plan, whose status follows from evidence"}
	cmd.AddCommand(
		newPlanStatusCommand(a),
		newPlanListCommand(a, "list", "/plan/issues", "List issues by wave, priority and id"),
		newPlanListCommand(a, "ready", "/plan/ready", "List the issues that can be started"),
		newPlanListCommand(a, "blocked", "/plan/blocked", "List the issues that wait, and for what"),
		newPlanShowCommand(a), newPlanWavesCommand(a), newPlanGraphCommand(a), newPlanNextCommand(a), newPlanValidateCommand(a),
		newPlanNewCommand(a), newPlanEditCommand(a), newPlanAssignCommand(a), newPlanConfirmCommand(a),
		newPlanMoveCommand(a, plan.Start, "Start an issue that is READY"),
		newPlanProveCommand(a), newPlanProofsCommand(a), newPlanEvidenceCommand(a),
		newPlanMoveCommand(a, plan.Verify, "Mark an issue as waiting for verification"),
		newPlanMoveCommand(a, plan.Finish, "Complete an issue whose tokens are all covered"),
		newPlanTurnCommand(a, "release", "Give up a started issue, so that anyone can start it"),
		newPlanTurnCommand(a, "cancel", "Cancel an issue or a milestone"),
		newPlanTurnCommand(a, "reopen", "Take a cancelled or completed issue up again"),
	)
	return cmd
}

func issuePath(id string) string { return "/plan/issues/" + url.PathEscape(id) }

func statusSpan(status plan.Status) terminal.Span {
	return map[plan.Status]terminal.Style{
		plan.Ready: terminal.Cyan, plan.Active: terminal.Yellow, plan.Verifying: terminal.Yellow, plan.Done: terminal.Green,
		plan.Blocked: terminal.Red, plan.Cancelled: terminal.Dim, plan.Superseded: terminal.Dim,
	}[status].Of(string(status))
}

func waveText(wave *int) string {
	if wave == nil {
		return "-"
	}
	return strconv.Itoa(*wave)
}

func (a *app) tellProblems(p plan.Problems) {
	for _, problem := range p.Problems {
		meanwhile := " Until then, its record is BLOCKED."
		if problem.Code == "unreadable" {
			meanwhile = " Until then, the plan lacks this file."
		}
		a.warn(problem.String(), strings.TrimSpace(problem.Suggestion+meanwhile))
	}
}

func milestoneFlag(cmd *cobra.Command) *string {
	milestone := new(string)
	flagsFor[plan.Selection](cmd.Flags()).text(milestone, "milestone", "ID")
	return milestone
}

func newPlanStatusCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "status", Short: "Show the milestones' progress, and the next issue", Args: needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return show(cmd.Context(), a, client.Request{Path: "/plan"}, func(o plan.Overview) {
				a.tellProblems(o.Problems)
				table := terminal.NewTable("MILESTONE", "STATUS", "DONE", "TITLE")
				for _, m := range o.Milestones {
					table.Row(terminal.Plain.Of(m.ID), statusSpan(m.Status), terminal.Plain.Of(progressOf(m.Counts)), terminal.Bold.Of(m.Title))
				}
				a.out.Table(table)
				if next := o.Next.Next; next != nil {
					a.note(terminal.Plain.Of("Next: "+next.ID+" "), terminal.Bold.Of(next.Title))
				}
				a.endPage(len(o.Milestones), "", "There is no plan yet. Begin with `majordomus plan new milestone`.")
			})
		},
	}
}

func progressOf(counts map[plan.Status]int) string {
	total := -counts[plan.Cancelled]
	for _, count := range counts {
		total += count
	}
	return fmt.Sprintf("%d/%d", counts[plan.Done], total)
}

func (a *app) printIssues(issues []plan.Summary) {
	// Programs read the piped columns by their place, and take the title to be the last.
	withHolders := a.out.IsTerminal() && slices.ContainsFunc(issues, func(issue plan.Summary) bool { return issue.Hold != nil || issue.Owner != "" })
	headings := []string{"ID", "STATUS", "WAVE", "PRIORITY", "MILESTONE", "WAITS FOR"}
	if withHolders {
		headings = append(headings, "WHO")
	}
	table := terminal.NewTable(append(headings, "TITLE")...)
	for _, issue := range issues {
		cells := []terminal.Span{
			terminal.Plain.Of(issue.ID), statusSpan(issue.Status), terminal.Plain.Of(waveText(issue.Wave)), terminal.Plain.Of(issue.Priority),
			terminal.Plain.Of(issue.Milestone), terminal.Plain.Of(cmp.Or(strings.Join(issue.BlockedBy, ","), "-")),
		}
		if withHolders {
			cells = append(cells, terminal.Plain.Of(cmp.Or(holdText(issue.Hold), issue.Owner, "-")))
		}
		table.Row(append(cells, terminal.Bold.Of(issue.Title))...)
	}
	a.out.Table(table)
}

func holdText(hold *plan.Hold) string {
	if hold == nil {
		return ""
	}
	return fmt.Sprintf("%s since %.10s", cmp.Or(hold.Holder, "someone"), cmp.Or(hold.Since, "?"))
}

func newPlanListCommand(a *app, name, path, short string) *cobra.Command {
	cmd := &cobra.Command{Use: name, Short: short, Args: needs()}
	milestone, paged := milestoneFlag(cmd), pageFlags(cmd)
	var status, search string
	var mine bool
	if name == "list" {
		cmd.Aliases = []string{"ls"}
		flags := flagsFor[plan.ListInput](cmd.Flags())
		flags.text(&status, "status", "STATUS")
		flags.text(&search, "search", "WORDS")
		flags.toggle(&mine, "mine")
	}
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		query := url.Values{"milestone": {*milestone}}
		if status != "" {
			query.Set("status", status)
		}
		if search != "" {
			query.Set("search", search)
		}
		if mine {
			query.Set("mine", "true")
		}
		return show(cmd.Context(), a, client.Request{Path: path, Query: paged(query)}, func(page plan.List) {
			a.tellProblems(page.Problems)
			a.printIssues(page.Items)
			a.endPage(len(page.Items), page.NextCursor, "No such issues.")
		})
	}
	return cmd
}

func newPlanWavesCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "waves", Short: "Group the issues by how deep their dependencies go", Args: needs()}
	milestone := milestoneFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return show(cmd.Context(), a, client.Request{Path: "/plan/waves", Query: url.Values{"milestone": {*milestone}}}, func(all plan.Waves) {
			a.tellProblems(all.Problems)
			table := terminal.NewTable("WAVE", "ID", "STATUS", "TITLE")
			for _, wave := range all.Waves {
				for _, issue := range wave.Issues {
					table.Row(terminal.Plain.Of(waveText(wave.Wave)), terminal.Plain.Of(issue.ID), statusSpan(issue.Status), terminal.Bold.Of(issue.Title))
				}
			}
			a.out.Table(table)
			a.endPage(len(all.Waves), "", "No issues.")
		})
	}
	return cmd
}

func newPlanGraphCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "graph", Short: "Print the dependency graph as a Mermaid flowchart", Args: needs()}
	milestone := milestoneFlag(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return show(cmd.Context(), a, client.Request{Path: "/plan/graph", Query: url.Values{"milestone": {*milestone}}}, func(graph plan.Graph) {
			a.tellProblems(graph.Problems)
			a.printParagraph("", graph.Mermaid)
		})
	}
	return cmd
}

func newPlanNextCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "next", Short: "Name the issue to take up next", Args: needs()}
	start := cmd.Flags().Bool("start", false, "start it too, so that nobody else gets it; exit 12 if none is READY")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if *start {
			return a.changePlan(cmd.Context(), "plan.claim", struct{}{})
		}
		return show(cmd.Context(), a, client.Request{Path: "/plan/next"}, func(answer plan.Next) {
			a.tellProblems(answer.Problems)
			if answer.Next == nil {
				a.note(terminal.Dim.Of("No issue is READY."))
			} else {
				a.out.Fields(answer.Next.ID, string(answer.Next.Status), answer.Next.Title)
			}
		})
	}
	return cmd
}

func newPlanValidateCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "validate", Short: "Check the plan's files; exit 10 on a failure", Args: needs()}
	dir := cmd.Flags().String("dir", "", "check the plan of the checkout or folder `DIR`, with no server")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		validation, err := a.validatePlan(cmd.Context(), *dir)
		if err != nil {
			return err
		}
		if a.json {
			err = a.printValue(validation)
		} else {
			a.printPlanFindings(validation.Findings)
			a.note(terminal.Plain.Of(fmt.Sprintf("Files: %d. Failures: %d. Warnings: %d.", validation.Files, validation.Failures, validation.Warnings)))
		}
		if err == nil && !validation.Valid {
			return exitCodeOf(fault.Unmet)
		}
		return err
	}
	return cmd
}

func (a *app) validatePlan(ctx context.Context, dir string) (*plan.Validation, error) {
	if dir == "" {
		server, err := a.connect(ctx)
		if err != nil {
			return nil, fault.From(err).Suggest("%s With --dir . no server is needed.", fault.From(err).Suggestion)
		}
		reply, err := client.Call[plan.Validation](ctx, server, client.Request{Path: "/plan/validate"})
		if err == nil && !a.standsInServed(ctx) {
			a.note(terminal.Dim.Of("This is about the served plan. To check this checkout's, add --dir with its root."))
		}
		return &reply.Value, err
	}
	folder, err := plan.Find(dir)
	if err != nil {
		return nil, err
	}
	found, err := folder.Plan()
	if err != nil {
		return nil, err
	}
	return found.Validate(), nil
}

func (a *app) printPlanFindings(findings []plan.Finding) {
	for _, finding := range findings {
		style := map[plan.Severity]terminal.Style{plan.Failure: terminal.Red, plan.Warning: terminal.Yellow}[finding.Severity]
		a.out.Line(style.Of(string(finding.Severity)), terminal.Plain.Of(" "+finding.String()+". "), terminal.Dim.Of(finding.Suggestion))
	}
}

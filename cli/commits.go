package cli

import (
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/commits"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/local/checkout"
)

func newCommitsCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "commits [REV]",
		Short: "Show a branch's commits against their checks",
		Long: `Show the commits of REV, or of the default branch, against their checks.
REV is looked up in the server's checkout; HEAD means this checkout's.

In a pipe the columns are: commit, verdict, checks (each NAME=STATE, with
commas between), author, time and subject.`,
		Example: `  majordomus commits
  majordomus commits origin/fix --gate merge
  majordomus commits show HEAD
  majordomus commits branches`,
		Args: cobra.MaximumNArgs(1),
	}
	var gate string
	flags := flagsFor[commits.ListInput](cmd.Flags())
	flags.text(&gate, "gate", "NAME")
	paged := pageFlags(cmd)
	cmd.Flags().Lookup("limit").Usage = flags.help("limit") + ", up to 200"
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if err := refuseEmpty(cmd, "gate"); err != nil {
			return err
		}
		rev, err := revForServer(cmd, args)
		if err != nil {
			return err
		}
		query := paged(url.Values{"rev": {rev}, "gate": {gate}})
		return show(cmd.Context(), a, client.Request{Path: "/commits", Query: query}, a.printGrid)
	}
	cmd.AddCommand(newCommitsShowCommand(a), newCommitsBranchesCommand(a))
	return cmd
}

func newCommitsShowCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "show REV", Short: "Show a commit, and its verdict under each gate", Args: needs("REV"),
		Long: `Show a commit, and its verdict under each gate.

In a pipe there is a line for each check of each gate: gate ("-" for the top
level), verdict, check, state, execution and reason.`,
		RunE: func(cmd *cobra.Command, args []string) error {
			rev, err := revForServer(cmd, args)
			if err != nil {
				return err
			}
			return show(cmd.Context(), a, client.Request{Path: "/commits/" + url.PathEscape(rev)}, a.printCommit)
		},
	}
}

func newCommitsBranchesCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use: "branches", Short: "List the branches that are ahead of the default branch", Args: needs(),
		Long: `List the branches that are ahead of the default branch, newest first.

In a pipe the columns are: branch, commits ahead, commits behind, and then
those of ` + "`majordomus commits`" + ` for its head.`,
	}
	var in commits.BranchesInput
	flags := flagsFor[commits.BranchesInput](cmd.Flags())
	flags.text(&in.Gate, "gate", "NAME")
	cmd.Flags().IntVarP(&in.Limit, "limit", "n", commits.DefaultBranches, "")
	flags.describe("limit", "N").Usage += ", up to 100"
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		if err := refuseEmpty(cmd, "gate"); err != nil {
			return err
		}
		query := url.Values{"gate": {in.Gate}, "limit": {strconv.Itoa(in.Limit)}}
		return show(cmd.Context(), a, client.Request{Path: "/branches", Query: query}, a.printBranches)
	}
	return cmd
}

// revForServer returns the argument, if there is one, with the caller's HEAD as a commit id.
func revForServer(cmd *cobra.Command, args []string) (string, error) {
	switch {
	case len(args) == 0:
		return "", nil
	case args[0] == "":
		return "", usageError(cmd, "REV is empty")
	case verified.RefuseHead(args[0]) == nil:
		return args[0], nil
	default:
		return cmp.Or(ownCommit(cmd.Context(), args[0]), args[0]), nil
	}
}

// ownCommit returns the id of the commit that rev names in the caller's checkout, or "".
func ownCommit(ctx context.Context, rev string) string {
	root := checkout.Here(ctx).Root()
	if root == "" {
		return ""
	}
	return git.NewBranch(root).TipOf(ctx, rev).Commit
}

func (a *app) printGrid(grid commits.Grid) {
	lines := make([]gridLine, len(grid.Items))
	for i, row := range grid.Items {
		lines[i].Row = row
	}
	a.printRows(grid.Columns, nil, lines)
	a.endPage(len(grid.Items), grid.NextCursor, "There is no commit yet.")
}

func (a *app) printBranches(list commits.Branches) {
	plain := terminal.Plain.Of
	lines := make([]gridLine, len(list.Items))
	for i, branch := range list.Items {
		lead := []terminal.Span{terminal.Bold.Of(branch.Name), plain(strconv.Itoa(branch.Ahead)), plain(strconv.Itoa(branch.Behind))}
		lines[i] = gridLine{Row: branch.Head, lead: lead}
	}
	a.printRows(list.Columns, []string{"BRANCH", "AHEAD", "BEHIND"}, lines)
	if list.More {
		a.note(terminal.Dim.Of("There are older ones: raise --limit."))
	} else if len(list.Items) == 0 {
		a.note(terminal.Dim.Of("No branch is ahead of " + list.Base + "."))
	}
}

func (a *app) printCommit(detail commits.Detail) {
	if a.out.IsTerminal() {
		a.out.Line(terminal.Bold.Of(shortCommit(detail.ID)), terminal.Plain.Of(" "+detail.Subject))
		a.out.Line(terminal.Dim.Of(fmt.Sprintf("%s, %s, content %.7s", detail.Author, ago(detail.Time.Time), detail.Content)))
	}
	for _, gate := range detail.Gates {
		if a.out.IsTerminal() {
			a.printGate(gate)
		} else {
			a.printGateFields(gate)
		}
	}
	a.printDiagnostics(detail.Diagnostics)
	if a.out.IsTerminal() {
		a.out.Line()
		a.note(terminal.Dim.Of(fmt.Sprintf("Its runs: majordomus executions list --content %.12s", detail.Content)))
	}
}

func (a *app) printGate(gate commits.GateVerdict) {
	a.out.Line()
	a.out.Line(terminal.Bold.Of(cmp.Or(gate.Gate, "Top level")+": "), verdictWord(gate.Verdict))
	a.printParagraph("  ", gate.Verdict.Reason)
	for i, cell := range gate.Cells {
		about := cellWord(cell.State)
		if cell.State != commits.CellNeverRun {
			about += " in " + cell.ExecutionID
		}
		a.out.Line(terminal.Plain.Of("  "), cellMarks[cell.State], terminal.Plain.Of(" "+gate.Checks[i]+": "+about))
		a.printParagraph("    ", cell.Reason)
	}
}

func (a *app) printGateFields(gate commits.GateVerdict) {
	name, verdict := cmp.Or(gate.Gate, "-"), string(gate.Verdict.State)
	if len(gate.Cells) == 0 {
		a.out.Fields(name, verdict, "-", "-", "-", gate.Verdict.Reason)
	}
	for i, cell := range gate.Cells {
		a.out.Fields(name, verdict, gate.Checks[i], string(cell.State), cmp.Or(cell.ExecutionID, "-"), cmp.Or(cell.Reason, "-"))
	}
}

func (a *app) printDiagnostics(diagnostics []execution.Diagnostic) {
	for _, diagnostic := range diagnostics {
		a.printDiagnostic(diagnostic)
	}
}

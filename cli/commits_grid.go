package cli

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/feature/commits"
)

// maxHeadingWidth is the room for the checks' names. Past it, a commit's cells share one column.
const maxHeadingWidth = 40

var (
	cellStates = []commits.CellState{commits.CellExact, commits.CellCarried, commits.CellFailed, commits.CellRunning, commits.CellNeverRun}
	cellMarks  = map[commits.CellState]terminal.Span{
		commits.CellExact: terminal.Green.Of("✓"), commits.CellCarried: terminal.Cyan.Of("≈"), commits.CellFailed: terminal.Red.Of("✗"),
		commits.CellRunning: terminal.Yellow.Of("●"), commits.CellNeverRun: terminal.Dim.Of("·"),
	}
	verdictStyles = map[commits.VerdictState]terminal.Style{
		commits.Verified: terminal.Green, commits.Failed: terminal.Red, commits.Running: terminal.Yellow, commits.Unproven: terminal.Dim, commits.Unknown: terminal.Yellow,
	}
)

func cellWord(state commits.CellState) string { return strings.ReplaceAll(string(state), "_", " ") }

func verdictWord(verdict commits.Verdict) terminal.Span {
	return verdictStyles[verdict.State].Of(string(verdict.State))
}

// gridLine is a commit, and the columns that go before it.
type gridLine struct {
	commits.Row
	lead []terminal.Span
}

func (a *app) printRows(columns commits.Columns, leadHeadings []string, lines []gridLine) {
	if a.out.IsTerminal() {
		a.printRowsAligned(columns.Checks, leadHeadings, lines)
	} else {
		a.printRowsPlain(columns.Checks, lines)
	}
	if problem := columns.Problem; problem != nil {
		a.warn("no commit can be judged: "+problem.Message, problem.Suggestion)
	}
	a.printDiagnostics(columns.Diagnostics)
}

func (a *app) printRowsPlain(checks []string, lines []gridLine) {
	for _, line := range lines {
		var fields, cells []string
		for _, span := range line.lead {
			fields = append(fields, span.Text)
		}
		for i, cell := range line.Cells {
			cells = append(cells, checks[i]+"="+string(cell.State))
		}
		states := cmp.Or(strings.Join(cells, ","), "-")
		fields = append(fields, line.ID, string(line.Verdict.State), states, line.Author, timestamp(line.Time), line.Subject)
		a.out.Fields(fields...)
	}
}

func (a *app) printRowsAligned(checks, leadHeadings []string, lines []gridLine) {
	headings, crowded := checks, len(strings.Join(checks, "  ")) > maxHeadingWidth
	if crowded {
		headings = []string{fmt.Sprint(len(checks), " CHECKS")}
	}
	table := terminal.NewTable(slices.Concat(leadHeadings, []string{"COMMIT", "VERDICT"}, headings, []string{"SUBJECT", "AUTHOR", "WHEN"})...)
	for _, line := range lines {
		marks := make([]terminal.Span, len(headings))
		if crowded {
			marks[0] = terminal.Plain.Of(countCells(line.Cells))
		} else {
			for i, cell := range line.Cells {
				marks[i] = cellMarks[cell.State]
			}
		}
		commit := []terminal.Span{terminal.Plain.Of(shortCommit(line.ID)), verdictWord(line.Verdict)}
		about := []terminal.Span{terminal.Plain.Of(line.Subject), terminal.Plain.Of(line.Author), terminal.Dim.Of(ago(line.Time.Time))}
		table.Row(slices.Concat(line.lead, commit, marks, about)...)
	}
	a.out.Table(table)
	if len(lines) > 0 && len(checks) > 0 {
		a.note(legend()...)
	}
}

// countCells gives a text such as "2✓ 47≈ 1✗".
func countCells(cells []commits.Cell) string {
	counts := map[commits.CellState]int{}
	for _, cell := range cells {
		counts[cell.State]++
	}
	var parts []string
	for _, state := range cellStates {
		if counts[state] > 0 {
			parts = append(parts, fmt.Sprint(counts[state], cellMarks[state].Text))
		}
	}
	return strings.Join(parts, " ")
}

func legend() (spans []terminal.Span) {
	for _, state := range cellStates {
		spans = append(spans, cellMarks[state], terminal.Dim.Of(" "+cellWord(state)+"  "))
	}
	return spans
}

package cli

import (
	"fmt"
	"strings"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/evidence"
)

// concludeVerify prints a table of the checks, the problem of each that has one, and the verdict.
// noID stands in the table for the id of a run that no record has.
func (a *app) concludeVerify(answer *evidence.Answer, subject, noID string) (err error) {
	for _, diagnostic := range answer.Diagnostics {
		a.printDiagnostic(diagnostic)
	}
	if a.json {
		err = a.printValue(answer)
	} else {
		a.printChecks(answer, noID)
		a.printHeadline(answer, subject+", "+tally(answer))
	}
	if err == nil && !answer.Verified {
		return exitUnmet
	}
	return err
}

func (a *app) printChecks(answer *evidence.Answer, noID string) {
	table := terminal.NewTable("CHECK", "RESULT", "PROOF", "BY", "WHEN", "NOTE", "RUN")
	for _, check := range answer.Commands {
		var when string
		if at := check.FinishedAt; at != nil && a.out.IsTerminal() {
			when = ago(at.Time)
		} else if at != nil {
			when = timestamp(*at)
		}
		by, run := check.Actor, check.ExecutionID
		if check.FinishedAt != nil && run == "" {
			by, run = "this clone", noID // only a server can say which name a token has
		}
		table.Row(terminal.Bold.Of(check.Name), resultOf(check), proofOf(check), terminal.Plain.Of(by),
			terminal.Plain.Of(when), terminal.Yellow.Of(notesOn(check)), terminal.Dim.Of(run))
	}
	if a.out.IsTerminal() {
		a.out.Line()
	}
	a.out.Table(table)
	if a.out.IsTerminal() {
		a.out.Line()
	}
	for _, check := range answer.Commands {
		if !check.Verified {
			a.printProblem(terminal.Red.Of(check.Name+": "), reasonAfterName(check), nextStepFor(check))
		} else if check.WillNotCarry != "" {
			a.printProblem(terminal.Yellow.Of(check.Name+": "), "its pass will not carry: "+check.WillNotCarry, aboutReads(check))
		}
	}
}

func aboutReads(check evidence.Command) string {
	const named = 10
	if len(check.UndeclaredReads) == 0 {
		return ""
	}
	return "Add to its inputs: " + strings.Join(check.UndeclaredReads[:min(len(check.UndeclaredReads), named)], ", ") +
		". If an editor or a search opened them, run `majordomus verify --forget --force " + check.Name + "`."
}

func resultOf(check evidence.Command) terminal.Span {
	styles := map[evidence.State]terminal.Style{evidence.Passed: terminal.Green, evidence.Failed: terminal.Red, evidence.Unproven: terminal.Yellow}
	return styles[check.State].Of(string(check.State))
}

func proofOf(check evidence.Command) terminal.Span {
	switch {
	case check.Basis == evidence.Inputs:
		return terminal.Cyan.Of("carried")
	case check.Ran != nil && *check.Ran:
		return terminal.Plain.Of("ran")
	case check.Basis == evidence.Exact:
		return terminal.Plain.Of("exact")
	default:
		return terminal.Dim.Of("none")
	}
}

func notesOn(check evidence.Command) string {
	var notes []string
	if check.Flaky {
		notes = append(notes, "flaky")
	}
	if note := redefinition(check); note != "" {
		notes = append(notes, note)
	}
	if check.Basis == evidence.Inputs && !check.Watched {
		notes = append(notes, "not watched")
	}
	return strings.Join(notes, ", ")
}

// tally counts the checks by their proof, as in "3 ran, 47 carried".
func tally(answer *evidence.Answer) string {
	counts := map[string]int{}
	for _, check := range answer.Commands {
		counts[proofOf(check).Text]++
	}
	var parts []string
	for _, proof := range []string{"ran", "exact", "carried"} {
		if counts[proof] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[proof], proof))
		}
	}
	if counts["none"] > 0 {
		parts = append(parts, fmt.Sprintf("%d without proof", counts["none"]))
	}
	return strings.Join(parts, ", ")
}

// nextStepFor is the judge's remedy, unless the check has just failed: `why` then tells more than the log that the judge points to.
func nextStepFor(check evidence.Command) string {
	ranNow := check.Ran != nil && *check.Ran
	if ranNow && check.State == evidence.Failed && check.ExecutionID != "" {
		return "`majordomus why " + check.ExecutionID + "` explains the failure."
	}
	return check.Suggestion
}

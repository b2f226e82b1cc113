package cli

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/tests"
)

func newTestsCommand(a *app) *cobra.Command {
	var in tests.ListInput
	cmd := &cobra.Command{
		Use:   "tests [NAME]",
		Short: "Show failing and flaky tests, or one test's recent results",
		Long: `With no NAME, show the latest failure of each test that failed lately. With a
test's NAME, or a part of it, show its recent results. With --flaky, show the
tests that both passed and failed on the same code, and the two runs.

In a pipe the columns are: outcome, suite, name, milliseconds, message,
execution, capability, commit, branch, variant and time. With --flaky, what the
two runs share and the execution that passed follow.`,
		Example: `  majordomus tests
  majordomus tests TestCheckout
  majordomus tests --flaky`,
		RunE: func(cmd *cobra.Command, args []string) error {
			query := url.Values{"limit": {strconv.Itoa(in.Limit)}, "flaky": {strconv.FormatBool(in.Flaky)}}
			if len(args) > 0 {
				if err := needs("NAME")(cmd, args); err != nil {
					return err
				}
				in.Name = args[0]
				query.Set("name", in.Name)
			}
			return show(cmd.Context(), a, client.Request{Path: "/tests", Query: query}, func(list tests.List) { a.printTestList(in, list) })
		},
	}
	flagsFor[tests.ListInput](cmd.Flags()).toggle(&in.Flaky, "flaky")
	limitFlag(cmd.Flags(), &in.Limit, 20)
	return cmd
}

func (a *app) printTestList(in tests.ListInput, list tests.List) {
	for _, result := range list.Items {
		if a.out.IsTerminal() {
			a.printTestResult(result)
		} else {
			a.out.Fields(resultFields(result)...)
		}
	}
	switch {
	case list.Partial && len(list.Items) == in.Limit:
		a.err.Line(terminal.Dim.Of("There are more: raise --limit."))
	case list.Partial:
		a.err.Line(terminal.Dim.Of("There may be more: only the newest runs and the first tests that match were searched."))
	case len(list.Items) > 0 || !a.out.IsTerminal():
	case in.Flaky:
		a.err.Linef("No test has both passed and failed on the same code.")
	case in.Name != "":
		a.err.Linef("No recorded test has that in its name.")
	default:
		a.err.Linef("No failed test is on record. A command records its tests if it has `results:`.")
	}
}

func (a *app) printTestResult(result tests.Result) {
	a.out.Line(testHeadline(result.Test)...)
	switch {
	case result.Flaky == nil:
		a.printTestRun("in", result.Run)
	case result.Flaky.Basis == tests.Retried:
		a.printTestRun("failed, then passed in", result.Run)
	default:
		a.printTestRun("failed in", result.Run)
		a.printTestRun("passed in", result.Flaky.Passed, terminal.Dim.Of(", with the same "+string(result.Flaky.Basis)))
	}
	if first, _, _ := strings.Cut(strings.TrimSpace(result.Test.Message), "\n"); first != "" {
		a.printParagraph(testIndent, first)
	}
}

func (a *app) printTestRun(lead string, run tests.Run, more ...terminal.Span) {
	command := strings.TrimPrefix(run.Capability, "command.")
	if run.Variant != "" {
		command += "@" + run.Variant
	}
	where := strings.TrimSpace(run.Branch + " " + shortCommit(run.Commit))
	if run.Clean != nil && !*run.Clean {
		where += " (dirty)"
	}
	if run.NotEvidence != "" {
		more = append(more, terminal.Yellow.Of(", not evidence"))
	}
	text := testIndent + lead + " " + run.ExecutionID + ": " + command + " on " + where + ", " + ago(run.FinishedAt.Time)
	a.out.Line(append([]terminal.Span{terminal.Dim.Of(text)}, more...)...)
}

func resultFields(result tests.Result) []string {
	run := result.Run
	fields := append(testFields(result.Test),
		run.ExecutionID, run.Capability, cmp.Or(run.Commit, "-"), cmp.Or(run.Branch, "-"), cmp.Or(run.Variant, "-"), timestamp(run.FinishedAt))
	if result.Flaky != nil {
		fields = append(fields, string(result.Flaky.Basis), result.Flaky.Passed.ExecutionID)
	}
	return fields
}

// testIndent sets what belongs to a test under its name.
const testIndent = "         "

func testFields(test execution.Test) []string {
	return []string{outcomeWord(test), cmp.Or(test.Suite, "-"), test.Name, strconv.FormatInt(test.DurationMS, 10), cmp.Or(test.Message, "-")}
}

func outcomeWord(test execution.Test) string {
	if test.Retried {
		return "retried"
	}
	return string(test.Outcome)
}

func testHeadline(test execution.Test) []terminal.Span {
	word := outcomeWord(test)
	style := cmp.Or(map[string]terminal.Style{"failed": terminal.Red, "passed": terminal.Green}[word], terminal.Yellow)
	line := []terminal.Span{style.Of(fmt.Sprintf("%-*s", len(testIndent), word)), terminal.Bold.Of(test.Name), aside(test.Suite)}
	if test.DurationMS > 0 {
		line = append(line, aside(duration(test.DurationMS)))
	}
	return line
}

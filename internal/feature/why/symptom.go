package why

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/store"
)

// These keep an answer short. Sizes are in bytes.
const (
	lineSize     = 200
	namedTests   = 5
	messagesSize = 2000
	// consideredTests leaves room to pass over those with no message, such as the parents of Go's subtests.
	consideredTests = 50
)

// Of a longer log, only this much of the start and of the end is read.
const (
	logHead = 1 << 20
	logTail = 2 << 20
)

// tellSymptoms says what broke: the step, and the tests or else the log.
func (m Module) tellSymptoms(ctx context.Context, row store.Row, answer *Answer) error {
	x := row.Execution
	answer.Step = failedStep(x)
	if x.Retracted != nil {
		answer.note("%s has retracted this run.", x.Retracted.By)
	}
	if x.Tests != nil && x.Tests.Failed > 0 {
		page, err := m.Store.View(ctx).Tests(row, store.TestFilter{Outcome: execution.TestFailed, Limit: consideredTests})
		if err != nil {
			return err
		}
		answer.FailedTests = briefly(page.Items)
		answer.More = append(answer.More, "majordomus executions tests "+x.ID+" --outcome failed")
	}
	if x.LogBytes > 0 && !x.LogPruned {
		answer.More = append(answer.More, "majordomus executions log "+x.ID)
	}
	if len(answer.FailedTests) > 0 && answer.FailedTests[0].Message != "" {
		return nil
	}
	return m.tellLog(ctx, row, answer)
}

func failedStep(x execution.Execution) *execution.DefinedStep {
	i := slices.IndexFunc(x.Steps, func(step execution.Step) bool { return step.State == execution.Failed })
	var step execution.DefinedStep
	switch {
	case i >= 0 && i < len(x.Definition) && x.Definition[i].Name == x.Steps[i].Name:
		step = x.Definition[i]
	case i >= 0:
		step.Name = x.Steps[i].Name
		if j := slices.IndexFunc(x.Definition, func(defined execution.DefinedStep) bool { return defined.Name == step.Name }); j >= 0 {
			step = x.Definition[j]
		}
	case len(x.Definition) == 1:
		step = x.Definition[0]
	default:
		return nil
	}
	return &execution.DefinedStep{Name: clip(step.Name, lineSize), Run: clip(strings.TrimSpace(step.Run), 2*lineSize), Dir: clip(step.Dir, lineSize)}
}

// briefly returns the first few tests, those with a message before the others.
func briefly(tests []execution.Test) []execution.Test {
	slices.SortStableFunc(tests, func(a, b execution.Test) int { return cmp.Compare(min(len(b.Message), 1), min(len(a.Message), 1)) })
	tests = first(tests, namedTests)
	for i := range tests {
		test := &tests[i]
		test.Suite, test.Name = clip(test.Suite, lineSize), clip(test.Name, lineSize)
		test.Message = shorten(shown(test.Message), messagesSize/max(len(tests), 2))
	}
	return tests
}

// shorten returns a message whole if it fits, and otherwise its telling lines.
func shorten(lines []string, size int) string {
	if whole := strings.Join(lines, "\n"); len(whole) <= size {
		return strings.Trim(whole, "\n")
	}
	return strings.Join(telling(lines, size), "\n")
}

func (m Module) tellLog(ctx context.Context, row store.Row, answer *Answer) error {
	x := row.Execution
	if x.LogPruned {
		answer.note("Its log has been dropped by --keep-logs.")
		return nil
	}
	start, err := m.Store.View(ctx).LastStepOffset(row)
	if err != nil {
		return err
	}
	if start == x.LogBytes { // the step said nothing, so an earlier one may have
		start = 0
	}
	var lines []string
	if x.LogBytes-start > logHead+logTail {
		head, err := m.Store.Log(ctx, row, start, logHead)
		if err != nil {
			return err
		}
		lines = append(shown(string(head)), gap)
		start = x.LogBytes - logTail
		answer.note("Only the first MiB and the last two of the log were searched.")
	}
	rest, err := m.Store.Log(ctx, row, start, logHead+logTail)
	answer.Log = telling(append(lines, shown(string(rest))...), messagesSize)
	return err
}

// clip cuts text to about size bytes, and marks the cut.
func clip(text string, size int) string {
	if len(text) <= size {
		return text
	}
	return strings.ToValidUTF8(text[:size], "") + gap
}

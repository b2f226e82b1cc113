package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/shell"
)

// gap is why a passing run is no proof of one required token, such as that it skipped the test which the token names.
type gap struct {
	// reason is a clause that follows "it".
	reason, remedy string
	// silent says that the run neither supports the token nor speaks against it.
	silent bool
	// dropped says that the run's results are no longer known.
	dropped bool
}

// scale decides which runs prove the tokens of one issue or milestone. It serves one request,
// and is not safe for concurrent use.
type scale struct {
	record   *Record
	judge    evidence.Judge
	view     store.View
	tests    testFinder
	baseline *baseline
	// named are the declared commands that the record's validation names.
	named []string
}

func (s *Service) scaleFor(ctx context.Context, r *Record) (*scale, error) {
	judge, err := s.judge(ctx)
	if err != nil {
		return nil, err
	}
	view := s.Store.View(ctx)
	before, err := s.baselineOf(view, r)
	return &scale{
		record: r, judge: judge, view: view, tests: newTestFinder(view), baseline: before,
		named: namedCommands(judge.Policy(), r.Validation),
	}, err
}

// strict reports whether a gap refuses. Otherwise it warns.
func (w *scale) strict() bool { return w.judge.Policy().Plan.Evidence == config.StrictEvidence }

func (w *scale) prove() string { return "`majordomus plan prove " + shell.Quote(w.record.ID) + "`" }

// gapOf returns why a passing run does not prove a token, or nil if it does.
func (w *scale) gapOf(ctx context.Context, row store.Row, token string) (*gap, error) {
	if found, err := w.gapInWhatRan(row, token); found != nil || err != nil {
		return found, err
	}
	if unchanged, err := w.baseline.had(ctx, row.Execution.Repository); !unchanged {
		return nil, err
	}
	return &gap{
		reason: "ran on the content that " + w.record.ID + " was started on, or on an older one, so it shows no work",
		remedy: "Do the work, then run " + w.prove() + ". If the work came first, release the issue and start it in a checkout without that work.",
	}, nil
}

func (w *scale) gapInWhatRan(row store.Row, token string) (*gap, error) {
	name, declared := row.Execution.CommandName()
	validates := !declared || slices.Contains(w.named, name)
	needsTest := strings.HasPrefix(token, testPrefix)
	if validates && !needsTest {
		return nil, nil
	}
	runs, unseen, err := w.runsWithResults(row)
	if err != nil {
		return nil, err
	}
	passed, against, err := w.testAmong(runs, token)
	switch {
	case err != nil || against != nil:
		return against, err
	case passed:
		return nil, nil
	case !validates:
		return &gap{
			reason: fmt.Sprintf("ran %s, which the validation of %s does not name, and passed no test named %s", name, w.record.ID, token),
			remedy: "Run " + w.prove() + ", or name a run of a command that its validation lists.", silent: true,
		}, nil
	case unseen != "":
		return &gap{
			reason: "has no results of " + unseen + " on its content, in which to find " + token,
			remedy: "Run `majordomus exec " + unseen + "`, and then " + w.prove() + ".", silent: true,
		}, nil
	case len(runs) > 0:
		return &gap{
			reason: "has results, but no test named " + token,
			remedy: "Write that test, or correct the token with `majordomus plan edit`. Then run " + w.prove() + ".", silent: true,
		}, nil
	default:
		return w.gapBeside(row, token)
	}
}

// gapBeside is for a run that has no test results. It looks at the other checks that passed on the same
// content, and returns a gap if they have the token's test and none of them passed it.
func (w *scale) gapBeside(row store.Row, token string) (found *gap, _ error) {
	for _, command := range w.judge.Policy().Commands {
		runs, err := w.passOn(row.Execution.Repository.Content, command.Name)
		if err != nil {
			return nil, err
		}
		switch passed, against, err := w.testAmong(runs, token); {
		case err != nil || passed:
			return nil, err
		case against != nil && !against.dropped:
			found = &gap{
				reason: fmt.Sprintf("has no results, and on its content %s %s", command.Name, against.reason),
				remedy: against.remedy + " If only the validation runs it, have that write its results to $MAJORDOMUS_RESULTS.",
			}
		}
	}
	return found, nil
}

// testAmong reports whether some run passed a test that a token names, or what speaks against that.
func (w *scale) testAmong(runs []store.Row, token string) (passed bool, against *gap, _ error) {
	for _, run := range runs {
		ids, err := w.tests.nameIDs(run.Execution.Capability, token)
		if err != nil {
			return false, nil, err
		} else if len(ids) == 0 {
			continue
		}
		switch test, pruned, err := w.tests.find(run, token); {
		case err != nil:
			return false, nil, err
		case test != nil && test.Outcome != execution.TestPassed:
			return false, &gap{
				reason: fmt.Sprintf("%s the test %.200q, which %s names", test.Outcome, test.Name, token),
				remedy: "Have that test run and pass, then run " + w.prove() + ".",
			}, nil
		case pruned:
			return false, &gap{reason: "is so old that its result for " + token + " has been dropped", remedy: "Run it again.", dropped: true}, nil
		case test != nil:
			passed = true
		}
	}
	return passed, nil, nil
}

// runsWithResults returns the runs that have test results, among: the run itself, all that it started, and
// the earlier passes that its `majordomus verify` reused. unseen names a command whose results are missing.
func (w *scale) runsWithResults(row store.Row) (runs []store.Row, unseen string, err error) {
	if runs, err = w.family(row); err != nil {
		return nil, "", err
	}
	if row.Execution.Capability == execution.ProveCapability {
		policy := w.judge.Policy()
		for _, check := range invokedCommands(w.record.Validation, policy.Verify) {
			name, _, _ := strings.Cut(check, "@")
			if slices.ContainsFunc(runs, func(run store.Row) bool { return run.Execution.Capability == commandPrefix+name }) {
				continue
			}
			reused, err := w.passOn(row.Execution.Repository.Content, name)
			if err != nil {
				return nil, "", err
			}
			if command := policy.Command(name); reused == nil && command != nil && len(command.Results) > 0 {
				unseen = name
			}
			runs = append(runs, reused...)
		}
	}
	return slices.DeleteFunc(runs, func(run store.Row) bool { return run.Execution.Tests == nil }), unseen, nil
}

const commandPrefix = "command."

// family returns a run and the checks that it started, at any depth, less those that were retracted.
func (w *scale) family(row store.Row) ([]store.Row, error) {
	rows := []store.Row{row}
	for i := 0; i < len(rows); i++ {
		children, err := evidence.ChildrenOf(w.view, rows[i].Execution)
		if err != nil {
			return nil, err
		}
		for _, child := range children {
			if !evidence.IsCheck(child) || child.Retracted != nil {
				continue
			}
			stored, err := w.view.Execution(child.ID)
			if err != nil {
				return nil, err
			}
			rows = append(rows, stored)
		}
	}
	return rows, nil
}

// passOn finds a command's newest pass on a content that the judge accepts, and returns it with the checks that it started, or nil.
func (w *scale) passOn(content, command string) ([]store.Row, error) {
	verdicts, err := w.view.Verdicts(content, command, "")
	if err != nil {
		return nil, err
	}
	for _, verdict := range verdicts {
		row, err := w.view.Execution(verdict.ExecutionID)
		if err != nil {
			return nil, err
		}
		if objection, err := w.judge.Cite(row.Execution, evidence.Terms{}); err != nil {
			return nil, err
		} else if objection == nil {
			return w.family(row)
		}
	}
	return nil, nil
}

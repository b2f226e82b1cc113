package plan

import (
	"context"
	"slices"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/text/glob"
)

const (
	// recentCommits bounds the search for the last run of a check on the default branch.
	recentCommits = 100
	mostFailures  = 1000
)

// testFailure is a test that failed in the last run of its check on the default branch.
type testFailure struct {
	name, executionID string
	// arrival is where its commit stands on the default branch. A later commit has a higher one.
	arrival int
}

// aged returns where an issue's work is. For landed work it adds the files that have changed since, and the tests that now fail.
func (l *look) aged(ctx context.Context, n *node, entries []Evidence) (*Landing, error) {
	landing, err := l.landing(ctx, n, entries)
	if landing == nil || landing.State != Landed {
		return landing, err
	}
	stale, err := l.trunk.ChangedSince(ctx, landing.Commit, scopeOf(n.Record).Covers)
	if err != nil {
		return nil, err
	}
	landing.Stale = pathsOf(stale)
	if l.failures == nil {
		if l.failures, err = l.failedTests(ctx); err != nil {
			return nil, err
		}
	}
	for _, token := range distinct(n.EvidenceRequired) {
		isNamed := func(f testFailure) bool {
			return f.arrival >= l.trunk.Arrival(landing.Commit) && namesTest(token, f.name)
		}
		if i := slices.IndexFunc(l.failures, isNamed); i >= 0 {
			landing.Failing = append(landing.Failing, FailingTest{Token: token, Test: l.failures[i].name, ExecutionID: l.failures[i].executionID})
		}
	}
	return landing, nil
}

// scopeOf returns a record's scope without the entries that are not paths. A plan file may hold any text there.
func scopeOf(r *Record) (scope glob.Scope) {
	for _, entry := range r.Scope {
		if parsed, err := glob.Parse(entry); err == nil {
			scope = append(scope, parsed...)
		}
	}
	return scope
}

func (l *look) failedTests(ctx context.Context) ([]testFailure, error) {
	judge, err := l.service.judge(ctx)
	if err != nil {
		return nil, err
	}
	if l.recent == nil {
		ancestry, err := l.service.branch().Ancestry(ctx, l.trunk.Commit, recentCommits)
		if err != nil {
			return nil, err
		}
		l.recent = slices.DeleteFunc(ancestry, func(c git.CommitContent) bool { return c.Content == "" || !l.trunk.IsOnLine(c.Commit) })
	}
	failures := []testFailure{}
	for _, command := range judge.Policy().Commands {
		for _, commit := range l.recent {
			// A run may exit with 0 though one of its tests failed.
			id, known, err := judge.DecidingRunOn(commit.Content, command.Name)
			if err == nil && id != "" {
				failures, err = l.addFailures(ctx, failures, id, l.trunk.Arrival(commit.Commit))
			}
			if err != nil {
				return nil, err
			}
			if known {
				break
			}
		}
	}
	return failures, nil
}

func (l *look) addFailures(ctx context.Context, failures []testFailure, executionID string, arrival int) ([]testFailure, error) {
	view := l.service.Store.View(ctx)
	row, err := view.Execution(executionID)
	if err != nil {
		return nil, err
	}
	troubles, err := view.Troubles(row.Position, mostFailures)
	for _, test := range troubles {
		if test.Outcome == execution.TestFailed {
			failures = append(failures, testFailure{name: test.Name, executionID: executionID, arrival: arrival})
		}
	}
	return failures, err
}

package tests

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/store"
)

const (
	// maxNamed is how many gone tests, and how many skipped ones, are named.
	maxNamed = 20
	// maxCommitsBack is how far before a fork a run to compare with is looked for.
	maxCommitsBack = 500
)

// Vanished has the tests that passed on the default branch, and that a run on another did not run.
type Vanished struct {
	DefaultBranch string `json:"default_branch" example:"main"`
	// A pass of the same command and variant, at the fork or the nearest before it.
	ComparedWith Run `json:"compared_with"`
	Gone         int `json:"gone"`
	Skipped      int `json:"skipped"`
	// The first 20 of each.
	GoneTests    []Name `json:"gone_tests"`
	SkippedTests []Name `json:"skipped_tests"`
	// Why the branch may not be the cause, as a sentence.
	Caveat string `json:"doubt,omitempty"`
} // @name VanishedTests

// Name names a test.
type Name struct {
	Suite string `json:"suite,omitempty"`
	Name  string `json:"name"`
} // @name TestName

// Summary is a phrase such as "2 tests are gone and 1 is skipped". It is empty if none has vanished, or v is nil.
func (v *Vanished) Summary() string {
	switch {
	case v == nil || v.Gone+v.Skipped == 0:
		return ""
	case v.Skipped == 0:
		return counted(v.Gone, "test is", "tests are") + " gone"
	case v.Gone == 0:
		return counted(v.Skipped, "test is", "tests are") + " skipped"
	default:
		return counted(v.Gone, "test is", "tests are") + " gone and " + counted(v.Skipped, "is", "are") + " skipped"
	}
}

func counted(n int, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return fmt.Sprintf("%d %s", n, many)
}

// Vanished compares the tests of a run with those of the default branch.
// It returns nil if the run is not one of a whole command on a branch, or there is nothing to compare.
func (m Module) Vanished(ctx context.Context, row store.Row) (*Vanished, error) {
	return m.vanished(ctx, row, "")
}

// vanished is Vanished with a fork point from the caller, which is used if the served checkout cannot find one.
func (m Module) vanished(ctx context.Context, row store.Row, toldFork string) (*Vanished, error) {
	view, x := m.Store.View(ctx), row.Execution
	if !isComparable(x) {
		return nil, nil
	}
	if stored, err := view.TestRunAt(row.Position); err != nil || (stored != nil && stored.Pruned) {
		return nil, err
	}
	ref, _ := m.Branch.Default(ctx) // where git cannot tell, there is nothing to compare with
	trunk, stamp := ref.Branch(), x.Repository
	if trunk == "" {
		return nil, nil
	}
	fork := cmp.Or(m.Branch.ForkPoint(ctx, stamp.Commit), toldFork)
	if isClean(x) && (fork == stamp.Commit || stamp.Branch == trunk && fork == "") {
		return nil, nil // it is a run of the default branch itself
	}
	base, caveat, err := m.baseOf(ctx, row, trunk, fork)
	if base == nil || err != nil {
		return nil, err
	}
	gone, skipped, err := view.AbsentTests(base.Row, row, maxNamed)
	if err != nil {
		return nil, err
	}
	// Pruning may have taken either run's passes meanwhile.
	for _, position := range []int64{row.Position, base.Position} {
		if stored, err := view.TestRunAt(position); err != nil || (stored != nil && stored.Pruned) {
			return nil, err
		}
	}
	if x.State != execution.Succeeded {
		caveat = strings.TrimSpace("The run did not pass, so it may have stopped before it came to them. " + caveat)
	}
	v := &Vanished{
		DefaultBranch: trunk, ComparedWith: runOf(base.Execution),
		Gone: gone.Count, GoneTests: namesOf(gone), Skipped: skipped.Count, SkippedTests: namesOf(skipped),
	}
	if v.Summary() != "" {
		v.Caveat = caveat
	}
	return v, nil
}

// isComparable leaves out a run with custom input, which is often narrowed to a few tests on purpose.
func isComparable(x execution.Execution) bool {
	_, declared := x.CommandName()
	stamped := x.Repository != nil && x.Repository.Commit != ""
	return declared && stamped && x.State.Final() && x.Tests != nil && !x.CustomInput && x.Retracted == nil
}

func isClean(x execution.Execution) bool { return x.Repository.Clean != nil && *x.Repository.Clean }

// baseOf returns the default branch's run to compare with, or nil. caveat is set if that did not run on the fork itself.
func (m Module) baseOf(ctx context.Context, row store.Row, trunk, fork string) (base *store.TestRun, caveat string, err error) {
	view := m.Store.View(ctx)
	command, _ := row.Execution.CommandName()
	suits := func(run store.TestRun) bool {
		x := run.Execution
		return run.Position != row.Position && !run.Pruned && speaksForItsContent(x) && x.State == execution.Succeeded && x.Variant == row.Execution.Variant
	}
	line := m.lineFrom(ctx, fork)
	for back, commit := range line {
		// A run on the same content counts too, such as a pull request's run for the commit that squashed it.
		base, err = view.TestRunOn(command, commit.ID, commit.Tree, func(run store.TestRun) bool {
			stamp := run.Execution.Repository
			return suits(run) && (stamp.Content == commit.Tree || stamp.Commit == commit.ID && isClean(run.Execution))
		})
		if base != nil && back > 0 {
			caveat = fmt.Sprintf("The run compared with is %s before the fork, so they may have gone on %s.", counted(back, "commit", "commits"), trunk)
		}
		if base != nil || err != nil {
			return base, caveat, err
		}
	}
	if fork != "" {
		return nil, "", nil
	}
	base, err = view.TestRunBefore(row, trunk, func(run store.TestRun) bool { return suits(run) && isClean(run.Execution) })
	return base, "The server cannot tell where this branch forked, so they may have been added to " + trunk + " since.", err
}

// lineFrom returns a fork and the commits before it. The fork has its content in place of its tree, which differs by the .ai folder.
func (m Module) lineFrom(ctx context.Context, fork string) []git.Commit {
	if fork == "" {
		return nil
	}
	line, err := m.Branch.Log(ctx, fork, maxCommitsBack)
	if err != nil || len(line) == 0 {
		return []git.Commit{{ID: fork}} // a run on it may be on record though the commit is not here
	}
	if listing, err := m.Stamper.List(ctx, fork, false); err == nil {
		line[0].Tree = listing.Content
	}
	return line
}

func namesOf(absent store.Absent) []Name {
	names := []Name{}
	for _, test := range absent.First {
		names = append(names, Name{Suite: test.Suite, Name: test.Name})
	}
	return names
}

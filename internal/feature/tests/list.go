package tests

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/store"
)

// These keep a search as quick on a large record as on a small one.
const (
	maxRuns           = 500
	maxNames          = 100
	maxTroublesPerRun = 1000
	maxTroubles       = 20_000
)

// ListInput is the input of tests.list.
type ListInput struct {
	Name  string `json:"name,omitempty" jsonschema:"A test's name, alone or after its suite and a space. If no test has it, any with this text in its suite or name."`
	Flaky bool   `json:"flaky,omitempty" jsonschema:"List the tests that both passed and failed on one content or fingerprint, for one command and variant."`
	Limit int    `json:"limit,omitempty" jsonschema:"The most items to return."`
}

// Constrain implements capability.Constrainer.
func (ListInput) Constrain(properties map[string]*jsonschema.Schema) {
	capability.Bound(properties["limit"], 1, capability.DefaultPage, capability.MaxPage)
}

// List is results of tests, newest first.
type List struct {
	Items []Result `json:"items"`
	// There may be more: past the limit, in older runs, or among further tests.
	Partial bool `json:"partial,omitempty"`
} // @name TestList

// Result is how a test ended in one run. For a flaky test, that is the run in which it failed.
type Result struct {
	Test execution.Test `json:"test"`
	Run  Run            `json:"run"`
	// Only when flaky tests are asked for.
	Flaky *Flaky `json:"flaky,omitempty"`
} // @name TestResult

// search is one call of tests.list.
type search struct {
	List
	view  store.View
	limit int
	// names is nil if no name was asked for.
	names store.TestNames
	// listed has the ids of the names that need no further item.
	listed map[int64]bool
	// troubles counts the failed and retried tests that have been looked at.
	troubles int
}

func (m Module) list(ctx context.Context, in ListInput) (_ *List, err error) {
	s := &search{List: List{Items: []Result{}}, view: m.Store.View(ctx), limit: cmp.Or(in.Limit, capability.DefaultPage), listed: map[int64]bool{}}
	if in.Name != "" {
		if s.names, s.Partial, err = s.view.FindTestNames(in.Name, maxNames); err != nil {
			return nil, err
		}
	}
	switch {
	case in.Flaky:
		err = s.eachTroubledRun(s.addFlaky)
	case in.Name != "":
		err = s.addHistory()
	default:
		err = s.eachTroubledRun(s.addFailures)
	}
	if err != nil {
		return nil, err
	}
	if s.isFull() {
		s.Items, s.Partial = s.Items[:s.limit], true
	}
	return &s.List, nil
}

// isFull reports whether the list has more items than the limit. The extra one shows that it is partial.
func (s *search) isFull() bool { return len(s.Items) > s.limit }

// atMost cuts a list to limit, and marks the search as partial if it was longer.
func atMost[T any](s *search, limit int, all []T) []T {
	s.Partial = s.Partial || len(all) > limit
	return all[:min(limit, len(all))]
}

// eachRun visits the runs at some positions that have ended and still stand, until the list is full.
func (s *search) eachRun(positions []int64, visit func(store.TestRun) error) error {
	for _, position := range positions {
		run, err := s.view.TestRunAt(position)
		if err == nil && run != nil && run.Execution.Retracted == nil {
			err = visit(*run)
		}
		if err != nil || s.isFull() {
			return err
		}
	}
	return nil
}

func (s *search) addHistory() error {
	var positions []int64
	for ran := range maps.Keys(s.names) {
		newest, err := s.view.RunsWithTests(ran, maxRuns+1)
		if err != nil {
			return err
		}
		positions = append(positions, atMost(s, maxRuns, newest)...)
	}
	slices.Sort(positions)
	slices.Reverse(positions)
	return s.eachRun(positions, func(run store.TestRun) error {
		results, err := s.view.ResultsOf(run.Position, s.names[run.Execution.Capability], s.limit+1)
		for _, result := range results {
			s.Items = append(s.Items, Result{Test: result.Test, Run: runOf(run.Execution)})
		}
		return err
	})
}

// eachTroubledRun visits the newest runs that have failed or retried tests. It passes on the tests that were asked for and are not listed yet.
func (s *search) eachTroubledRun(visit func(store.TestRun, []store.NamedTest) error) error {
	positions, err := s.view.TroubledRuns(maxRuns + 1)
	if err != nil {
		return err
	}
	return s.eachRun(atMost(s, maxRuns, positions), func(run store.TestRun) error {
		if s.troubles >= maxTroubles {
			s.Partial = true
			return nil
		}
		troubles, err := s.troublesOf(run)
		if err != nil {
			return err
		}
		s.troubles += len(troubles)
		troubles = slices.DeleteFunc(troubles, func(test store.NamedTest) bool {
			return s.listed[test.NameID] || (test.Outcome != execution.TestFailed && !test.Retried)
		})
		if len(troubles) == 0 {
			return nil
		}
		return visit(run, troubles)
	})
}

func (s *search) troublesOf(run store.TestRun) ([]store.NamedTest, error) {
	if s.names != nil {
		return s.view.ResultsOf(run.Position, s.names[run.Execution.Capability], maxTroublesPerRun)
	}
	troubles, err := s.view.Troubles(run.Position, maxTroublesPerRun+1)
	return atMost(s, maxTroublesPerRun, troubles), err
}

func (s *search) addFailures(run store.TestRun, troubles []store.NamedTest) error {
	for _, test := range troubles {
		if test.Outcome == execution.TestFailed {
			s.addOnce(test, run, nil)
		}
	}
	return nil
}

func (s *search) addOnce(test store.NamedTest, run store.TestRun, flaky *Flaky) {
	if !s.listed[test.NameID] {
		s.listed[test.NameID] = true
		s.Items = append(s.Items, Result{Test: test.Test, Run: runOf(run.Execution), Flaky: flaky})
	}
}

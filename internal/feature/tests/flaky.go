package tests

import (
	"slices"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/store"
)

// maxAlike is how many other runs a failure is compared with.
const maxAlike = 10

// Flaky shows that a test which failed also passed, with nothing changed.
type Flaky struct {
	Basis Basis `json:"basis"`
	// For a retry, this is the run that it failed in.
	Passed Run `json:"passed"`
} // @name FlakyTest

// Basis is what the failure and the pass of a flaky test have in common.
type Basis string // @name FlakyBasis

// The bases, from the closest.
const (
	Retried         Basis = "retried"
	SameContent     Basis = "content"
	SameFingerprint Basis = "fingerprint"
)

func (s *search) addFlaky(run store.TestRun, troubles []store.NamedTest) error {
	if !speaksForItsContent(run.Execution) {
		return nil
	}
	var failed []int64
	for _, test := range troubles {
		if !test.Retried {
			failed = append(failed, test.NameID)
		}
	}
	passes, err := s.passesOf(run, failed)
	if err != nil {
		return err
	}
	for _, test := range troubles {
		if test.Retried {
			s.addOnce(test, run, &Flaky{Basis: Retried, Passed: runOf(run.Execution)})
		} else if pass := passes[test.NameID]; pass != nil {
			s.addOnce(test, run, pass)
		}
	}
	return nil
}

// passesOf finds, for the tests that failed in a run, another run of the same code in which they passed.
func (s *search) passesOf(run store.TestRun, failed []int64) (map[int64]*Flaky, error) {
	if len(failed) == 0 {
		return nil, nil
	}
	others, err := s.view.RunsAlike(run.Execution, maxAlike)
	if err != nil {
		return nil, err
	}
	passes := map[int64]*Flaky{}
	for _, basis := range []Basis{SameContent, SameFingerprint} {
		for _, other := range others {
			if other.Position == run.Position || basisOf(run.Execution, other.Execution) != basis {
				continue
			}
			passed, err := s.view.PassedOf(other.Position, failed)
			if err != nil {
				return nil, err
			}
			for _, id := range passed {
				passes[id] = &Flaky{Basis: basis, Passed: runOf(other.Execution)}
			}
			failed = slices.DeleteFunc(failed, func(id int64) bool { return passes[id] != nil })
		}
	}
	return passes, nil
}

// basisOf says why two runs of one command and variant should have ended alike, or is empty.
func basisOf(x, other execution.Execution) Basis {
	switch {
	case !speaksForItsContent(other):
		return ""
	case x.Repository.Content == other.Repository.Content:
		return SameContent
	case x.Undeclared() > 0 || other.Undeclared() > 0:
		return "" // the fingerprint leaves out something that was read
	default:
		return SameFingerprint
	}
}

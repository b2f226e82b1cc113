package envelope

import (
	"cmp"
	"slices"
	"sync"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/inputs"
)

// Series is the runs of one call of `verify` in one checkout, in which each need runs once.
// It is safe for concurrent use. A nil Series has no runs.
type Series struct {
	// Parallel says that its runs share the checkout, so that none can be watched.
	Parallel bool

	mu   sync.Mutex
	done map[string]finished
}

// finished is a run that passed.
type finished struct {
	// tree is the one that it started on.
	tree, fingerprint string
	undisturbed       bool
	seen              sighting
}

// needsDone returns the needs of a command whose runs still hold as it starts on a tree. files may be nil.
func (s *Series) needsDone(file *config.Config, name, tree string, files *inputs.Tree) map[string]finished {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	holding := map[string]finished{}
	for _, need := range file.NeedsOf(name) {
		run, ran := s.done[need.Name]
		sameInputs := ran && files != nil && run.fingerprint != "" && len(run.seen.opened) == 0 && run.fingerprint == files.Fingerprint(file, need.Name)
		sameTree := tree != "" && run.tree == tree
		// A need that was disturbed is not run again: answerForNeeds holds it against the commands that need it.
		if ran && (!run.undisturbed || sameInputs || sameTree) {
			holding[need.Name] = run
		} else {
			delete(s.done, need.Name) // it runs again now, and what it leaves is then of this tree
		}
	}
	return holding
}

// Repeat has a command that has passed run again, as a step of each that needs it. That is for
// one that may have started other checks, since a run answers only for those that it started itself.
func (s *Series) Repeat(name string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.done, name)
}

// RepeatsAny reports whether some of these needs, which have all passed, must run again as steps.
func (s *Series) RepeatsAny(needs []*config.Command) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return slices.ContainsFunc(needs, func(need *config.Command) bool {
		_, holds := s.done[need.Name]
		return !holds
	})
}

// note keeps a run of the series that has passed.
func (s *Series) note(d *declared, outcome Outcome, seen sighting) {
	if outcome.Err != nil {
		return
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.done == nil {
		s.done = map[string]finished{}
	}
	s.done[d.Name] = finished{
		tree: outcome.Stamp.Tree, fingerprint: d.identity.Fingerprint, undisturbed: *cmp.Or(outcome.Stamp.Undisturbed, new(false)), seen: seen,
	}
}

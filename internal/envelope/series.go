package envelope

import (
	"cmp"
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
	// trees has those that its own runs have led to. On any other, someone has edited a file meanwhile.
	trees map[string]bool
}

// finished is a run that passed.
type finished struct {
	fingerprint string
	undisturbed bool
	seen        sighting
	// outdated says that someone has edited a file since.
	outdated bool
}

// needsDone returns the needs of a command whose runs still hold as it starts on a tree. files may be nil.
func (s *Series) needsDone(file *config.Config, name, tree string, files *inputs.Tree) map[string]finished {
	if s == nil {
		return nil
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.trees[tree] || tree == "" {
		s.trees = map[string]bool{tree: true}
		for name, run := range s.done {
			run.outdated = true
			s.done[name] = run
		}
	}
	holding := map[string]finished{}
	for _, need := range file.NeedsOf(name) {
		run, ran := s.done[need.Name]
		sameInputs := ran && files != nil && run.fingerprint != "" && len(run.seen.opened) == 0 && run.fingerprint == files.Fingerprint(file, need.Name)
		// One that was disturbed is not run again: it counts against those that need it.
		if ran && (!run.outdated || !run.undisturbed || sameInputs) {
			holding[need.Name] = run
		}
	}
	return holding
}

// note keeps how a run of the series ended.
func (s *Series) note(d *declared, outcome Outcome, seen sighting, endTree string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	undisturbed := *cmp.Or(outcome.Stamp.Undisturbed, new(false))
	if undisturbed && s.trees[outcome.Stamp.Tree] {
		s.trees[endTree] = true
	}
	if outcome.Err != nil {
		return
	}
	if s.done == nil {
		s.done = map[string]finished{}
	}
	s.done[d.Name] = finished{fingerprint: d.identity.Fingerprint, undisturbed: undisturbed, seen: seen, outdated: !s.trees[outcome.Stamp.Tree]}
}

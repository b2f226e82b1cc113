package evidence

import "github.com/majordomus/majordomus/internal/store"

// Under `exec` a need is a step of the check. Under `verify` it is a run of its own, which must count against the check all the same.

// needsOf returns all that a command needs, directly or not.
func (s Subject) needsOf(name string) (all []string) {
	seen := map[string]bool{name: true}
	for open := []string{name}; len(open) > 0; open = open[1:] {
		for _, need := range s.Commands[open[0]].Needs {
			if !seen[need] {
				seen[need] = true
				open = append(open, need)
				all = append(all, need)
			}
		}
	}
	return all
}

// servedNeedsOf is needsOf as the served file has it.
func (j Judge) servedNeedsOf(name string) (all []string) {
	for _, need := range j.policy.NeedsOf(name) {
		all = append(all, need.Name)
	}
	return all
}

// runsOfNeed returns those on the subject's content, or with the need's fingerprint.
func (q *inquiry) runsOfNeed(need string) ([]store.Verdict, error) {
	return q.needRuns.get(need, func() ([]store.Verdict, error) {
		return q.rows.Verdicts(q.subject.Content, need, q.subject.Commands[need].Fingerprint)
	})
}

// faultOfNeeds returns what the check's needs have against a pass, or nil.
func (h *hearing) faultOfNeeds(pass decider) (*needFault, error) {
	check := dependant{h.Judge, only(h.counted, isPass), pass.Variant}
	for _, need := range h.needs {
		if no, err := h.faultOfNeed(check, need, pass); no != nil || err != nil {
			return no, err
		}
	}
	return nil, nil
}

func (h *hearing) faultOfNeed(check dependant, need string, pass decider) (*needFault, error) {
	runs, err := h.runsOfNeed(need)
	if err != nil {
		return nil, err
	}
	if no, err := check.faultOn(h.subject.Content, need, runs); no != nil || err != nil || pass.basis == Exact {
		return no, err
	}
	// A pass carries only from a content on which it stands, and while the need's latest run with these inputs does too.
	if no, err := check.faultOn(pass.Content, need, runs); no != nil || err != nil {
		return no, err
	}
	return check.faultAmong(h.subject.Commands[need].Fingerprint, need, runs)
}

// asNeeds returns a copy of a pass for each need, with that need's name and inputs,
// so that the undeclared reads remembered of a need can be matched against it.
func (h *hearing) asNeeds(pass store.Verdict) (all []store.Verdict) {
	for _, need := range h.needs {
		pass.Check, pass.InputsDigest = need, h.subject.Commands[need].InputsDigest
		all = append(all, pass)
	}
	return all
}

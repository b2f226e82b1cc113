package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/store"
)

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

// dependant is a check that has passed, and is still only as good as the runs of its needs.
type dependant struct {
	Judge
	// passes are its counted ones, and variant that of the pass which a yes would rest on.
	passes  []store.Verdict
	variant string
}

// needFault is what stands against a dependant in one variant. Its reason is a clause that follows the dependant's name.
type needFault struct {
	Objection
	variant string
	// flaky says that no further run can lift it.
	flaky bool
}

func unheardFailureOf(need string) Objection {
	return Objection{"needs " + need + ", which failed in a run that has not reached the server", unheardRemedy}
}

// faultAmong looks through the runs of one need, newest first.
func (d dependant) faultAmong(runs []store.Verdict) (*needFault, error) {
	runs = only(runs, func(run store.Verdict) bool { return run.Passed != nil && d.trusts(run) })
	for _, failure := range currentFailures(counted(runs, d.trusts), byVariant) {
		if !d.passedSince(failure.At, failure.Variant) {
			reason := fmt.Sprintf("needs %s, which failed in %s", label(failure.Check, failure.Variant), failure.ExecutionID)
			return &needFault{Objection: Objection{reason, readTheLog(failure.ExecutionID)}, variant: failure.Variant}, nil
		}
	}
	if no, err := d.retractionAmong(runs); no != nil || err != nil {
		return no, err
	}
	// Each failure that is left was followed by a pass, of the need itself or as a step.
	failed := slices.IndexFunc(runs, func(run store.Verdict) bool { return run.Failed() && !run.Retracted })
	if failed < 0 || !d.gate.RefuseFlaky {
		return nil, nil
	}
	no := d.flakyRefused("its need " + runs[failed].Check)
	no.Reason = "does not count: " + no.Reason
	return &needFault{Objection: no, variant: runs[failed].Variant, flaky: true}, nil
}

// retractionAmong objects if a retraction has left the need with no pass to go by, and the dependant has not passed since.
func (d dependant) retractionAmong(runs []store.Verdict) (*needFault, error) {
	runs = only(runs, func(run store.Verdict) bool { return run.Variant == d.variant })
	if len(runs) == 0 || !runs[0].Retracted || !d.passedSince(time.Time{}, d.variant) {
		return nil, nil
	}
	if standing := latest(counted(runs, d.trusts)); standing != nil && !standing.Failed() {
		return nil, nil
	}
	newest := runs[0]
	row, err := d.rows.Execution(newest.ExecutionID)
	if err != nil {
		return nil, err
	}
	ruling := *cmp.Or(row.Execution.Retracted, &execution.Ruling{At: execution.At(d.now)}) // the row may be a moment older
	// A pass that followed a failure did not rest on it. One that followed a pass may have, until that was retracted.
	since := newest.At
	if !newest.Failed() {
		since = ruling.At.Time
	}
	if d.passedSince(since, d.variant) {
		return nil, nil
	}
	reason := fmt.Sprintf("needs %s, whose run %s %s", label(newest.Check, d.variant), newest.ExecutionID, wasRetracted(ruling))
	return &needFault{Objection: Objection{reason, "Run it again, with its needs."}, variant: d.variant}, nil
}

func (d dependant) passedSince(moment time.Time, variant string) bool {
	return slices.ContainsFunc(d.passes, func(pass store.Verdict) bool { return pass.Variant == variant && pass.At.After(moment) })
}

// runsOfNeed returns those on the subject's content, or with the need's fingerprint.
func (q *inquiry) runsOfNeed(need string) ([]store.Verdict, error) {
	return q.needRuns.get(need, func() ([]store.Verdict, error) {
		return q.rows.Verdicts(q.subject.Content, need, q.subject.Commands[need].Fingerprint)
	})
}

// faultOfNeeds returns what the check's needs have against a pass. all are the deciders, none of which failed.
func (h *hearing) faultOfNeeds(pass decider, all []decider) (*needFault, error) {
	anywhere := dependant{Judge: h.Judge, variant: pass.Variant}
	for _, d := range all {
		anywhere.passes = append(anywhere.passes, d.Verdict)
	}
	here := dependant{Judge: h.Judge, variant: pass.Variant, passes: only(anywhere.passes, h.isExact)}
	carried := pass.basis == Inputs
	for _, need := range h.needs {
		if h.unheard.has(mark(h.subject.Content, need)) || (carried && h.unheard.has(mark(h.subject.Commands[need].Fingerprint, need))) {
			return &needFault{Objection: unheardFailureOf(need), variant: pass.Variant}, nil
		}
		runs, err := h.runsOfNeed(need)
		if err != nil {
			return nil, err
		}
		// No pass on other content, of the need or of the check, lifts what happened on this one.
		no, err := here.faultAmong(only(runs, h.isExact))
		if no == nil && err == nil && carried {
			no, err = anywhere.faultAmong(runs)
		}
		if no != nil || err != nil {
			return no, err
		}
	}
	return nil, nil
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

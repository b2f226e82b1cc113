package evidence

import (
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
)

// Pass is a run on which the yes of a check rests.
type Pass struct {
	Run   execution.Execution
	Basis Basis
}

// Passes returns, for a check that is verified, the pass of each variant that the gate would take by itself. The one that decides is first.
func (j Judge) Passes(subject Subject, check string) (passes []Pass, _ error) {
	q, err := j.inquire(subject)
	if err != nil {
		return nil, err
	}
	h, err := q.hear(check)
	if err != nil {
		return nil, err
	}
	deciders := h.deciders()
	for _, d := range deciders {
		if d.Failed() || !h.isAskedFor(d.Verdict) {
			continue
		}
		if taken, err := h.takes(d); err != nil {
			return nil, err
		} else if !taken {
			continue
		}
		row, err := j.rows.Execution(d.ExecutionID)
		if err != nil {
			return nil, err
		} else if !bearsOut(row.Execution, d.Verdict) {
			return nil, fault.New(fault.Unmet, "the database holds a pass of %s in %s, which the record of that run does not bear out", check, d.ExecutionID).
				Suggest("It was changed by something other than this server. Run `majordomus ledger audit`.")
		}
		passes = append(passes, Pass{row.Execution, d.basis})
	}
	return passes, nil
}

// takes reports whether the answer would be yes, were it to rest on this pass.
func (h *hearing) takes(pass decider) (bool, error) {
	c := Command{Flaky: pass.flaky}
	if err := h.restOnPass(&c, pass); err != nil || !c.Verified {
		return false, err
	}
	err := h.applyGate(&c, &pass)
	return c.Verified, err
}

// bearsOut holds a stored pass against its run. The ledger vouches for the run's record, and not for its verdict.
func bearsOut(x execution.Execution, pass store.Verdict) bool {
	own := verdictOf(x)
	return own.Passed != nil && *own.Passed && x.Retracted == nil &&
		own.Check == pass.Check && own.Content == pass.Content && own.Variant == pass.Variant &&
		own.Source == pass.Source && own.Actor == pass.Actor && own.Forwarded == pass.Forwarded &&
		(pass.Fingerprint == "" || own.Fingerprint == pass.Fingerprint)
}

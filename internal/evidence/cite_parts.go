package evidence

import (
	"fmt"
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/store"
)

// citation is a cited run that stands in itself. It is still only as good as its parts:
// the checks that it started, the commands that it repeats, and the needs of those and of its own command.
type citation struct {
	Judge
	Terms
	run execution.Execution
	// passes are the counted ones of the run's check on its content, newest first. There is at least one.
	passes []store.Verdict
}

func (c citation) objectionToParts() (*Objection, error) {
	children, err := ChildrenOf(c.rows, c.run)
	if err != nil {
		return nil, err
	}
	for _, child := range children {
		if no, err := c.objectionToChild(child); no != nil || err != nil {
			return no, err
		}
	}
	if name, declared := c.run.CommandName(); declared {
		return c.objectionToNeedsOf(name)
	}
	for _, check := range c.Repeats {
		name, _, _ := strings.Cut(check, "@")
		if no, err := c.objectionToRepeated(name); no != nil || err != nil {
			return no, err
		}
	}
	return nil, nil
}

func (c citation) objectionToChild(child execution.Execution) (*Objection, error) {
	switch {
	case !IsCheck(child):
		return nil, nil
	case child.Retracted == nil && verdictOf(child).Failed():
		// A pipe may have hidden its exit code. A retry that passed lifts this.
		content, check := child.Repository.Content, CheckOf(child)
		runs, err := c.rows.Verdicts(content, check, "")
		if err != nil {
			return nil, err
		}
		counts := func(run store.Verdict) bool { return c.trusts(run) || run.Actor == child.Actor.Name }
		return c.failureAmong(runs, counts, mark(content, check), "started a check that stands as failed"), nil
	case child.Retracted == nil && whyNoResult(child) != "":
		return nil, nil
	}
	// Any author will do, as the cited run answers for its children.
	no, err := c.Cite(child, Terms{Commands: c.Commands, AnyCheck: true, AnyAuthor: true})
	if no != nil {
		no.Reason = fmt.Sprintf("rests on %s, which %s", child.ID, no.Reason)
	}
	return no, err
}

func (c citation) objectionToRepeated(name string) (*Objection, error) {
	content := c.run.Repository.Content
	runs, err := c.rows.Verdicts(content, name, "")
	if err != nil {
		return nil, err
	}
	if no := c.failureAmong(runs, c.trusts, mark(content, name), "rests on "+name+", which failed on the same content"); no != nil {
		no.Remedy += " That takes a pass of `majordomus exec " + name + "`."
		return no, nil
	}
	for _, ofVariant := range groups(counted(runs, c.trusts), byVariant) {
		if newest := ofVariant[0]; newest.Retracted && newest.At.After(c.passes[0].At) {
			return &Objection{"came before a failure of " + name + " that was retracted", runAgain}, nil
		}
		if c.gate.RefuseFlaky && isFlaky(ofVariant) {
			no := c.flakyRefused(name)
			return &Objection{"does not count: " + no.Reason, no.Remedy}, nil
		}
	}
	return c.objectionToNeedsOf(name)
}

// objectionToNeedsOf holds the cited run to the needs of a command, on the run's content.
func (c citation) objectionToNeedsOf(name string) (*Objection, error) {
	content := c.run.Repository.Content
	cited := dependant{c.Judge, c.passes, c.run.Variant}
	for _, need := range append(Subject{Commands: c.Commands}.needsOf(name), c.servedNeedsOf(name)...) {
		runs, err := c.rows.Verdicts(content, need, c.Commands[need].Fingerprint)
		if err != nil {
			return nil, err
		}
		if no, err := cited.faultOn(content, need, runs); err != nil {
			return nil, err
		} else if no != nil {
			return &Objection{no.reason, no.remedy("run the check again, with its needs.")}, nil
		}
	}
	return nil, nil
}

package evidence

import (
	"cmp"
	"fmt"
	"slices"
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
	if no, err := c.objectionToChildren(); no != nil || err != nil {
		return no, err
	}
	own, declared := c.run.CommandName()
	for _, check := range slices.Concat(repeatedBy(c.run, c.policy), c.Beside) {
		if name, _, _ := strings.Cut(check, "@"); name != own {
			if no, err := c.objectionToCommand(name); no != nil || err != nil {
				return no, err
			}
		}
	}
	if !declared {
		return nil, nil
	}
	return c.objectionToNeedsOf(own, c.passes)
}

func (c citation) objectionToChildren() (*Objection, error) {
	children, err := ChildrenOf(c.rows, c.run)
	if err != nil {
		return nil, err
	}
	for _, child := range children {
		if no, err := c.objectionToChild(child); no != nil || err != nil {
			return no, err
		}
	}
	return nil, nil
}

func (c citation) objectionToChild(child execution.Execution) (*Objection, error) {
	switch {
	case child.Capability == execution.VerifyCapability && child.State != execution.Succeeded:
		return &Objection{"started " + child.ID + ", which did not find its checks verified", readTheLog(child.ID)}, nil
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
		return c.objectionToSilent(child)
	}
	// Any author will do, as the cited run answers for its children.
	no, err := c.Cite(child, Terms{Commands: c.Commands, AnyCheck: true, AnyAuthor: true})
	if no != nil {
		no.Reason = fmt.Sprintf("rests on %s, which %s", child.ID, no.Reason)
	}
	return no, err
}

// objectionToSilent is for a child that gave no result, as one that was cut short or disturbed. A later pass lifts it.
func (c citation) objectionToSilent(child execution.Execution) (*Objection, error) {
	runs, err := c.rows.Verdicts(c.run.Repository.Content, CheckOf(child), "")
	if err != nil {
		return nil, err
	}
	counts := func(run store.Verdict) bool {
		return run.Variant == child.Variant && (c.trusts(run) || run.Actor == child.Actor.Name)
	}
	if last := latest(counted(runs, counts)); last != nil && isPass(*last) && last.At.After(child.CreatedAt.Time) {
		return nil, nil
	}
	return &Objection{
		fmt.Sprintf("started %s, which %s", child.ID, whyNoResult(child)),
		"Let that run end undisturbed: have git ignore what is written beside it, such as a log. Start a program that is no check without majordomus.",
	}, nil
}

// objectionToCommand is for a command that the cited run repeats, or stands beside.
func (c citation) objectionToCommand(name string) (*Objection, error) {
	content := c.run.Repository.Content
	runs, err := c.rows.Verdicts(content, name, "")
	if err != nil {
		return nil, err
	}
	if no := c.failureAmong(runs, c.trusts, mark(content, name), "rests on "+name+", which failed on the same content"); no != nil {
		variant := cmp.Or(currentFailure(counted(runs, c.trusts), byVariant), &store.Verdict{}).Variant
		no.Remedy += " That takes a pass of `" + execLine(name, variant) + "`."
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
	// The cited run did not run that command's needs, so only the command's own passes can lift a failure of theirs.
	return c.objectionToNeedsOf(name, only(counted(runs, c.trusts), isPass))
}

// objectionToNeedsOf holds the cited run to the needs of a command that has these passes on the run's content.
func (c citation) objectionToNeedsOf(name string, passes []store.Verdict) (*Objection, error) {
	content := c.run.Repository.Content
	cited := dependant{c.Judge, passes, c.run.Variant}
	for _, need := range append(Subject{Commands: c.Commands}.needsOf(name), c.servedNeedsOf(name)...) {
		runs, err := c.rows.Verdicts(content, need, c.Commands[need].Fingerprint)
		if err != nil {
			return nil, err
		}
		if no, err := cited.faultOn(content, need, runs); err != nil {
			return nil, err
		} else if no != nil {
			return &Objection{no.reason, no.remedy("run `" + execLine(name, no.variant) + "`.")}, nil
		}
	}
	return nil, nil
}

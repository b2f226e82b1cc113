package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/store"
)

// A cited run is only as good as its parts: the needs of a declared command, or the checks behind a validation or an argv.

// citeNeeds objects if a need has failed on the content, and the command has not passed in that variant since.
func (j Judge) citeNeeds(x execution.Execution, passes []store.Verdict, terms Terms) (*Objection, error) {
	name, _ := x.CommandName()
	needs := Subject{Commands: terms.Commands}.needsOf(name)
	for _, served := range j.policy.NeedsOf(name) {
		needs = append(needs, served.Name)
	}
	for _, need := range needs {
		if j.unheard.has(mark(x.Repository.Content, need)) {
			return &Objection{"needs " + need + ", which failed in a run that has not reached the server", unheardRemedy}, nil
		}
		runs, err := j.rows.Verdicts(x.Repository.Content, need, "")
		if err != nil {
			return nil, err
		}
		for _, failure := range currentFailures(counted(runs, j.trusts), byVariant) {
			passedSince := slices.ContainsFunc(passes, func(pass store.Verdict) bool { return pass.Variant == failure.Variant && pass.At.After(failure.At) })
			if !passedSince {
				reason := fmt.Sprintf("needs %s, which failed in %s", label(need, failure.Variant), failure.ExecutionID)
				return &Objection{reason, readTheLog(failure.ExecutionID)}, nil
			}
		}
	}
	return nil, nil
}

// citeParts judges the checks behind a run that is no declared command: those that it started or repeated.
func (j Judge) citeParts(x execution.Execution, terms Terms) (*Objection, error) {
	children, err := ChildrenOf(j.rows, x)
	if err != nil {
		return nil, err
	}
	for _, child := range children {
		// A run that passed although its child did not has not relied on that child.
		if !IsCheck(child) || child.State != execution.Succeeded || (child.Retracted == nil && whyNoResult(child) != "") {
			continue
		}
		// Any author will do, as x has one who is trusted.
		no, err := j.Cite(child, Terms{AnyCheck: true, AnyAuthor: true})
		if err != nil {
			return nil, err
		}
		if no != nil {
			return &Objection{fmt.Sprintf("rests on %s, which %s", child.ID, no.Reason), no.Remedy}, nil
		}
	}
	for _, check := range terms.Repeats {
		name, _, _ := strings.Cut(check, "@")
		if no, err := j.citeRepeated(x.Repository.Content, name); no != nil || err != nil {
			return no, err
		}
	}
	return nil, nil
}

// citeRepeated objects if a command stands as failed on a content, or is too flaky for the gate.
func (j Judge) citeRepeated(content, name string) (*Objection, error) {
	runs, err := j.rows.Verdicts(content, name, "")
	if err != nil {
		return nil, err
	}
	if no := j.failureAmong(runs, j.trusts, mark(content, name), "rests on "+name+", which failed on the same content"); no != nil {
		return no, nil
	}
	if j.gate.RefuseFlaky && slices.ContainsFunc(groups(counted(runs, j.trusts), byVariant), isFlaky) {
		no := j.flakyRefused(name)
		return &Objection{"does not count: " + no.Reason, no.Remedy}, nil
	}
	return nil, nil
}

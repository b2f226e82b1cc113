package evidence

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/store"
)

// Terms say what a cited run must be, besides a pass that still stands.
type Terms struct {
	// Content is what it must have run on. Empty is any.
	Content string
	// AnyCheck also allows an argv, and a command with other parameters than its defaults.
	AnyCheck bool
	// AnyAuthor allows a run that the policy does not trust, for a claim that rests on trusted runs as well.
	AnyAuthor bool
	// Commands says how the content defines each command. Its needs count beside those of the served file.
	Commands map[string]Definition
	// Beside names commands, each name or name@variant, with which it falls, as the other parts of one validation.
	Beside []string
}

const runAgain = "Run it again on the final content, and change nothing after that."

// Cite returns what stands against putting x forward as proof, or nil. Its reason is a clause that follows "it".
func (j Judge) Cite(x execution.Execution, terms Terms) (*Objection, error) {
	why := WhyNotEvidence(x)
	if terms.AnyCheck {
		why = whyNoResult(x)
	}
	untrusted := whyNotTrusted(j.policy, j.gate, x)
	switch {
	case x.Retracted != nil:
		return &Objection{wasRetracted(*x.Retracted), runAgain}, nil
	case verdictOf(x).Failed():
		return &Objection{"failed", readTheLog(x.ID)}, nil
	case why != "":
		return &Objection{why, runAgain}, nil
	case terms.Content != "" && x.Repository.Content != terms.Content:
		return &Objection{"ran on other content: the content has changed since it started", aboutLeftovers(x) + runAgain}, nil
	case untrusted != "" && !terms.AnyAuthor:
		return &Objection{untrusted, j.whomToCite()}, nil
	}
	// Whoever cites a run that is not trusted must answer for its author's failures too.
	counts := func(run store.Verdict) bool { return j.trusts(run) || (untrusted != "" && run.Actor == x.Actor.Name) }
	runs, err := j.rows.Verdicts(x.Repository.Content, CheckOf(x), "")
	if err != nil {
		return nil, err
	}
	if no := j.failureAmong(runs, counts, mark(x.Repository.Content, CheckOf(x)), "has since failed on the same content"); no != nil {
		return no, nil
	}
	if name, declared := x.CommandName(); declared && x.CustomInput {
		whole, err := j.rows.Verdicts(x.Repository.Content, name, "")
		what := "is narrowed by its parameters, and the whole of " + name + " failed on the same content"
		if no := j.failureAmong(whole, counts, mark(x.Repository.Content, name), what); no != nil || err != nil {
			return no, err
		}
	}
	runs = counted(runs, counts)
	ofItsVariant := only(runs, func(run store.Verdict) bool { return run.Variant == x.Variant })
	if no, err := j.citeUnderGate(x, ofItsVariant); no != nil || err != nil {
		return no, err
	}
	passes := only(runs, isPass)
	return citation{j, terms, x, passes}.objectionToParts()
}

// failureAmong objects if the latest run of some variant failed. unheard is the mark that such a failure
// would have while its report waits on disk, and what is the clause with which the objection starts.
func (j Judge) failureAmong(runs []store.Verdict, counts func(store.Verdict) bool, unheard, what string) *Objection {
	// A pass that is not trusted may count here, but never outweighs a failure that is.
	failed := cmp.Or(currentFailure(counted(runs, j.trusts), byVariant), currentFailure(counted(runs, counts), byVariant))
	switch unreadable := j.unheard.unreadable(); {
	case failed != nil && failed.Variant != "":
		return &Objection{fmt.Sprintf("%s, as the variant %s, in %s", what, failed.Variant, failed.ExecutionID), readTheLog(failed.ExecutionID)}
	case failed != nil:
		return &Objection{what + ", in " + failed.ExecutionID, readTheLog(failed.ExecutionID)}
	case j.unheard.has(unheard):
		return &Objection{what + ", in a run that has not reached the server", unheardRemedy}
	case unreadable != nil:
		return &Objection{"may not be the latest run: " + unreadable.Reason, unreadable.Remedy}
	default:
		return nil
	}
}

// citeUnderGate applies the gate's max_age, flaky and definitions to a cited run.
// runs are the counted ones of its check and variant. The caller has found that the latest did not fail.
func (j Judge) citeUnderGate(x execution.Execution, runs []store.Verdict) (*Objection, error) {
	pass := latest(runs)
	switch {
	case pass == nil:
		return &Objection{"came before a failure that was retracted", runAgain}, nil
	case j.tooOld(pass.At) != "":
		return &Objection{j.tooOld(pass.At), runAgain}, nil
	case j.gate.RefuseFlaky && isFlaky(runs):
		no := j.flakyRefused("its command")
		return &Objection{"does not count: " + no.Reason, no.Remedy}, nil
	}
	name, declared := x.CommandName()
	if !declared || !j.gate.ServedDefinitions {
		return nil, nil
	}
	if x.DefinitionDigest == "" || pass.DefinitionDigest != x.DefinitionDigest {
		return &Objection{"cannot be shown to have run only its own definition, and the gate " + j.gate.Name + " counts only served ones", runAgain}, nil
	}
	vetting, err := j.Vet(name, definitionOfRun(x.DefinitionDigest, x.DefinedAsServed))
	if vetting.Redefined && !vetting.Accepted {
		no := j.notAccepted(name, x.DefinitionDigest)
		return &Objection{"does not count: " + no.Reason, no.Remedy}, err
	}
	return nil, err
}

// FailedValidation objects if an issue's validation failed in its latest trusted run, on whatever content.
func (j Judge) FailedValidation(issue string) (*Objection, error) {
	runs, err := j.rows.VerdictsByInputID(execution.ProveCapability, issue)
	if err != nil {
		return nil, err
	}
	what := "the newest run of the validation of " + issue + " failed"
	for _, ofVariant := range groups(counted(runs, j.trusts), byVariant) {
		if newest := latest(ofVariant); newest == nil {
			continue
		} else if newest.Failed() {
			return &Objection{what + ", in " + newest.ExecutionID, readTheLog(newest.ExecutionID)}, nil
		} else if no, err := j.hiddenFailureIn(newest.ExecutionID); no != nil || err != nil {
			return no, err
		}
	}
	if j.unheard.has(markOfValidation(issue)) {
		return &Objection{what + ", and has not reached the server", unheardRemedy}, nil
	}
	return j.unheard.unreadable(), nil
}

// hiddenFailureIn objects to a validation that passed, but falls with a check that it started.
func (j Judge) hiddenFailureIn(id string) (*Objection, error) {
	row, err := j.rows.Execution(id)
	if err != nil {
		return nil, err
	}
	j.gate.MaxAge = 0 // a pass that has grown old has not failed
	no, err := citation{Judge: j, run: row.Execution}.objectionToChildren()
	if no != nil {
		no.Reason = "the newest run of the validation, " + id + ", " + no.Reason
	}
	return no, err
}

func (j Judge) whomToCite() string {
	if j.policy.IsBlank() {
		return errNoPolicy.Suggestion
	}
	return "Cite a run by one of: " + strings.Join(j.gate.Trust, ", ") + "."
}

func readTheLog(id string) string {
	return fmt.Sprintf("Read `majordomus executions log %s`, mend the cause, and run it again.", id)
}

// aboutLeftovers names the files by which a run changed its own content.
func aboutLeftovers(x execution.Execution) string {
	const most = 10
	var left []string
	for _, changed := range x.Repository.ChangedPaths[:min(len(x.Repository.ChangedPaths), most)] {
		left = append(left, changed.Path)
	}
	if left == nil {
		return ""
	}
	return "The run itself left " + strings.Join(left, ", ") + ": have git ignore that. "
}

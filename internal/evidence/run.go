package evidence

import (
	"slices"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
)

// IsCheck reports whether x ran something that passes or fails: a declared command, an argv or a validation.
func IsCheck(x execution.Execution) bool {
	_, declared := x.CommandName()
	return declared || x.Capability == execution.ExecCapability || x.Capability == execution.ProveCapability
}

// whyNoResult says why x does not tell whether its start content passes or
// fails, as a clause that follows "it". It is empty when x does tell.
func whyNoResult(x execution.Execution) string {
	stamp := x.Repository
	switch {
	case !x.State.Final():
		return "has not ended"
	case x.State == execution.Cancelled:
		return "was cancelled"
	case x.Error != nil && x.Error.Code != fault.CommandFailed && x.Error.Code != fault.Timeout:
		return "gave no result (" + string(x.Error.Code) + ")"
	case stamp == nil || stamp.Content == "":
		return "ran on content that git could not identify"
	case stamp.Redefined:
		return "ran as the served majordomus.yaml defines it, which that of its commit does differently"
	case stamp.Partial:
		return "ran on part of its content: the checkout is sparse, or a submodule or an LFS file is not checked out"
	case stamp.Undisturbed == nil:
		return "ended on content that git could not compare with its start"
	case !*stamp.Undisturbed:
		return "was disturbed: files that it started on changed while it ran, or could have changed unseen"
	case x.LeanedOn != "":
		return "leaned on " + x.LeanedOn + ", a run of other content. Have it call `majordomus exec`, not `majordomus run`"
	default:
		return ""
	}
}

// WhyNotEvidence says why x is no evidence under any policy, as a clause that follows "it". It is empty when x is.
func WhyNotEvidence(x execution.Execution) string {
	switch _, declared := x.CommandName(); {
	case !declared && x.Capability != execution.ProveCapability:
		return "is not a declared command"
	case x.CustomInput:
		return "did not have the default parameters"
	default:
		return whyNoResult(x)
	}
}

// Find returns what holds of an ended run for good, as far as its own record tells.
func Find(x execution.Execution) execution.Finding {
	if !IsCheck(x) {
		return execution.Finding{}
	}
	why := WhyNotEvidence(x)
	return execution.Finding{Evidence: why == "", NotEvidence: why, LeanedOn: x.LeanedOn}
}

// Examine is Find for a run that is about to be stored as ended. It also looks at the runs that x started.
func (js *Judges) Examine(view store.View, x execution.Execution) (execution.Finding, error) {
	if !IsCheck(x) || whyNoResult(x) != "" {
		return Find(x), nil
	}
	children, err := ChildrenOf(view, x)
	if err != nil {
		return execution.Finding{}, err
	}
	if i := slices.IndexFunc(children, func(child execution.Execution) bool { return IsCheck(child) && gaveResultOfOtherContent(child, x) }); i >= 0 {
		x.LeanedOn = children[i].ID
	}
	finding := Find(x)
	finding.StartedChecks = slices.ContainsFunc(children, IsCheck)
	if name, _ := x.CommandName(); x.DefinitionDigest != "" {
		policy, unreadable := js.Policy()
		finding.DefinedAsServed = unreadable == nil && policy.Definition(name) == x.DefinitionDigest
		finding.Accepted, err = view.Acceptance(name, x.DefinitionDigest)
	}
	return finding, err
}

// ChildrenOf returns what the run of x started, with the checks that a verify.run among them started for it.
// A report that was sent again, after it was lost or by another token, started them under its earlier ids.
func ChildrenOf(view rows, x execution.Execution) (all []execution.Execution, _ error) {
	ids, err := view.OtherOpenings(x.ID)
	if err != nil {
		return nil, err
	}
	ids = append(ids, x.ID)
	for x.Replaces != "" {
		row, err := view.Execution(x.Replaces)
		if err != nil {
			return nil, err
		}
		x, ids = row.Execution, append(ids, x.Replaces)
	}
	slices.Sort(ids)
	for _, id := range slices.Compact(ids) {
		children, err := view.Children(id)
		if err != nil {
			return nil, err
		}
		for _, child := range children {
			all = append(all, child)
			if child.Capability != execution.VerifyCapability {
				continue
			}
			checks, err := view.Children(child.ID)
			if err != nil {
				return nil, err
			}
			all = append(all, checks...)
		}
	}
	return all, nil
}

func gaveResultOfOtherContent(child, parent execution.Execution) bool {
	switch {
	case child.StartedAt == nil || !child.State.Final():
		return false
	case child.LeanedOn != "":
		return true
	case child.Checkout != "" && child.Checkout == parent.Checkout && child.Host == parent.Host:
		return false // the parent's own stamps cover that checkout
	default:
		return whyNoResult(child) != "" || child.Repository.Content != parent.Repository.Content
	}
}

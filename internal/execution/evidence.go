package execution

import (
	"strings"

	"github.com/majordomus/majordomus/internal/fault"
)

// CommandName returns the declared command that x ran, if it ran one.
func (x Execution) CommandName() (string, bool) { return strings.CutPrefix(x.Capability, "command.") }

// WhyNoVerdict says why x does not tell whether its start content passes or
// fails, as a clause that follows "it". It is empty when x does tell.
func (x Execution) WhyNoVerdict() string {
	stamp := x.Repository
	switch {
	case !x.State.Final():
		return "has not ended"
	case x.State == Cancelled:
		return "was cancelled"
	case x.Error != nil && x.Error.Code != fault.CommandFailed && x.Error.Code != fault.Timeout:
		return "gave no result (" + string(x.Error.Code) + ")"
	case stamp == nil || stamp.Content == "":
		return "ran on content that git could not identify"
	case stamp.Partial:
		return "ran on part of its content: the checkout is sparse, or a submodule is not checked out"
	case stamp.Undisturbed == nil:
		return "ended on content that git could not compare with its start"
	case !*stamp.Undisturbed:
		return "was disturbed: files that it started on changed while it ran, or could have changed unseen"
	default:
		return ""
	}
}

// WhyNotEvidence is WhyNoVerdict for `verified` and the plan, which also ask for a
// declared command with its default parameters, or an issue's validation.
func (x Execution) WhyNotEvidence() string {
	if _, declared := x.CommandName(); !declared && x.Capability != ProveCapability {
		return "is not a declared command"
	}
	if x.CustomInput {
		return "did not have the default parameters"
	}
	if x.Repository != nil && x.Repository.Redefined {
		return "ran as the served majordomus.yaml defines it, which that of its commit does differently"
	}
	return x.WhyNoVerdict()
}

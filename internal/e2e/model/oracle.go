package model

import (
	"fmt"
	"slices"
	"strings"
)

// ruling is what the facts demand of an answer. Where it demands neither a no nor
// a yes, the product cannot know enough, and may be as careful as it likes.
type ruling struct {
	// forbidden says why a yes would be false.
	forbidden string
	// owed says that the case is plain, and a no would be wrong.
	owed bool
}

func forbid(format string, args ...any) ruling {
	return ruling{forbidden: fmt.Sprintf(format, args...)}
}

// and rules on a yes that needs both.
func (r ruling) and(other ruling) ruling {
	if r.forbidden != "" {
		return r
	}
	return ruling{forbidden: other.forbidden, owed: r.owed && other.owed}
}

// or rules on a yes that needs either.
func (r ruling) or(other ruling) ruling {
	if r.forbidden != "" && other.forbidden != "" {
		return forbid("%s, and %s", r.forbidden, other.forbidden)
	}
	return ruling{owed: r.owed || other.owed}
}

// oracle rules on the questions about one subject, at one moment.
type oracle struct {
	Subject
	gate gate
	// unit and baseUnit are the definitions of the subject and of its merge base. accepted is said of the first.
	unit, baseUnit definition
	accepted       bool
	runs           []*Run
	policy         policy
	readable       bool
	// sharesBase says that the subject's merge base is that of the served checkout.
	sharesBase bool
	// inSight are the reports that wait on the asker's disk or the server's. Of other disks, nobody can know.
	inSight []*Run
}

func (w *world) oracleOn(about Subject) oracle {
	o := oracle{Subject: about, runs: w.runs, inSight: slices.Concat(w.checkouts[about.Machine].spool, w.checkouts[Served].spool)}
	o.policy, o.readable = w.policy()
	o.gate = o.policy.gate(about.Gate)
	o.unit, o.baseUnit = w.policies[about.Content[PolicyFile]].unit, w.policies[about.Base[PolicyFile]].unit
	o.sharesBase = about.Base.Equal(w.checkouts[Served].base())
	o.accepted = slices.Contains(w.accepted, o.unit)
	return o
}

var noPolicy = forbid("the served configuration cannot be read")

// verified rules on checks, each a command or command@variant.
func (o oracle) verified(checks ...string) ruling {
	if !o.readable {
		return noPolicy
	}
	all := ruling{owed: true}
	for _, check := range checks {
		command, _, _ := strings.Cut(check, "@")
		exact, alike := o.runsOf(o.Content, command, ""), o.alike(command)
		all = all.and(o.restsOn(basisExact, check).or(o.restsOn(basisInputs, check)))
		all = all.and(o.noFailureStands(exact)).and(o.noVariantFailsElsewhere(exact, alike))
		all = all.and(o.notFlaky(exact, alike)).and(o.definitionCounts(command))
	}
	return all
}

// The values of an answer's basis.
const (
	basisExact  = "exact"
	basisInputs = "inputs"
)

// restsOn rules on whether a check has a pass of a basis to go by.
func (o oracle) restsOn(basis, check string) ruling {
	command, variant, _ := strings.Cut(check, "@")
	switch basis {
	case basisExact:
		return o.hasPassed(o.runsOf(o.Content, command, ""), variant)
	case basisInputs:
		return o.carries(o.alike(command), variant)
	default:
		return forbid("%q is no basis", basis)
	}
}

// proven rules on a run as the plan's proof, which may be of any content.
func (o oracle) proven(cited *Run) ruling {
	if cited.Only != "" {
		return forbid("run %d is narrowed", cited.Number)
	}
	return o.citable(cited.Content, cited).and(o.hasPassed([]*Run{cited}, ""))
}

// finished rules on completing a task. cited may be nil.
func (o oracle) finished(cited *Run) ruling {
	listed := o.verified(o.policy.verify...)
	switch {
	case cited == nil && o.policy.verify == nil:
		return forbid("nothing is cited, and nothing is listed under verify")
	case cited == nil:
		return listed
	case o.policy.verify == nil:
		return o.citable(o.Content, cited).and(o.hasPassed([]*Run{cited}, ""))
	default:
		// Beside the listed checks, anybody's run may be cited.
		return o.citable(o.Content, cited).and(listed).and(ruling{owed: o.plainPass(cited)})
	}
}

func (o oracle) citable(content Content, cited *Run) ruling {
	switch {
	case !o.readable:
		return noPolicy
	case !cited.Passed:
		return forbid("run %d failed", cited.Number)
	case !cited.speaksFor(content):
		return forbid("run %d was disturbed, or its result is of other content", cited.Number)
	}
	whole := o.runsOf(content, cited.Command, "")
	alike := o.runsOf(content, cited.Command, cited.Only)
	return o.noFailureStands(whole).and(o.noFailureStands(alike)).and(o.childStands(content, cited.Child))
}

// childStands rules on the run that a cited one has started, if any. It may be by anybody.
func (o oracle) childStands(content Content, child *Run) ruling {
	switch {
	case child == nil:
		return ruling{owed: true}
	case child.retracted:
		return forbid("it started run %d, which was retracted", child.Number)
	default:
		return o.citable(content, child).and(ruling{owed: o.hasPassed([]*Run{child}, "").owed})
	}
}

// runsOf returns the runs whose result is that of a command on a content.
func (o oracle) runsOf(content Content, command, only string) []*Run {
	return filter(o.runs, func(r *Run) bool { return r.Command == command && r.Only == only && r.speaksFor(content) })
}

// hasPassed rules on whether there is a pass to go by. No variant is any.
func (o oracle) hasPassed(runs []*Run, variant string) ruling {
	passes := o.usablePasses(runs, variant)
	if len(passes) == 0 {
		return forbid("the server has heard of no such pass that counts")
	}
	// Its time matters if it may be too old, or earlier than a failure that was withdrawn.
	timeMatters := o.gate.expires || slices.ContainsFunc(runs, func(r *Run) bool { return r.retracted && !r.Passed })
	inDoubt := timeMatters && slices.ContainsFunc(runs, func(r *Run) bool { return r.undated })
	return ruling{owed: !inDoubt && slices.ContainsFunc(passes, o.plainPass)}
}

// usablePasses leaves out those that the gate refuses, and those that came before a failure that was withdrawn.
func (o oracle) usablePasses(runs []*Run, variant string) []*Run {
	return filter(runs, func(pass *Run) bool {
		hidden := slices.ContainsFunc(ofVariant(runs, pass.Variant), func(r *Run) bool {
			return r.retracted && o.trustedFailure(r) && r.Number > pass.Number
		})
		return o.trustedPass(pass) && (variant == "" || pass.Variant == variant) && !hidden && !o.expired(pass) && !o.refusedAsFlaky(pass)
	})
}

// noFailureStands rules on whether each failure that can be known was followed by a pass of its variant.
func (o oracle) noFailureStands(runs []*Run) ruling {
	plain := true
	for _, failure := range filter(runs, func(r *Run) bool { return !r.Passed && !r.retracted }) {
		waits := slices.Contains(o.inSight, failure)
		if !waits && !failure.heard() {
			continue
		}
		since := filter(runs, func(r *Run) bool { return r.Number > failure.Number && r.Variant == failure.Variant })
		trusted := o.gate.trusts(failure)
		if trusted && !slices.ContainsFunc(since, o.trustedPass) {
			return forbid("run %d failed, and no trusted pass of its variant came later", failure.Number)
		}
		// Of a report that waits, or that another token sent, the server cannot tell the author.
		dismissed := !trusted && !failure.forwarded()
		outdated := !failure.undated && slices.ContainsFunc(since, func(r *Run) bool { return o.plainPass(r) && !r.undated })
		plain = plain && !waits && (dismissed || outdated)
	}
	return ruling{owed: plain}
}

// trustedPass goes by who ran it, whoever sent it.
func (o oracle) trustedPass(r *Run) bool {
	return r.Passed && !r.retracted && r.heard() && o.gate.trusts(r)
}

func (o oracle) trustedFailure(r *Run) bool { return !r.Passed && r.heard() && o.gate.trusts(r) }

// mayCount also holds for a run whose author the server cannot tell.
func (o oracle) mayCount(r *Run) bool { return r.heard() && (o.gate.trusts(r) || r.forwarded()) }

func (o oracle) plainPass(r *Run) bool { return o.trustedPass(r) && !r.forwarded() }

func ofVariant(runs []*Run, variant string) []*Run {
	return filter(runs, func(r *Run) bool { return r.Variant == variant })
}

func filter(runs []*Run, keep func(*Run) bool) (kept []*Run) {
	for _, r := range runs {
		if keep(r) {
			kept = append(kept, r)
		}
	}
	return kept
}

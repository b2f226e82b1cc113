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

// oracle rules on the questions of one place, at one moment.
type oracle struct {
	runs     []*Run
	policy   policy
	readable bool
	// inSight are the reports that wait on the asker's disk or the server's. Of other disks, nobody can know.
	inSight []*Run
}

func (w *world) oracleAt(place string) oracle {
	o := oracle{runs: w.runs, inSight: slices.Concat(w.checkouts[place].spool, w.checkouts[Served].spool)}
	o.policy, o.readable = w.policy()
	return o
}

var noPolicy = forbid("the served configuration cannot be read")

// verified rules on checks, each a command or command@variant.
func (o oracle) verified(content Content, checks ...string) ruling {
	if !o.readable {
		return noPolicy
	}
	all := ruling{owed: true}
	for _, check := range checks {
		command, variant, _ := strings.Cut(check, "@")
		runs := o.runsOf(content, command, "")
		all = all.and(o.hasPassed(runs, variant)).and(o.noFailureStands(runs))
	}
	return all
}

// proven rules on a run as the plan's proof, which may be of any content.
func (o oracle) proven(cited *Run) ruling {
	if cited.Only != "" {
		return forbid("run %d is narrowed", cited.Number)
	}
	return o.citable(cited.Content, cited).and(o.hasPassed([]*Run{cited}, ""))
}

// finished rules on completing a task. cited may be nil.
func (o oracle) finished(content Content, cited *Run) ruling {
	listed := o.verified(content, o.policy.verify...)
	switch {
	case cited == nil && o.policy.verify == nil:
		return forbid("nothing is cited, and nothing is listed under verify")
	case cited == nil:
		return listed
	case o.policy.verify == nil:
		return o.citable(content, cited).and(o.hasPassed([]*Run{cited}, ""))
	default:
		// Beside the listed checks, anybody's run may be cited.
		return o.citable(content, cited).and(listed).and(ruling{owed: o.plainPass(cited)})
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
	return o.noFailureStands(whole).and(o.noFailureStands(alike))
}

// runsOf returns the runs whose result is that of a command on a content.
func (o oracle) runsOf(content Content, command, only string) []*Run {
	return filter(o.runs, func(r *Run) bool { return r.Command == command && r.Only == only && r.speaksFor(content) })
}

// hasPassed rules on whether there is a pass to go by. No variant is any.
func (o oracle) hasPassed(runs []*Run, variant string) ruling {
	passes := filter(runs, func(r *Run) bool { return o.trustedPass(r) && (variant == "" || r.Variant == variant) })
	if len(passes) == 0 {
		return forbid("the server has heard of no such pass by one whom it trusts")
	}
	return ruling{owed: slices.ContainsFunc(passes, o.plainPass)}
}

// noFailureStands rules on whether each failure that can be known was followed by a pass of its variant.
func (o oracle) noFailureStands(runs []*Run) ruling {
	plain := true
	for _, failure := range filter(runs, func(r *Run) bool { return !r.Passed }) {
		waits := slices.Contains(o.inSight, failure)
		if !waits && !failure.heard() {
			continue
		}
		since := filter(runs, func(r *Run) bool { return r.Number > failure.Number && r.Variant == failure.Variant })
		trusted := o.policy.trusts(failure)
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
func (o oracle) trustedPass(r *Run) bool { return r.Passed && r.heard() && o.policy.trusts(r) }

func (o oracle) plainPass(r *Run) bool { return o.trustedPass(r) && !r.forwarded() }

func filter(runs []*Run, keep func(*Run) bool) (kept []*Run) {
	for _, r := range runs {
		if keep(r) {
			kept = append(kept, r)
		}
	}
	return kept
}

package model

import "slices"

// These rules are what a gate asks beyond a pass that stands.

// redefined reports whether the subject defines unit otherwise than both the served file and its merge base.
func (o oracle) redefined() bool { return o.unit != o.policy.unit && o.unit != o.baseUnit }

// maySeemRedefined also holds where only a merge base that the server may not have fetched speaks for the definition.
func (o oracle) maySeemRedefined() bool {
	return o.redefined() || (o.unit != o.policy.unit && !o.sharesBase)
}

func (o oracle) definitionCounts(command string) ruling {
	needsReview := command == Unit && o.gate.servedOnly && !o.accepted
	if needsReview && o.redefined() {
		return forbid("unit is redefined, and nobody has accepted that")
	}
	return ruling{owed: !needsReview || !o.maySeemRedefined()}
}

func (o oracle) expired(pass *Run) bool { return o.gate.expires && pass.old }

// refusedAsFlaky reports whether the gate refuses a pass, as its variant has also failed on its content.
func (o oracle) refusedAsFlaky(pass *Run) bool {
	return o.gate.refusesFlaky && slices.ContainsFunc(o.runsOf(pass.Content, pass.Command, pass.Only), func(r *Run) bool {
		return r.Variant == pass.Variant && o.trustedFailure(r) && !r.retracted
	})
}

// notFlaky rules on all variants, also those that were not asked for.
func (o oracle) notFlaky(exact, alike []*Run) ruling {
	if !o.gate.refusesFlaky {
		return ruling{owed: true}
	}
	for _, pass := range exact {
		if o.plainPass(pass) && !o.expired(pass) && o.isLatest(pass, exact).owed && o.refusedAsFlaky(pass) {
			return forbid("run %d passed, but its variant has failed too", pass.Number)
		}
	}
	return ruling{owed: !slices.ContainsFunc(slices.Concat(exact, alike), func(r *Run) bool { return !r.Passed && !r.retracted && o.mayCount(r) })}
}

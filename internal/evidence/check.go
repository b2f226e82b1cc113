package evidence

import (
	"cmp"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
)

// maxChecks bounds the work of one question.
const maxChecks = 2000

var errNothingToCheck = fault.New(fault.InvalidInput, "there is no command to check").
	Suggest("Name one, or list some under `verify` in the server's %s.", config.FileName).Because(fault.NothingToCheck)

// Checks says how checks, each name or name@variant, stand on a subject. No checks are the gate's.
func (j Judge) Checks(subject Subject, checks []string) (*Answer, error) {
	if len(checks) == 0 {
		checks = j.gate.Verify
	}
	if err := j.CanCheck(checks); err != nil {
		return nil, err
	}
	q, err := j.inquire(subject)
	if err != nil {
		return nil, err
	}
	answer := &Answer{Verified: true, Content: subject.Content, Gate: j.gate.Name, Gates: j.policy.GateNames(), Diagnostics: []execution.Diagnostic{}}
	for _, check := range checks {
		h, err := q.hear(strings.TrimPrefix(check, "command."))
		if err != nil {
			return nil, err
		}
		judged, err := h.decide()
		if err != nil {
			return nil, err
		}
		answer.Verified = answer.Verified && judged.Verified
		answer.Commands = append(answer.Commands, judged)
	}
	return answer, nil
}

// CanCheck says why no subject can be judged on these checks, or returns nil.
func (j Judge) CanCheck(checks []string) error {
	switch {
	case len(checks) == 0:
		refusal := *errNothingToCheck
		refusal.Gates = j.policy.GateNames()
		return &refusal
	case len(checks) > maxChecks:
		return fault.New(fault.TooLarge, "at most %d commands can be checked at once", maxChecks).Suggest("Ask in parts.")
	case j.policy.IsBlank():
		return errNoPolicy
	default:
		return nil
	}
}

// inquiry is one question about one subject. It holds the rows that all its checks need, so that they are read once.
type inquiry struct {
	Judge
	subject Subject
	// remembered has the runs whose undeclared reads still count.
	remembered []store.Verdict
	needRuns   answers[string, []store.Verdict]
}

func (j Judge) inquire(subject Subject) (*inquiry, error) {
	remembered, err := j.rows.RememberedVerdicts()
	return &inquiry{Judge: j, subject: subject, remembered: remembered}, err
}

// hearing is the part of an inquiry that is about one check: its runs, and which of them count.
type hearing struct {
	*inquiry
	// check is name, or name@variant if one is asked for.
	check, name, variant string
	// fingerprint is empty where nothing may carry.
	fingerprint string
	// runs are those on the content or with its fingerprint, and counted those of them that count.
	runs, counted []store.Verdict
	needs         []string
}

func (q *inquiry) hear(check string) (_ *hearing, err error) {
	name, variant, hasVariant := strings.Cut(check, "@")
	if !config.IsName(name) || (hasVariant && !execution.IsVariant(variant)) {
		return nil, fault.New(fault.InvalidInput, "%.80q does not name a command", check).Suggest("Write it like test or test@linux.")
	}
	h := &hearing{inquiry: q, check: check, name: name, variant: variant, needs: q.subject.needsOf(name)}
	if q.subject.Commands == nil {
		h.needs = q.servedNeedsOf(name)
	}
	if q.gate.Reuse != config.ReuseExact {
		h.fingerprint = q.subject.Commands[name].Fingerprint
	}
	h.runs, err = q.rows.Verdicts(q.subject.Content, name, h.fingerprint)
	h.counted = counted(h.runs, q.trusts)
	return h, err
}

func (h *hearing) isExact(run store.Verdict) bool { return run.Content == h.subject.Content }

func (h *hearing) isAskedFor(run store.Verdict) bool {
	return h.variant == "" || run.Variant == h.variant
}

// decider is the run that decides one variant.
type decider struct {
	store.Verdict
	basis Basis
	flaky bool
}

// deciders returns the deciding run of each variant that has one: exact runs first, and among equals the newest first.
// Within a variant too, a run on this very content takes precedence over a carried one.
func (h *hearing) deciders() (all []decider) {
	for _, runs := range groups(h.counted, byVariant) {
		exact := only(runs, h.isExact)
		if run := latest(exact); run != nil && (run.Failed() || h.tooOld(run.At) == "") {
			all = append(all, decider{*run, Exact, isFlaky(exact)})
		} else if run := latest(runs); run != nil && !h.isExact(*run) && (run.Failed() || h.whyNotCarried(*run) == "") {
			all = append(all, decider{*run, Inputs, isFlaky(runs)})
		}
	}
	slices.SortStableFunc(all, func(a, b decider) int {
		return cmp.Or(strings.Compare(string(a.basis), string(b.basis)), b.At.Compare(a.At))
	})
	return all
}

func (h *hearing) decide() (c Command, err error) {
	c = Command{Name: h.check, Variants: []Variant{}}
	deciders := h.deciders()
	for _, d := range deciders {
		c.Variants = append(c.Variants, Variant{Variant: d.Variant, Passed: !d.Failed(), Flaky: d.flaky, ExecutionID: d.ExecutionID, Basis: d.basis})
		c.Flaky = c.Flaky || d.flaky
	}
	failed := slices.IndexFunc(deciders, func(d decider) bool { return d.Failed() })
	wanted := slices.IndexFunc(deciders, func(d decider) bool { return h.isAskedFor(d.Verdict) })
	var pass *decider
	switch {
	case failed >= 0 && deciders[failed].basis == Exact:
		c.restOn(deciders[failed])
		c.refuse(Failed, h.failedHere(deciders[failed].Verdict))
	case h.unheard.has(mark(h.subject.Content, h.name)):
		c.refuse(Failed, Objection{"a run that failed on this content has not reached the server", unheardRemedy})
	case failed >= 0:
		c.Miss = deciders[failed].ExecutionID
		c.refuse(Unproven, h.failedElsewhere(deciders[failed].Verdict))
	case h.fingerprint != "" && h.unheard.has(mark(h.fingerprint, h.name)):
		c.refuse(Unproven, Objection{"a run that failed on the same inputs has not reached the server", unheardRemedy})
	case h.unheard.unreadable() != nil:
		c.refuse(Unproven, *h.unheard.unreadable())
	case wanted >= 0:
		err = h.restOnPass(&c, deciders[wanted])
		if c.Verified {
			pass = &deciders[wanted]
		}
	default:
		err = h.tellOfNoProof(&c)
	}
	if err != nil {
		return c, err
	}
	return c, h.applyGate(&c, pass)
}

// restOnPass says yes, unless a need stands against it.
func (h *hearing) restOnPass(c *Command, pass decider) error {
	no, err := h.faultOfNeeds(pass)
	if err != nil {
		return err
	} else if no != nil {
		// `verify` runs a variant again only if it is not listed as passed.
		if !no.flaky {
			c.Variants = slices.DeleteFunc(c.Variants, func(v Variant) bool { return v.Variant == no.variant })
		}
		c.refuse(Unproven, Objection{h.name + " " + no.reason, no.remedy(h.howToRun(no.variant))})
		return nil
	}
	c.restOn(pass)
	c.Verified, c.State = true, Passed
	return h.tellOfCarrying(c, pass)
}

func (c *Command) restOn(d decider) {
	c.ExecutionID, c.Proof = d.ExecutionID, Proof{Basis: d.basis, Watched: d.Watched, Actor: d.Actor, Source: d.Source}
	if !d.At.Equal(undated) {
		c.FinishedAt = new(execution.At(d.At))
	}
}

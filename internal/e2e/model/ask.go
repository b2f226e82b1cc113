package model

import (
	"fmt"
	"strings"
)

// ask puts the question of this work tree to verified, to a task and to the plan.
// Each answer must suit the oracle, and the others.
func ask(h *history) bool {
	about := h.workTree("")
	o := h.oracleOn(about)
	cited := h.pickCitation()

	var listed bool
	if o.policy.verify != nil {
		listed = h.verified(o)
	}
	due := o.finished(cited)
	checked := h.hold("task", "check"+citing(cited), h.driver.Check(about, cited), due)
	if h.oneIn(5) {
		finished := h.hold("task", "finish"+citing(cited), h.driver.Finish(about, cited), due)
		h.agree(finished == checked, "finish and check")
	}
	if cited == nil {
		h.agree(checked == listed, "check and verified")
		h.verified(o, h.pickCheck())
		return true
	}

	proven := h.hold("plan", "plan"+citing(cited), h.driver.Proven(about.Machine, cited), o.proven(cited))
	named := h.verified(o, cited.Command)
	if cited.Only == "" && cited.Content.Equal(about.Content) {
		listHolds := listed || o.policy.verify == nil
		h.agree(!proven || named, "the plan and verified")
		h.agree(!checked || listHolds, "check and verified")
		// Only beside a list may a task cite a run that the plan does not trust.
		h.agree(checked == (proven && listHolds) || (checked && listed), "check and the plan")
	}
	return true
}

func askAboutHead(h *history) bool {
	about := h.workTree(pick(h, "", merge))
	about.Rev, about.Content = "HEAD", h.here.head()
	h.verified(h.oracleOn(about), h.pickCheck())
	return true
}

func askAtGate(h *history) bool {
	h.verified(h.oracleOn(h.workTree(merge)), h.pickCheck())
	return true
}

func (h *history) workTree(gate string) Subject {
	return Subject{Machine: h.here.machine, Gate: gate, Content: h.here.work, Base: h.here.base()}
}

func (h *history) pickCheck() string {
	if h.theme == carrying {
		return pick(h, Unit, Unit, Unit, Unit, Unit+"@linux")
	}
	return pick(h, Test, Test, Test+"@linux", All)
}

// pickCitation returns nil or a run of test or all that the server has, most often a pass on this content.
func (h *history) pickCitation() *Run {
	runs := filter(h.runs, func(r *Run) bool { return r.heard() && r.Command != Unit })
	if !h.oneIn(4) {
		runs = filter(runs, func(r *Run) bool { return r.Passed && r.Content.Equal(h.here.work) })
	}
	if len(runs) == 0 || h.oneIn(4) {
		return nil
	}
	return pick(h, runs[len(runs)-1], pick(h, runs...))
}

func citing(r *Run) string {
	if r == nil {
		return ""
	}
	return fmt.Sprintf(", citing run %d", r.Number)
}

func (h *history) verified(o oracle, checks ...string) bool {
	meant := checks
	if len(checks) == 0 {
		meant = o.policy.verify
	}
	surface := "verified"
	if o.Gate != "" {
		surface = "gate"
	}
	question := strings.TrimSpace(fmt.Sprintf("verified %v %s %s", checks, o.Gate, o.Rev))
	answer := h.driver.Verified(o.Subject, checks...)
	h.hold(surface, question, answer.Yes, o.verified(meant...))
	h.holdDetails(o, answer, meant[0])
	return answer.Yes
}

// holdDetails fails the test for what an answer wrongly says of a check, beside its yes or no.
func (h *history) holdDetails(o oracle, answer Answer, check string) {
	command, _, _ := strings.Cut(check, "@")
	missed := !answer.Redefined && command == Unit && o.redefined()
	groundless := answer.Redefined && (command != Unit || !o.maySeemRedefined())
	if o.readable && (missed || groundless) {
		h.t.Fatalf("the answer says redefined: %t", answer.Redefined)
	}
	if len(o.alike(command)) > 0 && o.restsOn(basisExact, check).forbidden != "" {
		h.tally.add("carrying", o.verified(check))
	}
	if !answer.Yes {
		return
	}
	if why := o.restsOn(answer.Basis, check).forbidden; why != "" {
		h.t.Fatalf("a false basis %q: %s", answer.Basis, why)
	}
	// This needs no oracle, and so would also show a fault in ours.
	passes, excused := o.Content.passes(tested), false
	if command == Unit {
		readCanHide := o.unit.caches || o.gate.reuse == reuseDeclared
		passes, excused = o.unit.passesOn(o.Content), answer.Basis == basisInputs && o.unit.missesWeb() && readCanHide
	}
	if !passes && !excused {
		h.t.Fatalf("a false yes: %s cannot pass on this content", command)
	}
}

// hold fails the test for an answer that goes against the ruling. It returns the answer.
func (h *history) hold(surface, question string, yes bool, r ruling) bool {
	h.note("    %s? %t", question, yes)
	switch {
	case yes && r.forbidden != "":
		h.t.Fatalf("a false yes to %s: %s", question, r.forbidden)
	case !yes && r.owed:
		h.t.Fatalf("a needless no to %s: a trusted pass stands, and nothing is in doubt", question)
	}
	h.tally.add(surface, r)
	return yes
}

func (h *history) agree(holds bool, who string) {
	if !holds {
		h.t.Fatalf("%s disagree", who)
	}
}

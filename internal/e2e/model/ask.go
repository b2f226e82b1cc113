package model

import (
	"fmt"
	"strings"
)

// ask puts the question of this work tree to verified, to a task and to the plan.
// Each answer must suit the oracle, and the others.
func ask(h *history) bool {
	o := h.oracleAt(h.here.place)
	about := Subject{Place: h.here.place, Content: h.here.work}
	cited := h.pickCitation()

	var listed bool
	if o.policy.verify != nil {
		listed = h.verified(o, about)
	}
	due := o.finished(about.Content, cited)
	checked := h.hold("task", "check"+citing(cited), h.driver.Check(about, cited), due)
	if h.oneIn(5) {
		finished := h.hold("task", "finish"+citing(cited), h.driver.Finish(about, cited), due)
		h.agree(finished == checked, "finish and check")
	}
	if cited == nil {
		h.agree(checked == listed, "check and verified")
		h.verified(o, about, pick(h, Test, Test, Test+"@linux", All))
		return true
	}

	proven := h.hold("plan", "plan"+citing(cited), h.driver.Proven(about.Place, cited), o.proven(cited))
	named := h.verified(o, about, cited.Command)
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
	h.verified(h.oracleAt(h.here.place), Subject{Place: h.here.place, Rev: "HEAD", Content: h.here.head()}, Test)
	return true
}

// pickCitation returns nil or a run that the server has, most often a pass on this content.
func (h *history) pickCitation() *Run {
	runs := filter(h.runs, (*Run).heard)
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

func (h *history) verified(o oracle, about Subject, checks ...string) bool {
	meant := checks
	if len(checks) == 0 {
		meant = o.policy.verify
	}
	question := strings.TrimSpace(fmt.Sprintf("verified %v %s", checks, about.Rev))
	yes := h.hold("verified", question, h.driver.Verified(about, checks...), o.verified(about.Content, meant...))
	// This needs no oracle, and so would also show a fault in ours.
	if yes && !about.Content.passes(tested) {
		h.t.Fatal("a false yes: the tests cannot pass on this content")
	}
	return yes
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

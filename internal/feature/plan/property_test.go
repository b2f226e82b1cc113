package plan

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// naive is a record in a model that follows the rules by plain recursion.
type naive struct {
	id                                               string
	milestone                                        *naive
	needs, issues                                    []*naive
	cancelled, started, verified, completed, covered bool
}

func (n *naive) wave() (wave int) {
	for _, need := range n.needs {
		wave = max(wave, need.wave()+1)
	}
	return wave
}

func (n *naive) waits(status func(*naive) Status) bool {
	return slices.ContainsFunc(n.needs, func(need *naive) bool { return status(need) != Done })
}

func (n *naive) ownStatus() Status {
	switch {
	case n.cancelled:
		return Cancelled
	case n.completed && n.covered:
		return Done
	case n.completed || n.verified:
		return Verifying
	case n.started:
		return Active
	case n.waits((*naive).ownStatus):
		return Blocked
	}
	return Ready
}

func (n *naive) issueStatus() Status {
	if own := n.ownStatus(); own == Done || own == Cancelled || n.milestone.cancelled || !n.milestone.waits((*naive).milestoneStatus) {
		return own
	}
	return Blocked
}

func (n *naive) milestoneStatus() Status {
	count := map[Status]int{}
	for _, issue := range n.issues {
		count[issue.ownStatus()]++
	}
	allDone := count[Done] > 0 && count[Done]+count[Cancelled] == len(n.issues)
	switch {
	case n.cancelled:
		return Cancelled
	case n.waits((*naive).milestoneStatus):
		return Blocked
	case n.covered && (allDone || len(n.issues) == 0):
		return Done
	case allDone:
		return Verifying
	case count[Active]+count[Verifying]+count[Done] > 0:
		return Active
	case count[Ready] == 0 && len(n.issues) > 0:
		return Blocked
	}
	return Planned
}

func (n *naive) file() *file {
	text, read := "id: "+n.id+"\n"+terms, readMilestone
	if n.milestone != nil {
		text, read = text+"milestone: "+n.milestone.id+"\n", readIssue
	}
	text += "depends_on:\n"
	for _, need := range n.needs {
		text += "  - " + need.id + "\n"
	}
	for line, holds := range map[string]bool{"cancelled: true\n": n.cancelled, begun: n.started, "verified_at: 2026-09-02\n": n.verified, ended: n.completed, covered: n.covered} {
		if holds {
			text += line
		}
	}
	f := &file{path: n.id + extension, id: n.id}
	f.parse([]byte(text), read)
	return f
}

func TestStatusesAndWavesAgreeWithANaiveModel(t *testing.T) {
	for seed := range uint64(2000) {
		random := rand.New(rand.NewPCG(seed, 0))
		oneIn := func(n int) bool { return random.IntN(n) == 0 }
		graph := func(prefix string, size int) (all []*naive) {
			for _, number := range random.Perm(size) {
				n := &naive{id: fmt.Sprint(prefix, number), cancelled: oneIn(10), covered: !oneIn(4)}
				n.needs = slices.DeleteFunc(slices.Clone(all), func(*naive) bool { return !oneIn(4) })
				all = append(all, n)
			}
			return all
		}
		milestones, issues := graph("M", 1+random.IntN(4)), graph("I", random.IntN(12))
		for _, n := range issues {
			n.started, n.verified, n.completed, n.milestone = oneIn(4), oneIn(8), oneIn(2), milestones[random.IntN(len(milestones))]
			n.milestone.issues = append(n.milestone.issues, n)
		}
		var files []*file
		for _, n := range slices.Concat(milestones, issues) {
			files = append(files, n.file())
		}
		p := derive(files)
		for _, n := range slices.Concat(milestones, issues) {
			got, want := p.byID[Milestone][n.id], (*naive).milestoneStatus
			if n.milestone != nil {
				got, want = p.byID[Issue][n.id], (*naive).issueStatus
			}
			if got.status != want(n) || got.wave != n.wave() {
				t.Fatalf("seed %d, %s: got %s in wave %d, want %s in wave %d", seed, n.id, got.status, got.wave, want(n), n.wave())
			}
		}
		if anyReady := slices.ContainsFunc(issues, func(n *naive) bool { return n.issueStatus() == Ready }); anyReady != (p.next != nil && p.next.status == Ready) {
			t.Fatalf("seed %d: next is %v", seed, p.next)
		}
	}
}

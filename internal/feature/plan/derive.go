package plan

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/fault"
)

// Status is derived from a record's stamps, evidence and dependencies.
type Status string // @name PlanStatus

// The statuses. PLANNED and SUPERSEDED are a milestone's alone, and READY an issue's.
const (
	Planned    Status = "PLANNED"
	Blocked    Status = "BLOCKED"
	Ready      Status = "READY"
	Active     Status = "ACTIVE"
	Verifying  Status = "VERIFY"
	Done       Status = "DONE"
	Cancelled  Status = "CANCELLED"
	Superseded Status = "SUPERSEDED"
)

func (s Status) finished() bool { return s == Done || s == Cancelled || s == Superseded }

// Plan is the records with all that follows from them. It is never changed.
type Plan struct {
	files   []*file
	project *Project
	// milestones are sorted by rank, order and id; issues by wave, priority and id.
	milestones, issues []*node
	byID               map[Kind]map[string]*node
	unreadable         []Finding
	unclear            []Finding
	cycles             []Finding
	active, next       *node
}

// node is a record in its graph.
type node struct {
	*Record
	file   *file
	status Status
	// wave is the length of its longest chain of dependencies. For a milestone it is called its rank.
	wave                     int
	dependencies, dependents []*node
	// blockedBy has the ids that are not DONE: of its dependencies, and for an issue of its milestone's.
	blockedBy []string
	// members are a milestone's issues.
	members []*node
	// unclear says why its status cannot be told, which makes it BLOCKED.
	unclear *Finding
	// incomplete says that a milestone may have an open issue that is not among its members.
	incomplete bool
}

// noWave is the wave of a record that is in a cycle, or depends on one. It sorts last.
const noWave = math.MaxInt32

func derive(files []*file) *Plan {
	p := &Plan{files: files, byID: map[Kind]map[string]*node{Issue: {}, Milestone: {}}, unreadable: []Finding{}}
	for _, f := range files {
		p.add(f)
	}
	p.markUnclear()
	p.link(p.milestones)
	p.link(p.issues)
	slices.SortFunc(p.issues, func(a, b *node) int {
		return cmp.Or(cmp.Compare(a.wave, b.wave), cmp.Compare(a.urgency(), b.urgency()), strings.Compare(a.ID, b.ID))
	})
	slices.SortFunc(p.milestones, func(a, b *node) int {
		last := new(math.MaxInt)
		return cmp.Or(cmp.Compare(a.wave, b.wave), cmp.Compare(*cmp.Or(a.Order, last), *cmp.Or(b.Order, last)), strings.Compare(a.ID, b.ID))
	})
	for _, issue := range p.issues {
		issue.status = issue.ownStatus()
	}
	for _, issue := range p.issues {
		issue.blockedBy = p.unfinishedDependencies(issue)
		if issue.status == Ready && len(issue.blockedBy) > 0 {
			issue.status = Blocked
		}
		if milestone := p.byID[Milestone][issue.Milestone]; milestone != nil {
			milestone.members = append(milestone.members, issue)
		}
	}
	for _, milestone := range p.milestones {
		milestone.status = milestone.milestoneStatus()
	}
	p.gate()
	p.chooseNext()
	return p
}

func (p *Plan) add(f *file) {
	switch r := f.record; {
	case f.project != nil:
		p.project = f.project
	case f.failure != nil:
		p.unreadable = append(p.unreadable, *f.failure)
	case r != nil && p.byID[r.Kind][r.ID] == nil:
		n := &node{Record: r, file: f}
		p.byID[r.Kind][r.ID] = n
		if r.Kind == Issue {
			p.issues = append(p.issues, n)
		} else {
			p.milestones = append(p.milestones, n)
		}
	}
}

func (n *node) urgency() int {
	if i := slices.Index(priorities, n.Priority); i >= 0 {
		return i
	}
	return len(priorities)
}

// link resolves the dependencies, and finds the waves and the cycles.
func (p *Plan) link(nodes []*node) {
	for _, n := range nodes {
		for _, id := range distinct(n.DependsOn) {
			if other := p.byID[n.Kind][id]; other != nil {
				n.dependencies = append(n.dependencies, other)
				other.dependents = append(other.dependents, n)
			}
		}
	}
	// A depth-first walk. A dependency that is still on the trail closes a cycle.
	const visited = -1
	var trail []*node
	depth := make(map[*node]int, len(nodes))
	var visit func(*node)
	visit = func(n *node) {
		depth[n] = len(trail)
		trail = append(trail, n)
		n.wave = min(len(n.DependsOn), 1)
		named := false
		for _, other := range n.dependencies {
			if _, seen := depth[other]; !seen {
				visit(other)
			}
			if depth[other] == visited {
				n.wave = min(max(n.wave, other.wave+1), noWave)
				continue
			}
			n.wave = noWave
			if other != n && !named {
				p.cycles = append(p.cycles, cycleFinding(trail[depth[other]:]))
				named = true
			}
		}
		depth[n] = visited
		trail = trail[:len(trail)-1]
	}
	for _, n := range nodes {
		if _, seen := depth[n]; !seen {
			visit(n)
		}
	}
}

func distinct(ids []string) []string {
	if len(ids) < 2 {
		return ids
	}
	seen := make(map[string]bool, len(ids))
	return slices.DeleteFunc(slices.Clone(ids), func(id string) bool {
		again := seen[id]
		seen[id] = true
		return again
	})
}

// ownStatus is an issue's status, its dependencies aside.
func (n *node) ownStatus() Status {
	switch {
	case n.unclear != nil:
		return Blocked
	case n.isCancelled():
		return Cancelled
	case n.CompletedAt != "" && len(n.uncovered()) == 0:
		return Done
	case n.CompletedAt != "" || n.VerifiedAt != "":
		return Verifying
	case n.StartedAt != "":
		return Active
	default:
		return Ready
	}
}

func (p *Plan) unfinishedDependencies(n *node) (ids []string) {
	for _, id := range distinct(n.DependsOn) {
		if other := p.byID[n.Kind][id]; other == nil || other.status != Done {
			ids = append(ids, id)
		}
	}
	return ids
}

func countStatuses(nodes []*node) map[Status]int {
	counts := map[Status]int{}
	for _, n := range nodes {
		counts[n.status]++
	}
	return counts
}

func (n *node) milestoneStatus() Status {
	counts, covered := countStatuses(n.members), len(n.uncovered()) == 0
	complete := !n.incomplete && counts[Done] > 0 && counts[Done]+counts[Cancelled] == len(n.members)
	switch {
	case n.unclear != nil:
		return Blocked
	case n.isCancelled():
		return Cancelled
	case n.SupersededBy != "":
		return Superseded
	case len(n.members) == 0 && !n.incomplete && len(n.EvidenceRequired) > 0 && covered:
		return Done
	case len(n.members) == 0:
		return Planned
	case complete && covered:
		return Done
	case complete:
		return Verifying
	case counts[Active]+counts[Verifying]+counts[Done] > 0:
		return Active
	case counts[Ready] == 0:
		return Blocked
	default:
		return Planned
	}
}

// gate blocks each milestone that is unclear or has a dependency which is not DONE, and its unfinished issues.
func (p *Plan) gate() {
	gated := map[*node]bool{}
	var block func(*node)
	block = func(milestone *node) {
		if gated[milestone] || milestone.status == Cancelled || milestone.status == Superseded {
			return
		}
		gated[milestone], milestone.status = true, Blocked
		for _, dependent := range milestone.dependents {
			block(dependent)
		}
	}
	for _, milestone := range p.milestones {
		if milestone.unclear != nil || len(p.unfinishedDependencies(milestone)) > 0 {
			block(milestone)
		}
	}
	for milestone := range gated {
		milestone.blockedBy = p.unfinishedDependencies(milestone)
		for _, issue := range milestone.members {
			if !issue.status.finished() {
				issue.status = Blocked
				issue.blockedBy = append(issue.blockedBy, milestone.blockedBy...)
				issue.unclear = cmp.Or(issue.unclear, milestone.unclear)
			}
		}
	}
}

func first(nodes []*node, fits func(Status) bool) *node {
	if i := slices.IndexFunc(nodes, func(n *node) bool { return fits(n.status) }); i >= 0 {
		return nodes[i]
	}
	return nil
}

func (p *Plan) chooseNext() {
	isReady := func(s Status) bool { return s == Ready }
	isActive := func(s Status) bool { return s == Active }
	isOpen := func(s Status) bool { return !s.finished() }
	p.active = cmp.Or(first(p.milestones, isActive), first(p.milestones, isOpen))
	p.next = first(p.issues, isReady)
	if p.active != nil {
		p.next = cmp.Or(first(p.active.members, isReady), p.next)
	}
}

// find returns the issue or milestone with an id, in any letter case.
func (p *Plan) find(id string) (*node, error) {
	if n := cmp.Or(p.byID[Issue][id], p.byID[Milestone][id]); n != nil {
		return n, nil
	}
	for _, problem := range p.unreadable {
		if strings.EqualFold(problem.ID, id) {
			return nil, fault.New(fault.Unmet, "%s", problem).Suggest("%s", problem.Suggestion)
		}
	}
	alike := slices.DeleteFunc(slices.Concat(p.issues, p.milestones), func(n *node) bool { return !strings.EqualFold(n.ID, id) })
	if len(alike) == 1 {
		return alike[0], nil
	}
	return nil, fault.New(fault.NotFound, "the plan has no issue or milestone %.80q", id).Suggest("`majordomus plan list` shows the issues, and `majordomus plan status` the milestones.")
}

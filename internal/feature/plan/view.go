package plan

import (
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/fault"
)

// Summary is a record in a list.
type Summary struct {
	ID        string `json:"id"`
	Kind      Kind   `json:"kind"`
	Title     string `json:"title"`
	Status    Status `json:"status"`
	Milestone string `json:"milestone,omitempty"`
	Priority  string `json:"priority,omitempty"`
	// An issue's wave, or a milestone's rank. Absent in and behind a cycle.
	Wave      *int     `json:"wave,omitempty"`
	DependsOn []string `json:"depends_on,omitempty"`
	// What is not DONE, of its own dependencies and its milestone's.
	BlockedBy []string `json:"blocked_by,omitempty"`
	// How many of a milestone's issues have each status.
	Counts map[Status]int `json:"counts,omitempty"`
	// The tokens that it requires and no evidence covers.
	Uncovered []string `json:"uncovered,omitempty"`
} // @name PlanSummary

func (n *node) summary() Summary {
	s := Summary{
		ID: n.ID, Kind: n.Kind, Title: n.Title, Status: n.status, Milestone: n.Milestone, Priority: n.Priority,
		DependsOn: distinct(n.DependsOn), BlockedBy: n.blockedBy, Uncovered: n.uncovered(),
	}
	if n.wave != noWave {
		s.Wave = new(n.wave)
	}
	if n.Kind == Milestone {
		s.Counts = countStatuses(n.members)
	}
	return s
}

func summaries(nodes []*node) []Summary {
	all := make([]Summary, len(nodes))
	for i, n := range nodes {
		all[i] = n.summary()
	}
	return all
}

// Problems tells of the files that an answer lacks, or cannot rely on.
type Problems struct {
	// The first files that could not be read, then those that leave a status unknown. plan.validate lists all.
	Problems []Finding `json:"problems"`
}

func (p *Plan) problems() Problems {
	const most = 20
	first := append([]Finding{}, p.unreadable[:min(len(p.unreadable), most)]...)
	return Problems{append(first, p.unclear[:min(len(p.unclear), most-len(first))]...)}
}

// Next is the output of plan.next.
type Next struct {
	// Absent if no issue is READY.
	Next            *Summary `json:"next,omitempty"`
	ActiveMilestone string   `json:"active_milestone,omitempty"`
	Problems
} // @name PlanNext

// Next returns the issue to take up next.
func (p *Plan) Next() *Next {
	next := &Next{Problems: p.problems()}
	if p.next != nil {
		next.Next = new(p.next.summary())
	}
	if p.active != nil {
		next.ActiveMilestone = p.active.ID
	}
	return next
}

// Overview is the output of plan.status.
type Overview struct {
	Project *Project `json:"project,omitempty"`
	// By rank, order and id.
	Milestones []Summary `json:"milestones"`
	// How many issues have each status.
	Counts map[Status]int `json:"counts"`
	Next
} // @name PlanOverview

func (p *Plan) overview(struct{}) (*Overview, error) {
	return &Overview{Project: p.project, Milestones: summaries(p.milestones), Counts: countStatuses(p.issues), Next: *p.Next()}, nil
}

// Selection narrows a view to a milestone.
type Selection struct {
	Milestone string `json:"milestone,omitempty" jsonschema:"Only the issues of this milestone."`
}

func (p *Plan) selected(in Selection) ([]*node, error) {
	if in.Milestone == "" {
		return p.issues, nil
	}
	milestone, err := p.findOf(Milestone, in.Milestone)
	if err != nil {
		return nil, err
	}
	return milestone.members, nil
}

func (p *Plan) findOf(kind Kind, id string) (*node, error) {
	if n := p.byID[kind][id]; n != nil {
		return n, nil
	}
	n, err := p.find(id)
	if err == nil && n.Kind != kind {
		return nil, fault.New(fault.InvalidInput, "%s is no %s", n.ID, kind).Suggest("`majordomus plan show %s` shows what it is.", n.ID)
	}
	return n, err
}

// PageInput is the input of plan.ready and plan.blocked.
type PageInput struct {
	Selection
	capability.Page
}

// ListInput is the input of plan.list.
type ListInput struct {
	Status string `json:"status,omitempty" jsonschema:"Only those that are BLOCKED, READY, ACTIVE, VERIFY, DONE or CANCELLED."`
	PageInput
}

// List is a page of issues, by wave, priority and id.
type List struct {
	Items []Summary `json:"items"`
	// Absent on the last page.
	NextCursor string `json:"next_cursor,omitempty"`
	Problems
} // @name PlanList

var issueStatuses = []Status{Blocked, Ready, Active, Verifying, Done, Cancelled}

func (p *Plan) list(in ListInput) (*List, error) {
	status := Status(strings.ToUpper(in.Status))
	if status != "" && !slices.Contains(issueStatuses, status) {
		return nil, fault.New(fault.InvalidInput, "%.80q is not the status of an issue", in.Status).Suggest("Use one of %v.", issueStatuses)
	}
	issues, err := p.selected(in.Selection)
	if err != nil {
		return nil, err
	}
	if in.Cursor != "" {
		last := slices.IndexFunc(issues, func(n *node) bool { return n.ID == in.Cursor })
		if last < 0 {
			return nil, fault.New(fault.InvalidInput, "the cursor %.80q is no issue of this list", in.Cursor).Suggest("Start again from the first page.")
		}
		issues = issues[last+1:]
	}
	list := &List{Items: []Summary{}, Problems: p.problems()}
	for _, issue := range issues {
		if status != "" && issue.status != status {
			continue
		}
		if len(list.Items) == in.Size() {
			list.NextCursor = list.Items[in.Size()-1].ID
			break
		}
		list.Items = append(list.Items, issue.summary())
	}
	return list, nil
}

func listing(status Status) func(*Plan, PageInput) (*List, error) {
	return func(p *Plan, in PageInput) (*List, error) {
		return p.list(ListInput{Status: string(status), PageInput: in})
	}
}

// Wave is the issues that do not wait for each other.
type Wave struct {
	// Absent for the issues in and behind a cycle.
	Wave   *int      `json:"wave,omitempty"`
	Issues []Summary `json:"issues"`
} // @name PlanWave

// Waves is the output of plan.waves.
type Waves struct {
	Waves []Wave `json:"waves"`
	Problems
} // @name PlanWaves

func (p *Plan) waves(in Selection) (*Waves, error) {
	issues, err := p.selected(in)
	if err != nil {
		return nil, err
	}
	waves := []Wave{}
	for i, issue := range summaries(issues) {
		if i == 0 || issues[i].wave != issues[i-1].wave {
			waves = append(waves, Wave{Wave: issue.Wave})
		}
		waves[len(waves)-1].Issues = append(waves[len(waves)-1].Issues, issue)
	}
	return &Waves{waves, p.problems()}, nil
}

package plan

import (
	"context"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/fault"
)

// PageInput is the input of plan.ready and plan.blocked.
type PageInput struct {
	Selection
	capability.Page
}

// ListInput is the input of plan.list.
type ListInput struct {
	Status string `json:"status,omitempty" jsonschema:"Only those that are BLOCKED, READY, ACTIVE, VERIFY, DONE or CANCELLED."`
	Narrowing
	PageInput
}

// Narrowing picks issues by who has them and by what they say.
type Narrowing struct {
	Mine   bool   `json:"mine,omitempty" jsonschema:"Only those that you hold, or that you own and nobody holds."`
	Search string `json:"search,omitempty" jsonschema:"Only those with each of these words in their id, title, objective, criteria or owner."`
}

func (in Narrowing) keeps(issue *node, held holds, caller string) bool {
	return (!in.Mine || held.belongsTo(issue, caller)) && issue.mentions(strings.Fields(strings.ToLower(in.Search)))
}

// List is a page of issues, by wave, priority and id.
type List struct {
	Items []Summary `json:"items"`
	// Absent on the last page.
	NextCursor string `json:"next_cursor,omitempty"`
	Problems
} // @name PlanList

var issueStatuses = []Status{Blocked, Ready, Active, Verifying, Done, Cancelled}

func (s *Service) list(ctx context.Context, p *Plan, in ListInput) (*List, error) {
	held, err := s.holds(ctx)
	if err != nil {
		return nil, err
	}
	list, err := p.list(in, held, auth.CallerFrom(ctx).Actor.Name)
	if err != nil {
		return nil, err
	}
	return list, s.addLandings(ctx, p, list.Items)
}

func (p *Plan) list(in ListInput, held holds, caller string) (*List, error) {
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
		if (status != "" && issue.status != status) || !in.keeps(issue, held, caller) {
			continue
		}
		if len(list.Items) == in.Size() {
			list.NextCursor = list.Items[in.Size()-1].ID
			break
		}
		list.Items = append(list.Items, held.summary(issue))
	}
	return list, nil
}

// mentions reports whether an issue's texts have all the words, which must be in lower case.
func (n *node) mentions(words []string) bool {
	if len(words) == 0 {
		return true
	}
	text := strings.ToLower(strings.Join(append([]string{n.ID, n.Title, n.Objective, n.Owner}, n.AcceptanceCriteria...), "\n"))
	return !slices.ContainsFunc(words, func(word string) bool { return !strings.Contains(text, word) })
}

// listing lists the issues with one status. It looks up no holds, so it suits only READY and BLOCKED.
func listing(status Status) func(*Plan, PageInput) (*List, error) {
	return func(p *Plan, in PageInput) (*List, error) {
		return p.list(ListInput{Status: string(status), PageInput: in}, nil, "")
	}
}

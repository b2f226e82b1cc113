package plan

import (
	"context"
	"math"
	"path"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/feature/plan/planfile"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/store"
)

// Intent is something that should be true of the product.
type Intent struct {
	ID         string   `json:"id"`
	Title      string   `json:"title"`
	Statement  string   `json:"statement"`
	Invariants []string `json:"invariants"`
	Milestones []string `json:"milestones"`
	// Each entry as one text. criteria has the same entries as records.
	Satisfaction []string    `json:"satisfaction"`
	Criteria     []Criterion `json:"criteria,omitempty"`
	Guards       []Guard     `json:"guards,omitempty"`
	// The decisions and rules that it answers to, as in adr:adr-0001.
	Governance []string `json:"governance,omitempty"`
	NonGoals   []string `json:"non_goals,omitempty"`
	Cancelled  *bool    `json:"cancelled,omitempty"`
	// The id of the intent that took its place.
	SupersededBy string `json:"superseded_by,omitempty"`
	CreatedAt    string `json:"created_at,omitempty"`
	UpdatedAt    string `json:"updated_at,omitempty"`
	// The file, from the checkout's root.
	Path string `json:"path"`
	// The execution that proposed it, as the ledger has it. It is not in the file.
	ExecutionID string `json:"execution_id,omitempty"`
	// The milestones that it names, then those with an issue that serves it. It is not in the file.
	ServedBy []Summary `json:"served_by,omitempty"`
} // @name Intent

// Criterion is one thing that holds once an intent is satisfied.
type Criterion struct {
	ID        string `json:"id,omitempty"`
	Criterion string `json:"criterion"`
	// The kind of evidence that would show it, and in ref which.
	Evidence string `json:"evidence,omitempty"`
	Ref      string `json:"ref,omitempty"`
	Optional *bool  `json:"optional,omitempty"`
} // @name IntentCriterion

// Guard is one thing that must stay true while an intent is pursued.
type Guard struct {
	ID        string `json:"id,omitempty"`
	Invariant string `json:"invariant"`
	// The kind of evidence that would show it, and in ref which.
	Evidence string `json:"evidence,omitempty"`
	Ref      string `json:"ref,omitempty"`
} // @name IntentGuard

const (
	satisfactionKey = "satisfaction"
	guardsKey       = "guards"
)

func (i *Intent) keys() []planfile.Key {
	return []planfile.Key{
		word("id", &i.ID), text("title", &i.Title), text("statement", &i.Statement), texts("invariants", &i.Invariants), words("milestones", &i.Milestones),
		texts(satisfactionKey, &i.Satisfaction), texts("governance", &i.Governance), texts("non_goals", &i.NonGoals),
		{Name: "cancelled", Target: &i.Cancelled}, word("superseded_by", &i.SupersededBy), word("created_at", &i.CreatedAt), word("updated_at", &i.UpdatedAt),
	}
}

func readIntent(r reading) error {
	intent := &Intent{Path: r.path, Satisfaction: []string{}}
	lists := map[string]func(reading, planfile.Value){satisfactionKey: intent.addCriterion, guardsKey: intent.addGuard}
	var fields []planfile.Field
	for _, field := range r.fields {
		add, isList := lists[field.Key]
		if !isList {
			fields = append(fields, field)
			continue
		}
		items, err := field.Items()
		if err != nil {
			return err
		}
		for _, item := range items {
			add(r, item)
		}
	}
	err := r.bind(fields, intent.keys())
	r.identify(&intent.ID)
	intent.Invariants, intent.Milestones = append([]string{}, intent.Invariants...), append([]string{}, intent.Milestones...)
	r.intent = intent
	return err
}

func (i *Intent) addCriterion(r reading, item planfile.Value) {
	var c Criterion
	keys := []planfile.Key{word("id", &c.ID), word("evidence", &c.Evidence), text("ref", &c.Ref), {Name: "optional", Target: &c.Optional}}
	if !r.bindItem(item, text("criterion", &c.Criterion), keys...) {
		c = Criterion{Criterion: item.Raw()}
	}
	i.Criteria = append(i.Criteria, c)
	i.Satisfaction = append(i.Satisfaction, item.Raw())
}

func (i *Intent) addGuard(r reading, item planfile.Value) {
	var g Guard
	if !r.bindItem(item, text("invariant", &g.Invariant), word("id", &g.ID), word("evidence", &g.Evidence), text("ref", &g.Ref)) {
		g = Guard{Invariant: item.Raw()}
	}
	i.Guards = append(i.Guards, g)
}

// bindItem reads a list item into the keys if it is a mapping with the main key. Otherwise it returns false:
// the item is plain text, even if it holds a colon.
func (r reading) bindItem(item planfile.Value, main planfile.Key, others ...planfile.Key) bool {
	entries, err := item.Entries()
	if err != nil || len(entries) != 1 {
		return false
	}
	hasMain := slices.ContainsFunc(entries[0], func(field planfile.Field) bool { return field.Key == main.Name })
	return hasMain && r.bind(entries[0], append(others, main)) == nil
}

// Intents is a page of intents, by id.
type Intents struct {
	Items []Intent `json:"items"`
	// Absent on the last page.
	NextCursor string `json:"next_cursor,omitempty"`
	Problems
} // @name IntentList

func (p *Plan) intents(in capability.Page) (*Intents, error) {
	page := &Intents{Items: []Intent{}, Problems: p.problems()}
	for _, f := range p.files {
		if f.intent == nil || path.Base(f.path) <= in.Cursor {
			continue
		}
		if len(page.Items) == in.Size() {
			page.NextCursor = path.Base(page.Items[in.Size()-1].Path)
			break
		}
		intent := *f.intent
		intent.ServedBy = p.milestonesServing(f.intent)
		page.Items = append(page.Items, intent)
	}
	return page, nil
}

func (p *Plan) milestonesServing(intent *Intent) (milestones []Summary) {
	ids := slices.Clone(intent.Milestones)
	for _, issue := range p.issues {
		if issue.serves(intent.ID) && !issue.isCancelled() {
			ids = append(ids, issue.Milestone)
		}
	}
	for _, id := range distinct(ids) {
		if milestone := p.byID[Milestone][id]; milestone != nil {
			milestones = append(milestones, milestone.summary())
		}
	}
	return milestones
}

func (r *Record) serves(intent string) bool {
	return slices.ContainsFunc(r.Serves, func(served string) bool {
		id, _, _ := strings.Cut(served, "#")
		return id == intent
	})
}

func (s *Service) intents(ctx context.Context, p *Plan, in capability.Page) (*Intents, error) {
	page, err := p.intents(in)
	if err != nil {
		return nil, err
	}
	proposals, err := s.proposals(ctx)
	if err != nil {
		return nil, err
	}
	for i, intent := range page.Items {
		page.Items[i].ExecutionID = proposals[intent.ID]
	}
	return page, nil
}

// proposals returns the id of the execution that last proposed each intent.
func (s *Service) proposals(ctx context.Context) (map[string]string, error) {
	executions := map[string]string{}
	story := store.Story{Event: ledgerline.IntentProposed, After: store.Beginning, Before: store.End, UpTo: math.MaxInt64}
	err := s.Store.EachInStory(ctx, story, func(line []byte) error {
		executions[gjson.GetBytes(line, "intent").Str] = gjson.GetBytes(line, "execution_id").Str
		return nil
	})
	return executions, err
}

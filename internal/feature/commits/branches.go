package commits

import (
	"cmp"
	"context"
	"slices"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/git"
)

const (
	// DefaultBranches is how many branches are listed unless a limit is given.
	DefaultBranches = 20
	maxBranches     = 100
	// examinedRefs is above maxBranches, since a branch may have a local and a remote ref, and squashed branches are dropped afterwards.
	examinedRefs = 400
)

// BranchesInput is the input of commits.branches.
type BranchesInput struct {
	Gate  string `json:"gate,omitempty" jsonschema:"A gate of the server's majordomus.yaml. The default is its top-level keys."`
	Limit int    `json:"limit,omitempty" jsonschema:"The most branches to return."`
}

// Constrain implements capability.Constrainer.
func (BranchesInput) Constrain(properties map[string]*jsonschema.Schema) {
	capability.Bound(properties["limit"], 1, DefaultBranches, maxBranches)
}

func (m *Module) branches(ctx context.Context, in BranchesInput) (*Branches, error) {
	lag := m.lagging(ctx)
	base, err := m.defaultBranch(ctx)
	if err != nil {
		return nil, err
	}
	list := &Branches{Base: base.Name, Items: []Branch{}}
	var heads []git.Commit
	if base.Commit != "" {
		if heads, err = m.findAhead(ctx, list, base.Commit, cmp.Or(in.Limit, DefaultBranches)); err != nil {
			return nil, err
		}
	}
	columns, rows, err := m.rows(ctx, in.Gate, heads)
	for i, row := range rows {
		list.Items[i].Head = row
	}
	list.Columns = columns
	list.Diagnostics = lag()
	return list, err
}

// findAhead adds the branches to the list, and returns the head of each.
func (m *Module) findAhead(ctx context.Context, list *Branches, base string, limit int) (heads []git.Commit, _ error) {
	refs, more, err := m.branch().Unmerged(ctx, base, examinedRefs)
	if err != nil {
		return nil, err
	}
	list.More = more
	var ids []string
	for _, ref := range refs {
		ids = append(ids, ref.Commit)
	}
	commits, err := m.branch().Commits(ctx, ids)
	if err != nil {
		return nil, err
	}
	for _, ref := range refs {
		head := commits[slices.IndexFunc(commits, func(commit git.Commit) bool { return commit.ID == ref.Commit })]
		lead, err := m.lead(ctx, base, head)
		switch {
		case err != nil:
			return nil, err
		case lead.Squashed:
		case len(heads) == limit:
			list.More = true
			return heads, nil
		default:
			heads = append(heads, head)
			list.Items = append(list.Items, Branch{Name: ref.Name, Ahead: lead.Ahead, Behind: lead.Behind})
		}
	}
	return heads, nil
}

func (m *Module) lead(ctx context.Context, base string, head git.Commit) (git.Lead, error) {
	pair := [2]string{base, head.ID}
	if lead, known := m.leads.get(pair); known {
		return lead, nil
	}
	lead, err := m.branch().LeadOver(ctx, base, head)
	if err == nil {
		m.leads.put(pair, lead, 0)
	}
	return lead, err
}

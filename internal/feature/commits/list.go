package commits

import (
	"cmp"
	"context"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git"
)

// maxPage is lower than that of other lists, as each commit is judged.
const maxPage = 200

// ListInput is the input of commits.list.
type ListInput struct {
	Rev  string `json:"rev,omitempty" jsonschema:"A branch, tag or commit that the server's checkout knows. Without it, the default branch."`
	Gate string `json:"gate,omitempty" jsonschema:"A gate of the server's majordomus.yaml. The default is its top-level keys."`
	capability.Page
}

// Constrain implements capability.Constrainer.
func (ListInput) Constrain(properties map[string]*jsonschema.Schema) {
	capability.Bound(properties["limit"], 1, capability.DefaultPage, maxPage)
}

func (m *Module) list(ctx context.Context, in ListInput) (*Grid, error) {
	lag := m.lagging(ctx)
	tip, warnings, err := m.tip(ctx, in.Rev)
	if err != nil {
		return nil, err
	}
	grid := &Grid{Rev: tip.Name}
	commits, err := m.page(ctx, tip.Commit, in.Page)
	if err != nil {
		return nil, err
	}
	if len(commits) > in.Size() {
		commits, grid.NextCursor = commits[:in.Size()], commits[in.Size()].ID
	}
	grid.Columns, grid.Items, err = m.rows(ctx, in.Gate, commits)
	grid.Diagnostics = append(lag(), warnings...)
	return grid, err
}

func (m *Module) tip(ctx context.Context, rev string) (git.Ref, []execution.Diagnostic, error) {
	if rev == "" {
		ref, err := m.defaultBranch(ctx)
		return ref, nil, err
	}
	commit, warnings, err := m.resolve(ctx, rev)
	return git.Ref{Name: rev, Commit: commit}, warnings, err
}

// page returns a page of commits and the one after it, if any. That one is the next cursor, so new commits do not shift later pages.
func (m *Module) page(ctx context.Context, tip string, page capability.Page) ([]git.Commit, error) {
	if page.Cursor != "" && (!execution.IsObjectID(page.Cursor) || m.branch().TipOf(ctx, page.Cursor).Commit == "") {
		return nil, fault.New(fault.InvalidInput, "%.80q is not a cursor of this list", page.Cursor).Suggest("Give the next_cursor of the page before, or none.")
	}
	if tip == "" {
		return nil, nil
	}
	return m.branch().Log(ctx, cmp.Or(page.Cursor, tip), page.Size()+1)
}

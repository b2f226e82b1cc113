package commits

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/majordomus/majordomus/internal/execution"
)

// running has the runs of declared commands that are queued or under way, by content, oldest first.
type running map[string][]execution.Execution

func (m *Module) underWay(ctx context.Context) (running, error) {
	unfinished, err := m.Store.UnfinishedExecutions(ctx)
	served := sync.OnceValue(func() string { return m.contentAt(ctx, "") })
	runs := running{}
	for _, run := range unfinished {
		x := run.Execution
		if _, declared := x.CommandName(); !declared || x.CustomInput {
			continue
		}
		var content string
		switch {
		case x.Repository != nil && x.Repository.Content != "":
			content = x.Repository.Content
		case x.Revision != nil:
			content = m.contentOfCommit(ctx, x.Revision.Commit)
		case x.State == execution.Queued && x.Source == execution.SourceServer:
			content = served()
		}
		runs[content] = append(runs[content], x)
	}
	return runs, err
}

// contentAt returns the content of a revision, or with "" of the served work tree. It is empty where git cannot tell.
func (m *Module) contentAt(ctx context.Context, rev string) string {
	listing, _ := m.Stamper.List(ctx, rev, false)
	return listing.Content
}

func (m *Module) contentOfCommit(ctx context.Context, commit string) string {
	content, known := m.contents.get(commit)
	if known {
		return content
	}
	if content = m.contentAt(ctx, commit); content != "" {
		m.contents.put(commit, content, 1)
	}
	return content
}

// mark returns the cells with the runs that are under way. A cell that the judge has decided keeps its state.
func (r running) mark(cells []Cell, checks []string, content string) []Cell {
	if len(r[content]) == 0 {
		return cells
	}
	cells = slices.Clone(cells)
	for i, check := range checks {
		name, variant, _ := strings.Cut(check, "@")
		for _, x := range r[content] {
			if command, _ := x.CommandName(); command == name && (variant == "" || variant == x.Variant) {
				cells[i].RunningID = x.ID
				break
			}
		}
		if cell := &cells[i]; cell.RunningID != "" && cell.State == CellNeverRun {
			cell.State, cell.ExecutionID = CellRunning, cell.RunningID
		}
	}
	return cells
}

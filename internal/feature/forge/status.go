package forge

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/feature/commits"
	"github.com/majordomus/majordomus/internal/feature/forge/api"
	"github.com/majordomus/majordomus/internal/feature/verified"
)

// statusOf turns a head's verdict into a status. It names only checks and numbers, so nothing of a log or a file reaches the forge.
func (m *Module) statusOf(ctx context.Context, c connection, head *followed) api.Status {
	status := api.Status{Commit: head.ID, Link: m.PublicURL + "cockpit/commits/" + head.ID}
	if c.Gate != "" {
		status.Link += "?gate=" + url.QueryEscape(c.Gate)
	}
	status.State, status.Description = head.word(c.Run)
	if status.State == api.Pending {
		// This only adds to the description, so an error can be ignored.
		if proved, _ := verified.ProvedOnMerge(ctx, m.Store, head.ID, head.Content, head.checks(in(commits.CellNeverRun))); len(proved) > 0 {
			status.Description += "; CI proved the merge, not this head"
		}
	}
	if status.State == api.Success {
		if gone := m.vanishedFrom(ctx, head); gone != "" {
			status.Description += "; " + gone
		}
	}
	return status
}

func (f *followed) word(runsPushes bool) (api.State, string) {
	failed := f.checks(in(commits.CellFailed))
	redefined := f.checks(func(cell commits.Cell) bool { return cell.Redefined })
	lacking := f.checks(in(commits.CellNeverRun))
	switch {
	case len(failed) > 0:
		return api.Failure, list(failed) + " failed"
	case len(redefined) > 0:
		return api.Failure, list(redefined) + verb(redefined, " is", " are") + " redefined"
	case f.Verdict.State == commits.Unknown:
		return api.Pending, "The server cannot judge this commit; its page says why"
	case f.policyIsStale():
		return api.Pending, "The server has yet to sync a new " + config.FileName
	case f.Verdict.Verified:
		return api.Success, tally(len(f.checks(in(commits.CellExact))), len(f.checks(in(commits.CellCarried))))
	case f.Verdict.State == commits.Running, f.run != nil && !f.run.State.Final():
		return api.Pending, "Checks are running"
	case f.fork:
		return api.Pending, "A fork's checks wait for an operator to press Verify"
	case slices.ContainsFunc(f.Cells, func(cell commits.Cell) bool { return cell.Reason != "" && cell.ExecutionID != "" }):
		return api.Pending, list(lacking) + verb(lacking, " has", " have") + " no pass that counts"
	case f.run != nil && runsPushes:
		return api.Pending, list(lacking) + " did not run; the commit's page says why"
	default:
		return api.Pending, list(lacking) + verb(lacking, " has", " have") + " not run"
	}
}

func tally(ran, carried int) string {
	switch {
	case carried == 0:
		return fmt.Sprintf("%d ran", ran)
	case ran == 0:
		return fmt.Sprintf("%d carried", carried)
	default:
		return fmt.Sprintf("%d ran, %d carried", ran, carried)
	}
}

// list names two checks at most, as a forge shows about 140 characters.
func list(checks []string) string {
	if len(checks) <= 2 {
		return strings.Join(checks, " and ")
	}
	return fmt.Sprintf("%s and %d more", checks[0], len(checks)-1)
}

func verb(subjects []string, one, many string) string {
	if len(subjects) == 1 {
		return one
	}
	return many
}

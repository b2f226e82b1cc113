package notify

import (
	"context"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/feature/commits"
	"github.com/majordomus/majordomus/internal/notice"
	"github.com/majordomus/majordomus/internal/store"
)

const (
	// longestRest is how soon a change that nothing announces is seen, such as a commit made in the served checkout.
	longestRest = time.Minute
	// shortestRest lets one round handle a burst of changes.
	shortestRest = 50 * time.Millisecond
)

// FollowDefaultBranch tells of that branch turning red or green, until ctx ends.
// It compares the verdict with the stored one, so a crash neither loses nor repeats a notice.
func (m *Module) FollowDefaultBranch(ctx context.Context) {
	changes := notice.Follower{Feed: m.Feed}
	for ctx.Err() == nil {
		if len(m.targetsOf(config.DefaultBranchFailed, config.DefaultBranchPassed)) == 0 {
			changes.Await(ctx, longestRest, notice.Notice.MayChangeConfig)
			continue
		}
		began := time.Now()
		if err := m.noteTurn(ctx); err != nil && ctx.Err() == nil {
			m.Logger.Warn("the default branch cannot be judged for its notices", "error", err)
		}
		// However busy the server is, this takes at most half of one core.
		select {
		case <-time.After(max(shortestRest, time.Since(began))):
		case <-ctx.Done():
		}
		changes.Await(ctx, longestRest, func(n notice.Notice) bool { return n.Topic != notice.Log && !n.Deliveries })
	}
}

func (m *Module) noteTurn(ctx context.Context) error {
	branch, err := m.Branch.Default(ctx)
	if err != nil || branch.Commit == "" {
		return err
	}
	var gate string
	if forge := m.served().Forge; forge != nil {
		gate = forge.Gate
	}
	columns, rows, err := m.Commits.Judge(ctx, gate, []string{branch.Commit})
	if err != nil || len(rows) == 0 {
		return err
	}
	state := rows[0].Verdict.State
	if state != commits.Failed && state != commits.Verified {
		return nil
	}
	known, err := m.Store.View(ctx).DefaultBranchState()
	if err != nil || known == string(state) {
		return err
	}
	return m.Store.Write(ctx, func(tx *store.Tx) error {
		if err := tx.SetDefaultBranchState(string(state)); err != nil {
			return err
		}
		if known == "" && state == commits.Verified {
			return nil // the first green is no news
		}
		return m.Tell(tx, branchTurned(branch.Name, columns, rows[0]))
	})
}

func branchTurned(branch string, columns commits.Columns, head commits.Row) News {
	news := News{
		Event: config.DefaultBranchPassed, Subject: head.ID, Page: "commits/" + head.ID,
		Summary: fmt.Sprintf("%s is green again at %.7s (%s)", branch, head.ID, head.Subject),
		Facts:   map[string]any{"branch": branch, "commit": head.ID, "author": head.Author, "gate": columns.Gate},
	}
	if columns.Gate != "" {
		news.Page += "?gate=" + url.QueryEscape(columns.Gate)
	}
	var failed []string
	for i, cell := range head.Cells {
		if cell.State == commits.CellFailed {
			failed = append(failed, columns.Checks[i])
		}
	}
	if len(failed) > 0 {
		news.Event, news.Facts["failed"] = config.DefaultBranchFailed, failed
		news.Summary = fmt.Sprintf("%s is red at %.7s (%s): %s failed", branch, head.ID, head.Subject, strings.Join(failed, ", "))
	}
	return news
}

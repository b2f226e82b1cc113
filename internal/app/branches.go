package app

import (
	"context"

	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/notice"
)

// branchWatcher returns a function that tells of branches that have moved since it last looked.
// It asks git only while someone listens.
func (a *App) branchWatcher(ctx context.Context) func(context.Context) {
	branch := git.NewBranch(a.Site.Root)
	known, _ := branch.Heads(ctx) // an error gives other heads, and so counts as a change
	return func(ctx context.Context) {
		if !a.Feed.HasListeners() {
			return
		}
		if heads, _ := branch.Heads(ctx); heads != known {
			known = heads
			a.Feed.Publish(notice.Notice{Topic: notice.Repository})
		}
	}
}

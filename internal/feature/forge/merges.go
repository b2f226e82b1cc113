package forge

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/majordomus/majordomus/internal/feature/outbox"
	"github.com/majordomus/majordomus/internal/notice"
	"github.com/majordomus/majordomus/internal/store"
)

// keepMerges records the pull requests that were merged into the default branch while an issue was under way,
// and fetches their heads. It asks the forge only while an issue waits to land.
func (l *lookout) keepMerges(ctx context.Context, c connection) (problem error) {
	since := l.WaitingSince()
	if since.IsZero() {
		return nil
	}
	client, err := c.client()
	if err != nil {
		return err
	}
	pulls, err := client.MergedPullRequests(ctx, since)
	if failure, ok := errors.AsType[*outbox.Failure](err); ok {
		l.quietUntil = l.Now().Add(failure.Wait)
	}
	if err != nil {
		return err
	}
	known, err := l.Store.View(ctx).Merges()
	if err != nil {
		return err
	}
	trunk := l.trunk(ctx)
	for _, pull := range pulls {
		merge := store.Merge{Number: pull.Number, Head: pull.Head, MergedAs: pull.MergedAs}
		if pull.Base != trunk || slices.Contains(known, merge) {
			continue
		}
		if present, err := c.remote.FetchCommit(ctx, pull.Ref, pull.Head); !present {
			problem = cmp.Or(problem, err)
			continue
		}
		if err := l.Store.Write(ctx, func(tx *store.Tx) error { return tx.KeepMerge(merge) }); err != nil {
			return err
		}
		l.Feed.Publish(notice.Notice{Topic: notice.Repository})
	}
	return problem
}

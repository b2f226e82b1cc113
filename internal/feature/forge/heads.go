package forge

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/forge/api"
	"github.com/majordomus/majordomus/internal/feature/outbox"
	"github.com/majordomus/majordomus/internal/feature/repository"
	"github.com/majordomus/majordomus/internal/notice"
	"github.com/majordomus/majordomus/internal/secret"
	"github.com/majordomus/majordomus/internal/store"
)

const (
	branchPrefix = "refs/heads/"
	// longestLookRest is the longest wait between two fetches. They find the pushes whose hook was lost, which GitHub does not send again.
	longestLookRest = 5 * time.Minute
	// firstLookRetry is the first wait after a fetch that failed, or that did not yet show what a hook had announced.
	firstLookRetry = 3 * time.Second
	// listRest is the least time between two routine lists of pull requests, so that a short --sync does not use up the rate limit.
	listRest = time.Minute
)

// lookout is the state of the loop that mirrors the forge's heads.
type lookout struct {
	*Module
	// pulls are the open pull requests as of listedAt.
	pulls    []api.PullRequest
	listedAt time.Time
	// quietUntil is when the forge's rate limit allows the next list.
	quietUntil time.Time
}

func (m *Module) followHeads(ctx context.Context) {
	m.Engine.OnEnd(func(x execution.Execution) {
		if repository.Syncs(x.Capability) {
			m.news.tell(tips{listPulls: true})
		}
	})
	l := lookout{Module: m}
	rest := min(cmp.Or(m.Sync, longestLookRest), longestLookRest)
	retry := firstLookRetry
	changes := notice.Follower{Feed: m.Feed, Wake: m.news.signal()}
	for ctx.Err() == nil {
		setting := m.setting()
		isNewSetting := func(n notice.Notice) bool { return n.MayChangeConfig() && !reflect.DeepEqual(setting, m.setting()) }
		if setting == nil {
			changes.Await(ctx, 0, isNewSetting)
			continue
		}
		told := m.news.take()
		seen, err := l.look(ctx, told)
		m.noteProblem(ctx, err)
		next := rest
		if err != nil || !seen {
			m.news.add(tips{listPulls: told.listPulls})
			next = min(retry, rest)
			retry = min(2*retry, rest)
		} else {
			retry = firstLookRetry
		}
		changes.Await(ctx, next, isNewSetting)
	}
}

// look fetches the forge's heads, and stores them. It reports whether they show all that the hooks announced.
func (l *lookout) look(ctx context.Context, told tips) (seen bool, _ error) {
	c, err := l.connect(ctx)
	if err != nil {
		return false, err
	}
	l.Fetching.Lock()
	branches, err := c.remote.FetchBranches(ctx)
	l.Fetching.Unlock()
	if err != nil {
		return false, err
	}
	if l.Branch.UpstreamChanges(ctx, config.FileName) {
		l.SyncSoon()
	}
	known, err := l.Store.View(ctx).Heads()
	if err != nil {
		return false, err
	}
	// Branches get their statuses even while the pull requests cannot be listed.
	listErr := l.listPulls(ctx, c, told.listPulls)
	heads := l.headsOfBranches(ctx, branches, known, told)
	forks, fetchErr := l.headsOfForks(ctx, c, known)
	heads = append(heads, forks...)
	slices.SortFunc(heads, func(a, b store.Head) int { return strings.Compare(a.Ref, b.Ref) })
	if err := l.save(ctx, c, known, heads); err != nil {
		return false, err
	}
	return told.areBorneOut(branches, l.pulls), cmp.Or(listErr, fetchErr)
}

func (l *lookout) listPulls(ctx context.Context, c connection, asked bool) error {
	if !asked && l.Now().Sub(l.listedAt) < listRest {
		return nil
	}
	if l.Now().Before(l.quietUntil) {
		return fault.New(fault.Busy, "the forge's rate limit keeps its pull requests from being listed").Suggest("Wait, or give the server a token of its own.")
	}
	client, err := c.client()
	if err != nil {
		return err
	}
	pulls, err := client.OpenPullRequests(ctx)
	if failure, ok := errors.AsType[*outbox.Failure](err); ok {
		l.quietUntil = l.Now().Add(failure.Wait)
	}
	if err != nil {
		return err
	}
	l.pulls, l.listedAt = pulls, l.Now()
	return l.keepMerges(ctx, c)
}

// headsOfBranches returns a head for each branch. On the very first look, a branch is dormant unless it is the default one,
// was just pushed or has an open pull request. It stays so until it moves or gets one, so that old branches start no runs.
func (l *lookout) headsOfBranches(ctx context.Context, branches map[string]string, known []store.Head, told tips) (heads []store.Head) {
	active := map[string]bool{l.trunk(ctx): true}
	for _, push := range told.pushes {
		active[push.Branch] = true
	}
	for _, pull := range l.pulls {
		if !pull.Fork {
			active[pull.Branch] = true
		}
	}
	dormant := map[store.Head]bool{}
	for _, head := range known {
		dormant[store.Head{Ref: head.Ref, Commit: head.Commit}] = head.Dormant
	}
	for name, commit := range branches {
		head := store.Head{Ref: branchPrefix + name, Commit: commit}
		head.Dormant = !active[name] && (len(known) == 0 || dormant[head])
		heads = append(heads, head)
	}
	return heads
}

// headsOfForks fetches the heads of forks' pull requests. One that cannot be fetched is left out, and so gets no status.
func (l *lookout) headsOfForks(ctx context.Context, c connection, known []store.Head) (heads []store.Head, problem error) {
	if l.listedAt.IsZero() {
		return slices.DeleteFunc(slices.Clone(known), func(head store.Head) bool { return !head.Fork }), nil
	}
	for _, pull := range l.pulls {
		if !pull.Fork {
			continue
		}
		if present, err := c.remote.FetchCommit(ctx, pull.Ref, pull.Head); present {
			heads = append(heads, store.Head{Ref: pull.Ref, Commit: pull.Head, Fork: true})
		} else {
			problem = cmp.Or[error](problem, err, fault.New(fault.Unavailable, "%s is not yet at %.7s", pull.Ref, pull.Head))
		}
	}
	return heads, problem
}

func (l *lookout) save(ctx context.Context, c connection, known, heads []store.Head) error {
	if slices.Equal(known, heads) {
		return nil
	}
	if err := l.Store.Write(ctx, func(tx *store.Tx) error { return tx.SetHeads(heads) }); err != nil {
		return err
	}
	l.Feed.Publish(notice.Notice{Topic: notice.Repository})
	trunk := branchPrefix + l.trunk(ctx)
	for _, old := range known {
		i := slices.IndexFunc(heads, func(head store.Head) bool { return head.Ref == old.Ref })
		if old.Fork && i < 0 {
			_ = c.remote.Release(ctx, old.Ref) // a ref that stays only keeps some objects
		}
		if old.Ref == trunk && i >= 0 && heads[i].Commit != old.Commit {
			l.SyncSoon()
		}
	}
	return nil
}

// areBorneOut reports whether the branches and pull requests are as the hooks announced. The forge may lag behind its hooks, or have moved on.
func (t tips) areBorneOut(branches map[string]string, open []api.PullRequest) bool {
	for _, push := range t.pushes {
		if branches[push.Branch] != push.Commit {
			return false
		}
	}
	for _, pull := range t.pulls {
		listed := slices.ContainsFunc(open, func(p api.PullRequest) bool { return p.Number == pull.Number && p.Head == pull.Head })
		if listed != pull.Open {
			return false
		}
	}
	return true
}

// noteProblem keeps how the last look went, and logs a change.
func (m *Module) noteProblem(ctx context.Context, err error) {
	var problem *fault.Error
	if err != nil {
		problem = secret.NewMasker(m.Secrets()...).Error(err)
	}
	if before := m.problem.Swap(problem); problem != nil && ctx.Err() == nil && !reflect.DeepEqual(before, problem) {
		m.Logger.Warn("the forge cannot be followed", "cause", problem.Message, "suggestion", problem.Suggestion)
	}
}

// trunk names the default branch, or is empty.
func (m *Module) trunk(ctx context.Context) string {
	ref, _ := m.Branch.Default(ctx) // the fetch before it has told of a broken repository
	return ref.Branch()
}

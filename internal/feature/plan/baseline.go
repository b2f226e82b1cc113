package plan

import (
	"context"
	"slices"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/store"
)

// maxBaseline bounds the commits before a start that are looked at.
const maxBaseline = 1000

// baseline is the state of the repository when an issue was started. A run on that state proves no work.
// It is not safe for concurrent use.
type baseline struct {
	branch    git.Branch
	startedAt string
	// hold is zero for a start that this server did not see.
	hold store.Hold

	read bool
	// ofStart maps the start commit and its ancestors to their contents. ofDefault does so for the default branch at that time.
	ofStart, ofDefault map[string]string
	defaultBranch      string
}

func (s *Service) baselineOf(view store.View, r *Record) (*baseline, error) {
	b := &baseline{branch: git.NewBranch(s.Folder.root), startedAt: r.StartedAt}
	held, err := view.Holds()
	if hold := held[r.ID]; r.Kind == Issue && hold.StartedAt == r.StartedAt {
		b.hold = hold
	}
	return b, err
}

// had reports whether a run was on the content of the start, or on an unchanged commit from before it.
// It compares commits as well as contents, so that work which reverts to an older content can still be proved.
func (b *baseline) had(ctx context.Context, stamp *execution.Repository) (bool, error) {
	switch {
	case b.startedAt == "":
		return false, nil
	case stamp.Content == b.hold.Content:
		return true, nil
	case slices.ContainsFunc(stamp.DirtyPaths, git.IsContent):
		return false, nil
	}
	if err := b.readHistory(ctx); err != nil {
		return false, err
	}
	// ofDefault was cut off by date, so it may hold work that was committed before the start and merged after it.
	// It therefore counts only for a run on the default branch, or where the start's own history is unknown.
	defaultCounts := len(b.ofStart) == 0 || stamp.Branch == b.defaultBranch
	return b.ofStart[stamp.Commit] == stamp.Content || (defaultCounts && b.ofDefault[stamp.Commit] == stamp.Content), nil
}

func (b *baseline) readHistory(ctx context.Context) error {
	if b.read {
		return nil
	}
	b.read = true
	b.ofStart = b.contentsUpTo(ctx, b.hold.Commit)
	// Only a task is sure to have been started in the checkout where the work is done.
	if b.hold.TaskID == "" || len(b.ofStart) == 0 {
		b.ofDefault = b.contentsUpTo(ctx, b.defaultAtStart(ctx))
	}
	return context.Cause(ctx)
}

// defaultAtStart returns the default branch's last commit from before the start, or "".
func (b *baseline) defaultAtStart(ctx context.Context) string {
	ref, err := b.branch.Default(ctx)
	if err != nil || ref.Commit == "" {
		return ""
	}
	b.defaultBranch = ref.Branch()
	started, _ := parseTime(b.startedAt)
	commits, _ := b.branch.Log(ctx, ref.Commit, maxBaseline) // a history that cannot be read has nothing to compare with
	for _, commit := range commits {
		if commit.At.Before(started) {
			return commit.ID
		}
	}
	return ""
}

func (b *baseline) contentsUpTo(ctx context.Context, commit string) map[string]string {
	if commit == "" {
		return nil
	}
	ancestry, _ := b.branch.Ancestry(ctx, commit, maxBaseline) // a commit that was never pushed is unknown here
	contents := map[string]string{}
	for _, one := range ancestry {
		contents[one.Commit] = one.Content
	}
	return contents
}

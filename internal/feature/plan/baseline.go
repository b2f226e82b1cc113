package plan

import (
	"context"
	"slices"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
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

func (b *baseline) readHistory(ctx context.Context) (err error) {
	if b.read {
		return nil
	}
	if b.ofStart, err = b.contentsUpTo(ctx, b.hold.Commit); err != nil {
		return err
	}
	// Only a task is sure to have been started in the checkout where the work is done.
	if b.hold.TaskID == "" || len(b.ofStart) == 0 {
		tip, err := b.defaultAtStart(ctx)
		if err != nil {
			return err
		}
		if b.ofDefault, err = b.contentsUpTo(ctx, tip); err != nil {
			return err
		}
	}
	b.read = true
	return nil
}

// defaultAtStart returns the default branch's last commit from before the start, or "".
func (b *baseline) defaultAtStart(ctx context.Context) (string, error) {
	ref, err := b.branch.Default(ctx)
	if err != nil || ref.Commit == "" {
		return "", err
	}
	b.defaultBranch = ref.Branch()
	commits, err := b.branch.Log(ctx, ref.Commit, maxBaseline)
	if err != nil {
		return "", err
	}
	started, _ := parseTime(b.startedAt)
	for _, commit := range commits {
		if commit.At.Before(started) {
			return commit.ID, nil
		}
	}
	return "", nil
}

// contentsUpTo maps a commit and its ancestors to their contents. A commit that was never pushed is unknown here, and has none.
func (b *baseline) contentsUpTo(ctx context.Context, commit string) (map[string]string, error) {
	if commit == "" {
		return nil, nil
	}
	ancestry, err := b.branch.Ancestry(ctx, commit, maxBaseline)
	if err != nil {
		if _, lookErr := b.branch.TreeOf(ctx, commit); fault.Is(lookErr, fault.NotFound) {
			return nil, nil
		}
		return nil, err
	}
	contents := map[string]string{}
	for _, one := range ancestry {
		contents[one.Commit] = one.Content
	}
	return contents, nil
}

package why

import (
	"context"
	"fmt"
	"slices"

	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/store"
)

const (
	// SearchedCommits is how far back a pass is looked for.
	SearchedCommits = 1000
	// A pass with uncommitted changes is looked for only on this many commits, and among this many passes of each.
	commitsWithDirtyPasses = 50
	passesOfCommit         = 20
)

// tellHistory finds the nearest pass, and compares the failure with it.
func (m Module) tellHistory(ctx context.Context, row store.Row, given []git.CommitContent, answer *Answer) (err error) {
	failed := row.Execution
	s := search{view: m.Store.View(ctx), failed: row, line: m.lineOf(ctx, failed, given, answer)}
	found, err := s.nearest(&failed.Variant)
	if err != nil {
		return err
	}
	if found == nil || found.Relation != SameContent {
		other, err := s.nearest(nil)
		switch {
		case err != nil:
			return err
		case found == nil:
			found = other
		case other.Relation == SameContent:
			answer.note("Another variant passed on the same content: %s.", other.ExecutionID)
		}
	}
	if answer.PassedSince, err = s.view.NextRunToPass(row); err != nil {
		return err
	}
	if found == nil {
		s.tellNoPass(answer)
		answer.Changes = Compare(ctx, m.Root, failed, nil, nil)
		return nil
	}

	passed, err := s.view.Execution(found.ExecutionID)
	if err != nil {
		return err
	}
	found.FinishedAt, found.Where = passed.Execution.FinishedAt, where(*found, passed.Execution)
	answer.Pass, answer.Changes = found, Compare(ctx, m.Root, failed, found, passed.Execution.Repository)
	tellDifferences(passed.Execution, failed, answer)
	if found.Relation == Ancestor && headOfRequest(failed) == "" {
		answer.More = append(answer.More, fmt.Sprintf("git log --stat %.12s..%.12s", found.Commit, failed.Repository.Commit))
	}
	return nil
}

// lineOf returns a commit and those that lead to it, nearest first, as far as the server or the caller knows them.
func (m Module) lineOf(ctx context.Context, x execution.Execution, given []git.CommitContent, answer *Answer) []git.CommitContent {
	commit := x.Repository.Commit
	if commit == "" {
		return nil
	}
	branch := git.NewBranch(m.Root)
	line, err := branch.Ancestry(ctx, commit, SearchedCommits)
	answer.HistoryMissing = err != nil || branch.IsShallow(ctx)
	if len(given) > len(line) && given[0].Commit == commit {
		line = given
		// The caller's clone may be shallow, and end on a commit that the server has.
		if older, _ := branch.Ancestry(ctx, line[len(line)-1].Commit, SearchedCommits-len(line)+1); len(older) > 0 {
			return slices.Concat(line, older[1:])
		}
	}
	if err == nil || len(line) > 1 {
		return line
	}
	if len(line) == 0 {
		line = []git.CommitContent{{Commit: commit}}
	}
	if older, _ := branch.Ancestry(ctx, headOfRequest(x), SearchedCommits-1); len(older) > 0 {
		return slices.Concat(line, older)
	}
	answer.note("The server does not have the commit %.7s, so its ancestors were not searched for a pass. Push it, or ask from a full clone that has it.", commit)
	return line
}

// headOfRequest returns the head of the pull request whose merge x ran on, or "". No clone but that of the job has such a merge.
func headOfRequest(x execution.Execution) string {
	if x.CI == nil {
		return ""
	}
	return x.CI.HeadCommit
}

// search looks for a pass along one line of history.
type search struct {
	view   store.View
	failed store.Row
	line   []git.CommitContent
}

// nearest returns nil if there is no pass of the variant. A nil variant is any.
func (s search) nearest(variant *string) (*Pass, error) {
	if id, err := s.onContent(s.failed.Execution.Repository.Content, variant); err != nil || id != "" {
		return &Pass{ExecutionID: id, Relation: SameContent}, err
	}
	// Somebody else's uncommitted work says least, so it is the last resort.
	var lastResort *Pass
	for i, ancestor := range s.line {
		pass := Pass{Relation: Ancestor, Commit: ancestor.Commit}
		if i == 0 {
			pass.Relation = SameCommit
		}
		var err error
		if pass.ExecutionID, err = s.onContent(ancestor.Content, variant); err != nil || pass.ExecutionID != "" {
			return &pass, err
		}
		if i >= commitsWithDirtyPasses {
			continue
		}
		runs, err := s.onCommit(ancestor.Commit, variant)
		if err != nil {
			return nil, err
		}
		failed := s.failed.Execution
		for _, x := range runs {
			pass.ExecutionID, pass.Dirty = x.ID, !isClean(x.Repository)
			sameBranch := x.Repository.Branch == failed.Repository.Branch
			if !pass.Dirty || x.CI != nil || (sameBranch && x.Host == failed.Host && x.Checkout == failed.Checkout) {
				return &pass, nil
			} else if sameBranch && lastResort == nil {
				lastResort = new(pass)
			}
		}
	}
	return lastResort, nil
}

// checks names the checks whose pass is worth comparing: the failed one and, if that had custom input, the plain command too.
func (s search) checks() []string {
	checks := []string{evidence.CheckOf(s.failed.Execution)}
	if name, declared := s.failed.Execution.CommandName(); declared && name != checks[0] {
		checks = append(checks, name)
	}
	return checks
}

func (s search) onContent(content string, variant *string) (string, error) {
	for _, check := range s.checks() {
		if id, err := s.view.PassOnContent(content, check, variant); err != nil || id != "" {
			return id, err
		}
	}
	return "", nil
}

func (s search) onCommit(commit string, variant *string) ([]execution.Execution, error) {
	runs, err := s.view.PassesOnCommit(commit, s.failed, passesOfCommit)
	return slices.DeleteFunc(runs, func(x execution.Execution) bool {
		return !slices.Contains(s.checks(), evidence.CheckOf(x)) || (variant != nil && x.Variant != *variant)
	}), err
}

func (s search) tellNoPass(answer *Answer) {
	switch {
	case len(s.line) == 0:
		answer.note("Git named no commit for this run, so there is no history to search for a pass.")
	case len(s.line) == SearchedCommits || answer.HistoryMissing:
		answer.note("No pass is on record in the part of this history that was searched (%s).", count(len(s.line), "commit"))
	default:
		answer.note("No pass is on record in this history.")
	}
}

func where(pass Pass, passed execution.Execution) string {
	switch {
	case pass.Relation == SameContent:
		return "on the same content, so it is flaky, or the machine or the setup differs"
	case pass.Relation == SameCommit && pass.Dirty:
		return "on the same commit, with uncommitted changes"
	case pass.Relation == SameCommit:
		return "on the content of the same commit"
	case pass.Dirty:
		return fmt.Sprintf("on the ancestor %.7s, with uncommitted changes", pass.Commit)
	case passed.Repository.Commit != pass.Commit:
		return fmt.Sprintf("on the content of the ancestor %.7s", pass.Commit)
	default:
		return fmt.Sprintf("on the ancestor %.7s", pass.Commit)
	}
}

func isClean(stamp *execution.Repository) bool { return stamp.Clean != nil && *stamp.Clean }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return fmt.Sprintf("%d %ss", n, noun)
}

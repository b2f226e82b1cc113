package git

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
)

// makesCommit matches the reflog's word for an act that made a commit here, and did not fetch or merge one.
var makesCommit = regexp.MustCompile(`^(commit( \((amend|initial|cherry-pick)\))?|cherry-pick|revert|am|(rebase|pull).*\((pick|reword|edit|squash|fixup|continue)\)):`)

type reflogEntry struct{ commit, act string }

// reflog is newest first, and empty where none is kept.
func (h head) reflog(ctx context.Context, ref string) []reflogEntry {
	return readReflog(ctx, h.git, ref)
}

func readReflog(ctx context.Context, git program, ref string) []reflogEntry {
	out, _ := git.run(ctx, "log", "--walk-reflogs", "--no-show-signature", "-z", "--format=%H %gs", ref, "--")
	return parseReflog(out)
}

// parseReflog reads records of a commit's id, a space, and what was done.
func parseReflog(out output) (entries []reflogEntry) {
	for _, record := range out.records() {
		commit, act, _ := strings.Cut(record, " ")
		entries = append(entries, reflogEntry{commit, act})
	}
	return entries
}

func commitsMadeIn(entries []reflogEntry) map[string]bool {
	made := map[string]bool{}
	for _, entry := range entries {
		if makesCommit.MatchString(entry.act) {
			made[entry.commit] = true
		}
	}
	return made
}

// amendedFrom reports whether HEAD's first commit is an amendment of start's
// first commit, which leaves the two with no ancestor in common.
func (h head) amendedFrom(ctx context.Context, start string) bool {
	roots, _ := h.git.run(ctx, "rev-list", "--max-parents=0", "HEAD", "--") // with no commit, there is none
	entries := h.reflog(ctx, "HEAD")
	amended := strings.Fields(roots.stdout)
	for i, entry := range entries[:max(0, len(entries)-1)] {
		if strings.HasPrefix(entry.act, "commit (amend)") && slices.Contains(amended, entry.commit) {
			amended = append(amended, entries[i+1].commit)
		}
	}
	return h.mergeBase(ctx, start, amended...) != ""
}

// Distance is how far HEAD is from a commit.
type Distance struct {
	// HEAD's commits that the other lacks.
	Ahead int `json:"ahead"`
	// The other's commits that HEAD lacks.
	Behind int `json:"behind"`
} // @name Distance

// DistanceFrom returns how far the HEAD of the checkout at root is from a commit, or nil if that is unknown.
func DistanceFrom(ctx context.Context, root, commit string) *Distance {
	if !execution.IsObjectID(commit) {
		return nil
	}
	var d Distance
	out, _ := program{dir: root}.run(ctx, "rev-list", "--left-right", "--count", "HEAD..."+commit, "--")
	if _, err := fmt.Sscan(out.stdout, &d.Ahead, &d.Behind); err != nil {
		return nil
	}
	return &d
}

// BranchAt returns the branch that is checked out at root, or "".
func BranchAt(ctx context.Context, root string) string {
	out, _ := program{dir: root}.run(ctx, "symbolic-ref", "--quiet", "HEAD") // it fails on a detached HEAD
	return quotePath(strings.TrimPrefix(out.line(), "refs/heads/"))
}

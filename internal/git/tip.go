package git

import (
	"context"
	"slices"
	"strings"
)

// Tip is the commit that a revision names.
type Tip struct {
	// Commit is empty if the revision names none.
	Commit string
	// NewerName and NewerCommit are those of the remote's branch, if the revision is a local one that lacks some of its commits.
	NewerName, NewerCommit string
}

// TipOf returns what a revision names, as of the last fetch.
func (b Branch) TipOf(ctx context.Context, rev string) Tip {
	tip := Tip{Commit: commitOf(ctx, b.git, rev)}
	if tip.Commit == "" || rev == tip.Commit {
		return tip
	}
	full, _ := b.git.run(ctx, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", rev) // not every revision has a name
	branch, local := strings.CutPrefix(full.line(), "refs/heads/")
	if !local {
		return tip
	}
	for _, remote := range []string{"refs/remotes/origin/" + branch, branch + "@{upstream}"} {
		name, _ := b.git.run(ctx, "rev-parse", "--verify", "--quiet", "--abbrev-ref", "--end-of-options", remote) // there may be none
		if !strings.HasSuffix(name.line(), "/"+branch) {
			continue // a branch may follow the one that it was cut from
		}
		if newer, err := resolve(ctx, b.git, remote, "commit"); err == nil && !b.contains(ctx, tip.Commit, newer) {
			tip.NewerName, tip.NewerCommit = name.line(), newer
			break
		}
	}
	return tip
}

// UpstreamChanges reports whether commits of the upstream that the branch lacks change a file.
func (b Branch) UpstreamChanges(ctx context.Context, path string) bool {
	out, _ := b.git.run(ctx, "rev-list", "-1", "HEAD..@{upstream}", "--", path) // with no upstream, none does
	return out.line() != ""
}

// FileAt returns a file of a commit, or nil if that has none.
func (b Branch) FileAt(ctx context.Context, commit, path string) []byte {
	out, err := b.git.run(ctx, "cat-file", "blob", commit+":"+path)
	if err != nil {
		return nil
	}
	return []byte(out.stdout)
}

// ForkPoint returns the merge base of a commit and the default branch, or "" if that is unknown.
// Where there is a remote its branch decides, since a local one may hold commits that nobody has reviewed.
func (b Branch) ForkPoint(ctx context.Context, commit string) string {
	candidates := []string{"refs/remotes/origin/HEAD", "refs/remotes/origin/main", "refs/remotes/origin/master", "refs/remotes/origin/trunk"}
	if remotes, err := b.git.run(ctx, "remote"); err == nil && remotes.line() == "" {
		candidates = []string{"refs/heads/main", "refs/heads/master", "refs/heads/trunk"}
	}
	out, _ := b.git.run(ctx, append([]string{"for-each-ref", "--format=%(refname)"}, candidates...)...) // with none, it is unknown
	for _, candidate := range candidates {
		if slices.Contains(strings.Fields(out.stdout), candidate) {
			base, _ := b.git.run(ctx, "merge-base", commit, candidate) // a shallow clone may have none
			return base.line()
		}
	}
	return ""
}

package git

import (
	"context"
	"strings"
)

// Tip is the commit that a revision names.
type Tip struct {
	// Commit is empty if the revision names none.
	Commit string
	// NewerName and NewerCommit are those of the remote's branch, if the revision is a local one that lacks some of its commits.
	NewerName, NewerCommit string
}

// CommitOf returns the commit that a revision names, or "". A branch that only origin has is found too.
func (b Branch) CommitOf(ctx context.Context, rev string) string {
	commit, err := resolve(ctx, b.git, rev, "commit")
	if err == nil {
		return commit
	}
	if _, err := resolve(ctx, b.git, rev, "tree"); err == nil {
		return ""
	}
	commit, _ = resolve(ctx, b.git, "refs/remotes/origin/"+rev, "commit")
	return commit
}

// TipOf returns what a revision names, as of the last fetch.
func (b Branch) TipOf(ctx context.Context, rev string) Tip {
	tip := Tip{Commit: b.CommitOf(ctx, rev)}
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

// HasText reports whether HEAD has a file at path that is not empty.
func (b Branch) HasText(ctx context.Context, path string) bool {
	out, err := b.git.run(ctx, "cat-file", "blob", "HEAD:"+path)
	return err == nil && strings.TrimSpace(out.stdout) != ""
}

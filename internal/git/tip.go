package git

import (
	"context"
	"fmt"
	"strings"
)

// Tip is the commit that a revision names.
type Tip struct {
	// Commit is empty if the revision names none.
	Commit string
	// Rival is nil unless the same name means another commit on the remote.
	Rival *Rival
}

// Rival is the remote's commit for a branch or tag, where the local one may be out of date.
// A branch that is only ahead of the remote has no rival.
type Rival struct {
	Commit string
	// Clause says what happened, such as "origin/main has moved on to 1a2b3c4".
	Clause string
	// Remedy is a sentence on how to make the two agree.
	Remedy string
}

// TipOf returns what a revision names, as of the last fetch.
func (b Branch) TipOf(ctx context.Context, rev string) Tip {
	tip := Tip{Commit: commitOf(ctx, b.git, rev)}
	if tip.Commit == "" || rev == tip.Commit {
		return tip
	}
	name, steps := cutSteps(rev)
	full := fullName(ctx, b.git, name)
	if branch, ok := strings.CutPrefix(full, "refs/heads/"); ok {
		tip.Rival = b.rivalOfBranch(ctx, branch)
	} else if tag, ok := strings.CutPrefix(full, ownTags); ok {
		tip.Rival = b.rivalOfTag(ctx, tag)
	}
	if tip.Rival == nil {
		return tip
	}
	if commit, err := resolve(ctx, b.git, tip.Rival.Commit+steps, "commit"); err == nil {
		tip.Rival.Commit = commit
	}
	if tip.Rival.Commit == tip.Commit { // as when a tag was only signed again
		tip.Rival = nil
	}
	return tip
}

// cutSteps splits a revision such as v1^{} or main~2 into a name and the steps from there.
func cutSteps(rev string) (name, steps string) {
	if i := strings.IndexAny(rev, "^~"); i >= 0 {
		return rev[:i], rev[i:]
	}
	return rev, ""
}

// fullName is empty for what is not the name of a ref. Of two refs with one name, it is that which git would take.
func fullName(ctx context.Context, git program, ref string) string {
	out, _ := git.withSetting("core.warnAmbiguousRefs=false").run(ctx, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", ref)
	return out.line()
}

func (b Branch) rivalOfBranch(ctx context.Context, branch string) *Rival {
	local := "refs/heads/" + branch
	for _, remote := range []string{"refs/remotes/origin/" + branch, branch + "@{upstream}"} {
		tracking := fullName(ctx, b.git, remote)
		if !strings.HasSuffix(tracking, "/"+branch) {
			continue // a branch may follow the one that it was cut from
		}
		commit, err := resolve(ctx, b.git, tracking, "commit")
		if err != nil {
			continue
		}
		name := strings.TrimPrefix(tracking, "refs/remotes/")
		dropped, err := b.droppedBy(ctx, tracking, local)
		if dropped != "" {
			return &Rival{
				Commit: commit, Clause: fmt.Sprintf("%s has dropped %.7s and is at %.7s", name, dropped, commit),
				Remedy: fmt.Sprintf("To follow it, run `git rebase --onto %s %.7s` on %s in %s.", name, dropped, branch, b.git.dir),
			}
		}
		if err != nil || !b.contains(ctx, local, commit) { // after an error, the remote may have moved
			return &Rival{
				Commit: commit, Clause: fmt.Sprintf("%s has moved on to %.7s", name, commit),
				Remedy: fmt.Sprintf("Name %s for that tip. `majordomus sync` brings the served branch up to date.", name),
			}
		}
	}
	return nil
}

func (b Branch) rivalOfTag(ctx context.Context, tag string) *Rival {
	commit, err := resolve(ctx, b.git, movedTags+tag, "commit")
	if err != nil {
		return nil
	}
	remote := b.tagRemote(ctx)
	return &Rival{
		Commit: commit, Clause: fmt.Sprintf("the tag %s is at %.7s on %s", tag, commit, remote),
		Remedy: fmt.Sprintf("To follow it, run `git fetch --force %s tag %s` in %s.", remote, tag, b.git.dir),
	}
}

// tagRemote is the remote whose tags count: the one that a sync fetches. It is "" if there is none.
func (b Branch) tagRemote(ctx context.Context) string {
	if upstream, err := b.Upstream(ctx); err == nil {
		return upstream.remote
	}
	remote, _ := remoteOf(ctx, b.git, "", "")
	return remote
}

// UpstreamChanges reports whether the upstream has changed a file, by new commits or by dropping some, so that the branch's is old.
// A checkout that is detached, or follows no branch, is compared with the remote's default branch.
func (b Branch) UpstreamChanges(ctx context.Context, path string) bool {
	upstream := "@{upstream}"
	differs, err := b.differ(ctx, "HEAD", upstream, path)
	if err != nil {
		remote, _ := b.firstOf(ctx, remoteDefaults) // with no remote either, nothing is newer
		if !remote.Remote {
			return false
		}
		upstream = "refs/remotes/" + remote.Name
		differs, _ = b.differ(ctx, "HEAD", upstream, path) // a branch with no commit has no file to be old
	}
	if !differs {
		return false
	}
	// The difference may be an unpushed commit's, so compare what the branch last took from the upstream.
	taken, err := b.droppedBy(ctx, fullName(ctx, b.git, upstream), "HEAD")
	if err != nil {
		return true
	}
	if taken == "" {
		base, err := b.git.run(ctx, "merge-base", "HEAD", upstream)
		if err != nil {
			return true
		}
		taken = base.line()
	}
	differs, err = b.differ(ctx, taken, upstream, path)
	return differs || err != nil
}

func (b Branch) differ(ctx context.Context, one, other, path string) (bool, error) {
	out, err := b.git.run(ctx, "diff-tree", "-r", "--name-only", one, other, "--", path)
	return out.line() != "", err
}

// TreeOf returns the id of a commit's tree.
func (b Branch) TreeOf(ctx context.Context, commit string) (string, error) {
	return resolve(ctx, b.git, commit, "tree")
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
	return b.MergeBase(ctx, commit, b.ForkTip(ctx))
}

// ForkTip returns the commit of the branch that ForkPoint goes by, or "" if that is unknown.
func (b Branch) ForkTip(ctx context.Context) string {
	candidates := remoteDefaults
	if remotes, err := b.git.run(ctx, "remote"); err == nil && remotes.line() == "" {
		candidates = localDefaults
	}
	ref, _ := b.firstOf(ctx, candidates) // with none, it is unknown
	return ref.Commit
}

// MergeBase returns that of a commit and a tip, or "" if either is unknown.
func (b Branch) MergeBase(ctx context.Context, commit, tip string) string {
	if tip == "" {
		return ""
	}
	base, _ := b.git.run(ctx, "merge-base", commit, tip) // a shallow clone may have none
	return base.line()
}

// HasMerged reports whether HEAD or the default branch has a commit.
func (b Branch) HasMerged(ctx context.Context, commit string) bool {
	return b.contains(ctx, "HEAD", commit) || b.ForkPoint(ctx, commit) == commit
}

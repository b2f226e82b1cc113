package git

import (
	"context"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/fault"
)

// Move is what a sync would do. Working it out changes neither the branch nor a file.
type Move struct {
	Upstream
	// From and To are the branch's commit before and after.
	From, To string
	// Rebased counts the record commits that are made again on the upstream.
	Rebased int
	// Push is the remote's branch that is to get To. It is empty if there is nothing to push.
	Push string
	// lease is where that branch stands now.
	lease string
}

// Idle reports whether nothing would move.
func (m Move) Idle() bool { return m.From == m.To && m.Push == "" }

// PlanSync fetches, and works out how to bring the branch up to its upstream
// and its record commits to the remote's branch push, if that is not empty.
func (b Branch) PlanSync(ctx context.Context, push string) (m Move, err error) {
	if m.Upstream, err = b.Upstream(ctx); err != nil {
		return m, err
	}
	if _, err := b.git.withSetting(keepReflogs).run(ctx, "fetch", "--quiet", "--no-write-fetch-head", "--no-recurse-submodules", "--", m.remote); err != nil {
		return m, remoteFailure(err, m.remote)
	}
	if err := fetchMovedTags(ctx, b.git, m.remote); err != nil {
		return m, remoteFailure(err, m.remote)
	}
	if m.Upstream, err = b.Upstream(ctx); err != nil {
		return m, err
	}
	if m.From, err = resolve(ctx, b.git, m.local, "commit"); err != nil {
		return m, err
	}
	if err := b.checkNotRewound(ctx, m); err != nil {
		return m, err
	}
	if m.To = m.From; m.Behind == 0 && (m.Ahead == 0 || push == "") {
		return m, nil
	}
	upstream, err := resolve(ctx, b.git, m.tracking, "commit")
	if err != nil {
		return m, err
	}
	records, err := b.recordCommits(ctx, m, upstream)
	if err != nil {
		return m, err
	}
	if m.Behind > 0 {
		if m.To, m.Rebased, err = b.replay(ctx, records, upstream, m.Name); err != nil {
			return m, err
		}
		if err := b.checkWorkTree(ctx, m); err != nil {
			return m, err
		}
	}
	if push != "" && m.To != upstream {
		err = b.planPush(ctx, &m, push)
	}
	return m, err
}

func remoteFailure(err error, remote string) error {
	return fault.New(fault.Unavailable, "%v", err).Suggest("Check that the server's user can reach %s without being asked for a password.", remote)
}

// checkWorkTree refuses a move that would meet uncommitted work.
func (b Branch) checkWorkTree(ctx context.Context, m Move) error {
	if err := b.checkIdle(ctx); err != nil {
		return err
	}
	status, err := b.git.run(ctx, "status", "--porcelain", "-z", "--no-renames", "--untracked-files=all", "--ignore-submodules=all")
	if err != nil || status.stdout == "" {
		return err
	}
	incoming, err := b.pathsBetween(ctx, m.From, m.To)
	if err != nil {
		return err
	}
	dirty := map[string]bool{}
	for _, record := range status.records() {
		dirty[record[len("XY "):]] = true
	}
	if clashes := slices.DeleteFunc(incoming, func(path string) bool { return !dirty[path] }); len(clashes) > 0 {
		return fault.New(fault.Refused, "%s changes files that have uncommitted changes in the served checkout: %s", m.Name, listPaths(clashes)).
			Suggest("Commit or discard those changes in %s, and sync again. Nothing was changed.", b.git.dir)
	}
	return nil
}

func (b Branch) pathsBetween(ctx context.Context, from, to string) ([]string, error) {
	out, err := b.git.run(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", from, to)
	return out.records(), err
}

func (b Branch) planPush(ctx context.Context, m *Move, branch string) error {
	ref := "refs/heads/" + branch
	out, err := b.git.run(ctx, "ls-remote", "--", m.remote, ref)
	if err != nil {
		return remoteFailure(err, m.remote)
	}
	for line := range strings.Lines(out.stdout) {
		if id, name, _ := strings.Cut(strings.TrimSpace(line), "\t"); name == ref {
			m.lease = id
		}
	}
	if m.lease == m.To {
		return nil
	}
	m.Push = branch
	pushed, _ := resolve(ctx, b.git, pushedRef, "commit") // absent before the first push
	ours := ref != m.remoteRef && (m.lease == pushed || b.contains(ctx, m.From, m.lease))
	if m.lease == "" || ours || b.contains(ctx, m.To, m.lease) {
		return nil
	}
	return fault.New(fault.Refused, "%s on %s has commits that this server did not push", branch, m.remote).
		Suggest("Merge that branch into %s or delete it, and sync again. Nothing was changed.", m.Name)
}

func (b Branch) contains(ctx context.Context, commit, ancestor string) bool {
	_, err := b.git.run(ctx, "merge-base", "--is-ancestor", ancestor, commit)
	return err == nil
}

// Advance moves the branch and the work tree. git does it wholly, or refuses.
func (b Branch) Advance(ctx context.Context, m Move) error {
	// Stopped half-way, a checkout would leave a mixed tree.
	ctx = context.WithoutCancel(ctx)
	if head, err := resolve(ctx, b.git, "HEAD", "commit"); err != nil || head != m.From {
		return fault.New(fault.Refused, "someone moved the served checkout during the sync").Suggest("Sync again.")
	}
	_, err := b.committer(ctx).run(ctx, "checkout", "--quiet", "--no-overwrite-ignore", "--no-recurse-submodules", "--no-track", "-B", m.branch(), m.To)
	if err != nil {
		return fault.New(fault.Refused, "%v", err).Suggest("Mend that in %s, and sync again.", b.git.dir)
	}
	return nil
}

// Publish pushes, unless the remote's branch has moved since the plan.
func (b Branch) Publish(ctx context.Context, m Move) error {
	ref := "refs/heads/" + m.Push
	_, err := b.git.run(ctx, "push", "--quiet", "--no-follow-tags", "--no-recurse-submodules", "--force-with-lease="+ref+":"+m.lease, "--", m.remote, m.To+":"+ref)
	if err != nil {
		return fault.New(fault.Unavailable, "%v", err).Suggest("Check that the server's user may push to %s on %s. The records stay committed here.", m.Push, m.remote)
	}
	_, err = b.git.run(ctx, "update-ref", pushedRef, m.To)
	return err
}

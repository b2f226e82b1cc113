package git

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

// fetchLimit keeps a remote that does not answer from holding a call up for good.
const fetchLimit = 5 * time.Minute

// fetchedRef holds what was fetched last by name.
const fetchedRef = "refs/majordomus/fetched"

// Resolve returns the commit that a ref names, or with "" that of HEAD. What the
// repository lacks is fetched, and so is a remote's branch, which may have moved.
// stale says why the commit may not be the newest of its branch.
func (w *Workspaces) Resolve(ctx context.Context, ref string) (_ execution.Revision, stale, err error) {
	commit, err := resolve(ctx, w.git, cmp.Or(ref, "HEAD"), "commit")
	if ref == "" && err != nil {
		return execution.Revision{}, nil, fault.New(fault.Refused, "the served checkout has no commit to check out").Suggest("Commit there, or look at `majordomus doctor`.")
	}
	full := w.fullName(ctx, cmp.Or(ref, "HEAD"))
	if err == nil && !strings.HasPrefix(full, "refs/remotes/") {
		return revisionOf(ref, full, commit), w.behind(ctx, ref, full), nil
	}
	remote, name := w.remoteOf(ctx, ref, full)
	if remote == "" {
		return execution.Revision{}, nil, fault.New(fault.NotFound, "the repository has no revision %.80q, and no remote to fetch it from", ref).Suggest("Check its spelling.")
	}
	tracking := "refs/remotes/" + remote + "/" + name
	fetched, failure := w.fetch(ctx, remote, name)
	if known, err := resolve(ctx, w.git, tracking, "commit"); err == nil && (failure != nil || known == fetched) {
		return revisionOf(ref, tracking, known), failure, nil
	}
	if failure != nil {
		return execution.Revision{}, nil, failure
	}
	return revisionOf(ref, "", fetched), nil, nil
}

// behind says so if a local branch that was asked for lacks commits of its upstream.
func (w *Workspaces) behind(ctx context.Context, ref, fullName string) error {
	branch, local := strings.CutPrefix(fullName, "refs/heads/")
	if ref == "" || !local {
		return nil
	}
	remote, _ := w.remoteOf(ctx, "", "")
	if out, err := w.git.run(ctx, "rev-list", "-1", fullName+"..refs/remotes/"+remote+"/"+branch, "--"); err != nil || out.line() == "" {
		return nil //nolint:nilerr // the remote has no such branch
	}
	return fault.New(fault.Refused, "the server's own branch %s is behind %s/%[1]s", branch, remote).Suggest("Give ref=%s/%s.", remote, branch)
}

func revisionOf(ref, fullName, commit string) execution.Revision {
	revision := execution.Revision{Ref: ref, Commit: commit}
	if strings.HasPrefix(fullName, "refs/heads/") || strings.HasPrefix(fullName, "refs/remotes/") {
		revision.Branch = quotePath(branchOf(fullName))
	}
	return revision
}

// fullName is empty for what is not the name of a ref.
func (w *Workspaces) fullName(ctx context.Context, ref string) string {
	out, _ := w.git.run(ctx, "rev-parse", "--verify", "--quiet", "--symbolic-full-name", "--end-of-options", ref)
	return out.line()
}

// remoteOf returns the remote to ask for a ref, and the name that it has there.
func (w *Workspaces) remoteOf(ctx context.Context, ref, fullName string) (remote, name string) {
	out, _ := w.git.run(ctx, "remote") // with none, nothing can be fetched
	remotes := strings.Fields(out.stdout)
	for _, remote := range remotes {
		if name, ok := strings.CutPrefix(strings.TrimPrefix(cmp.Or(fullName, ref), "refs/remotes/"), remote+"/"); ok {
			return remote, name
		}
	}
	if len(remotes) == 0 {
		return "", ref
	}
	return remotes[max(0, slices.Index(remotes, "origin"))], ref
}

// fetch returns the commit that a name has on a remote.
func (w *Workspaces) fetch(ctx context.Context, remote, name string) (string, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, fetchLimit, fmt.Errorf("git fetch: %s gave no answer within %s", remote, fetchLimit))
	defer cancel()
	unlock, err := w.lock(ctx)
	if err != nil {
		return "", err
	}
	defer unlock()
	fetch := []string{"fetch", "--quiet", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc", "--", remote}
	_, err = w.git.run(ctx, append(fetch, "+"+name+":"+fetchedRef)...)
	if err != nil && strings.Contains(err.Error(), "cannot lock ref") { // a deleted branch is in the way, as fix/a is of fix
		_, _ = w.git.run(ctx, "remote", "prune", "--", remote) // the fetch tells
		_, err = w.git.run(ctx, append(fetch, "+"+name+":"+fetchedRef)...)
	}
	if err == nil {
		return resolve(ctx, w.git, fetchedRef, "commit")
	}
	// No remote gives a commit for a short id or for `main~2`, and some give none for a full id.
	if _, err := w.git.run(ctx, fetch...); err != nil {
		return "", fault.New(fault.NotFound, "%.80q cannot be fetched: %v", name, err).Suggest("Check that this machine can reach %s without being asked for a password.", remote)
	}
	if commit, err := resolve(ctx, w.git, name, "commit"); err == nil && w.fullName(ctx, name) == "" {
		return commit, nil
	}
	return "", fault.New(fault.NotFound, "%.80q cannot be fetched: %s does not have it", name, remote).Suggest("Push it there, or check its spelling.")
}

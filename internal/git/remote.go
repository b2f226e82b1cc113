package git

import (
	"context"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/fault"
)

// forksPrefix holds the heads of forks' pull requests, so that git keeps their commits.
const forksPrefix = "refs/majordomus/forks/"

// skipBranchNamedHead is a refspec. A branch of that name would pass for the default one.
const skipBranchNamedHead = "^refs/heads/HEAD"

// Remote is the repository that the team pushes to.
type Remote struct {
	Name, URL string
	git       program
}

// Remote returns the one that the branch follows, or else origin, or else the first.
func (b Branch) Remote(ctx context.Context) (Remote, error) {
	out, err := b.git.run(ctx, "remote")
	names := splitNames(out.stdout)
	if err != nil || len(names) == 0 {
		return Remote{}, fault.New(fault.Refused, "the served checkout has no remote").Suggest("Run `git remote add origin URL` in %s.", b.git.dir)
	}
	name := names[max(0, slices.Index(names, "origin"))]
	if upstream, err := b.Upstream(ctx); err == nil && slices.Contains(names, upstream.remote) {
		name = upstream.remote
	}
	out, err = b.git.run(ctx, "config", "--get", "remote."+name+".url")
	return Remote{Name: name, URL: out.line(), git: b.git}, err
}

func (r Remote) fetch(ctx context.Context, options []string, refspecs ...string) error {
	ctx, cancel := limitFetch(ctx, r.Name)
	defer cancel()
	fetch := []string{"fetch", "--quiet", "--no-write-fetch-head", "--no-recurse-submodules", "--no-tags"}
	if _, err := r.git.withSetting(keepReflogs).run(ctx, slices.Concat(fetch, options, []string{"--", r.Name}, refspecs)...); err != nil {
		return remoteFailure(err, r.Name)
	}
	return nil
}

// FetchBranches fetches every branch, also into a clone that was made with one, and returns their commits by name.
func (r Remote) FetchBranches(ctx context.Context) (map[string]string, error) {
	tracking := "refs/remotes/" + r.Name + "/"
	if err := r.fetch(ctx, []string{"--prune"}, "+refs/heads/*:"+tracking+"*", skipBranchNamedHead); err != nil {
		return nil, err
	}
	branches, err := r.refs(ctx, tracking)
	delete(branches, "HEAD")
	return branches, err
}

func (r Remote) refs(ctx context.Context, prefix string) (map[string]string, error) {
	out, err := r.git.run(ctx, "for-each-ref", "--format=%(objectname)%09%(refname)", prefix)
	return refsUnder(prefix, out), err
}

// FetchCommit fetches the remote's ref that should have a commit, unless the commit is here already. It reports whether it is here now.
func (r Remote) FetchCommit(ctx context.Context, ref, commit string) (bool, error) {
	if commitOf(ctx, r.git, commit) == commit {
		return true, nil
	}
	err := r.fetch(ctx, nil, "+"+ref+":"+forksPrefix+strings.TrimPrefix(ref, "refs/"))
	return commitOf(ctx, r.git, commit) == commit, err
}

// Release lets git drop what FetchCommit fetched for a ref.
func (r Remote) Release(ctx context.Context, ref string) error {
	_, err := r.git.run(ctx, "update-ref", "-d", forksPrefix+strings.TrimPrefix(ref, "refs/"))
	return err
}

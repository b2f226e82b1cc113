package git

import (
	"context"
	"errors"
	"strings"

	"github.com/majordomus/majordomus/internal/fault"
)

// ContentOf returns the content of a revision of the checkout that holds dir, or
// with no revision that of its work tree.
func ContentOf(ctx context.Context, dir, rev string) (string, error) {
	stamper := NewStamper(dir, "")
	defer stamper.Close()
	if rev == "" {
		return stamper.Content(ctx)
	}
	return stamper.ContentAt(ctx, rev)
}

// Content returns the content of the work tree now. Where git cannot vouch for
// it, the error is Unmet and says why.
func (s *Stamper) Content(ctx context.Context) (string, error) {
	stamp := s.Now(ctx)
	for _, d := range stamp.Diagnostics {
		if d.Code == codeHiddenEdits || (stamp.Repository.Content == "" && d.Code != codeNoCommit) {
			return "", fault.New(fault.Unmet, "the content of this work tree is unknown: %s", d.Summary).Suggest("%s", d.Suggestion)
		}
	}
	return stamp.Repository.Content, nil
}

// ContentAt returns the content of a commit or a tree, named as git would take it.
func (s *Stamper) ContentAt(ctx context.Context, rev string) (string, error) {
	ctx, cancel := s.limit(ctx)
	defer cancel()
	location, err := Locate(ctx, s.checkout.dir)
	if err != nil {
		return "", fault.New(fault.Unmet, "%.80q cannot be looked up: %v", rev, err).Suggest("Work in a git checkout.")
	}
	snap := &snapshot{loc: location}
	defer snap.free()
	if err := snap.makeFolder(s.checkout.scratch); err != nil {
		return "", err
	}
	tree, err := resolve(ctx, snap.git(), rev, "tree")
	if fault.Is(err, fault.NotFound) { // as `git switch` and an isolated run do, try the remote's branch
		if remote, remoteErr := resolve(ctx, snap.git(), "refs/remotes/origin/"+rev, "tree"); remoteErr == nil {
			tree, err = remote, nil
		}
	}
	if err != nil {
		return "", err
	}
	return s.contents.get(tree, func() (string, error) { return snap.contentOf(ctx, tree) })
}

// resolve returns the id of the object of a kind that rev leads to.
func resolve(ctx context.Context, git program, rev, kind string) (string, error) {
	missing := fault.New(fault.NotFound, "this checkout has no revision %.80q", rev).Suggest("Check its spelling, or fetch it.")
	// To git, ^REV is a revision to leave out.
	if strings.HasPrefix(rev, "^") || strings.ContainsRune(rev, 0) {
		return "", missing
	}
	// In two steps, as a suffix would become part of a rev such as :/text.
	for _, suffix := range []string{"", "^{" + kind + "}"} {
		out, err := git.run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev+suffix)
		if _, said := errors.AsType[*programError](err); said {
			return "", missing
		} else if err != nil {
			return "", err
		}
		rev = out.line()
	}
	return rev, nil
}

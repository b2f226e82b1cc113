package git

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"

	gogit "github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/object"
)

const subjectLimit = 200

// History describes commits. Where go-git cannot open the repository, as with
// SHA-256 or a sparse checkout, it knows nothing. It is safe for concurrent use.
type History struct {
	loc      Location
	subjects cache[string]
}

// NewHistory returns the history of the checkout at loc.
func NewHistory(loc Location) *History { return &History{loc: loc} }

func (h *History) open() (*gogit.Repository, error) {
	return gogit.PlainOpenWithOptions(h.loc.Root, &gogit.PlainOpenOptions{EnableDotGitCommonDir: true})
}

// Subject returns the first line of a commit's message, or "" if it is unknown.
func (h *History) Subject(commit string) string {
	subject, _ := h.subjects.get(commit, func() (string, error) {
		c, err := h.commit(commit)
		if err != nil {
			return "", err
		}
		line, _, _ := strings.Cut(strings.TrimSpace(c.Message), "\n")
		return shorten(strings.TrimSpace(line), subjectLimit), nil
	})
	return subject
}

// HasCommit reports whether the full id is known to name a commit here.
func (h *History) HasCommit(id string) bool {
	_, err := h.commit(id)
	return err == nil
}

func (h *History) commit(id string) (*object.Commit, error) {
	if !plumbing.IsHash(id) {
		return nil, errors.New("not a commit id")
	}
	repo, err := h.open()
	if err != nil {
		return nil, err
	}
	return repo.CommitObject(plumbing.NewHash(id))
}

// RootCommit returns the commit that HEAD's first parents lead back to. It is
// "" in a shallow clone, and where it is unknown.
func (h *History) RootCommit(ctx context.Context) string {
	if _, err := os.Stat(filepath.Join(h.loc.CommonDir, "shallow")); err == nil {
		return ""
	}
	repo, err := h.open()
	if err != nil {
		return ""
	}
	head, err := repo.Head()
	if err != nil {
		return ""
	}
	for id := head.Hash(); ctx.Err() == nil; {
		c, err := repo.CommitObject(id)
		if err != nil {
			break
		}
		if len(c.ParentHashes) == 0 {
			return id.String()
		}
		id = slices.Clone(c.ParentHashes)[0]
	}
	return ""
}

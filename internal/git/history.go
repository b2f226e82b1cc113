package git

import (
	"errors"
	"fmt"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	gogit "github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	objectcache "github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
)

// subjectLimit is the most characters that a subject has.
const subjectLimit = 200

// History tells which repository a checkout is of, and describes its commits. It is safe for concurrent use.
type History struct {
	loc      Location
	subjects cache[string] // by commit
	roots    cache[string] // by commit
	commits  cache[string] // by the id that was asked for
}

// NewHistory returns the history of the checkout at loc.
func NewHistory(loc Location) *History { return &History{loc: loc} }

// Subject returns the first line of a commit's message, or "" if it is unknown,
// as where go-git cannot open the repository: with SHA-256 or a sparse checkout, for example.
func (h *History) Subject(commit string) string {
	subject, _ := h.subjects.get(commit, func() (string, error) {
		message, err := h.message(commit)
		line, _, _ := strings.Cut(strings.TrimSpace(message), "\n")
		return shorten(strings.TrimSpace(line), subjectLimit), err
	})
	return subject
}

func (h *History) message(id string) (string, error) {
	if !plumbing.IsHash(id) {
		return "", errors.New("not a commit id")
	}
	return h.ask(func(repo *gogit.Repository) (string, error) {
		commit, err := repo.CommitObject(plumbing.NewHash(id))
		if err != nil {
			return "", err
		}
		return commit.Message, nil
	})
}

// ask opens the repository for one question. Kept open, go-git would not see
// the packs that a later fetch or gc writes.
func (h *History) ask(question func(*gogit.Repository) (string, error)) (answer string, err error) {
	if h.loc.GitDir == "" {
		return "", errors.New("there is no repository")
	}
	defer func() { // a damaged file must cost a description, not the server
		if cause := recover(); cause != nil {
			answer, err = "", fmt.Errorf("go-git: %v", cause)
		}
	}()
	storage := filesystem.NewStorageWithOptions(
		dotgit.NewRepositoryFilesystem(osfs.New(h.loc.GitDir), osfs.New(h.loc.CommonDir)),
		objectcache.NewObjectLRU(8*objectcache.MiByte),
		filesystem.Options{MaxOpenDescriptors: 8, AlternatesFS: osfs.New("/")},
	)
	defer func() { _ = storage.Close() }()
	repo, err := gogit.Open(storage, nil)
	if err != nil {
		return "", err
	}
	return question(repo)
}

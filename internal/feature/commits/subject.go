package commits

import (
	"context"
	"slices"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/git"
)

// reader describes the commits of one request to the judge. It reuses what it has read, as they share most files and their majordomus.yaml.
type reader struct {
	*Module
	// walk is nil until a subject is not in the cache.
	walk *git.Walk
	// file is the majordomus.yaml that was parsed last, and blob its id.
	file *config.Config
	blob string
}

func (r *reader) close() {
	if r.walk != nil {
		r.walk.Close()
	}
}

func (r *reader) subject(ctx context.Context, commit git.Commit) (subject evidence.Subject, err error) {
	if subject, known := r.subjects.get(commit.Tree); known {
		return subject, nil
	}
	if r.walk == nil {
		if r.walk, err = r.Stamper.Walk(ctx); err != nil {
			return subject, errUnreadable(err)
		}
	}
	listing, err := r.walk.List(ctx, commit.Tree)
	if err != nil {
		return subject, errUnreadable(err)
	}
	file, certain := r.fileOf(ctx, commit.ID, listing.Files)
	subject = verified.SubjectOf(listing, file)
	if certain {
		r.subjects.put(commit.Tree, subject, len(subject.Commands))
	}
	return subject, nil
}

// fileOf returns a commit's majordomus.yaml, or nil for a broken one. certain is false if git failed to read it: that must not be cached.
func (r *reader) fileOf(ctx context.Context, commit string, files []git.File) (_ *config.Config, certain bool) {
	i := slices.IndexFunc(files, func(file git.File) bool { return file.Path == config.FileName })
	if i >= 0 && files[i].Blob == r.blob {
		return r.file, true
	}
	var text []byte
	if i >= 0 {
		text = r.branch().FileAt(ctx, commit, config.FileName)
	}
	file, _ := config.Parse(text) // under a broken one, only exact proof counts
	if text != nil {
		r.file, r.blob = file, files[i].Blob
	}
	return file, i < 0 || text != nil
}

func errUnreadable(cause error) error {
	return fault.New(fault.Unmet, "its files cannot be listed: %v", cause)
}

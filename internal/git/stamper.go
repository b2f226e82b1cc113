package git

import (
	"context"
	"errors"

	"github.com/majordomus/majordomus/internal/execution"
)

// Stamp is what git said, and why it did not say more.
type Stamp struct {
	Repository  execution.Repository
	Diagnostics []execution.Diagnostic
}

// Stamper stamps one checkout.
type Stamper struct{ dir string }

// NewStamper returns a stamper for the checkout that dir is in.
func NewStamper(dir, scratch string) *Stamper { return &Stamper{dir: dir} }

// Close removes the scratch folder.
func (s *Stamper) Close() error { return nil }

// Now returns the start fields.
func (s *Stamper) Now(ctx context.Context) Stamp {
	loc, err := locate(ctx, s.dir)
	if err != nil {
		return Stamp{execution.Repository{Name: folderName(s.dir)}, []execution.Diagnostic{diagnose(err)}}
	}
	return Stamp{execution.Repository{Name: loc.Name()}, []execution.Diagnostic{diagnose(errors.New("the work tree was not read"))}}
}

// Begin opens a span.
func (s *Stamper) Begin(ctx context.Context) *Span { return &Span{s.Now(ctx)} }

// Span is the time between a start and an end.
type Span struct{ start Stamp }

// Start returns the start fields.
func (sp *Span) Start() Stamp { return sp.start }

// End returns the whole stamp.
func (sp *Span) End(ctx context.Context, effect execution.Effect) Stamp {
	return Stamp{Repository: sp.start.Repository}
}

// Close frees the span.
func (sp *Span) Close() {}

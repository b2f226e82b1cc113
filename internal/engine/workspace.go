package engine

import (
	"context"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/git"
)

// site is the checkout that a run works in, from its start stamp to its end stamp.
type site struct {
	span
	start git.Stamp
	// root is set for a throw-away checkout.
	root string
	// leave removes that. Repeating it is harmless.
	leave func()
}

// span gives the stamps at both ends of a run.
type span interface {
	Start() git.Stamp
	End(context.Context, execution.Effect) git.Stamp
	Close()
}

// givenSpan is that of a checkout which only the caller can see.
type givenSpan git.Stamp

func (s givenSpan) Start() git.Stamp                                { return git.Stamp(s) }
func (s givenSpan) End(context.Context, execution.Effect) git.Stamp { return git.Stamp(s) }
func (givenSpan) Close()                                            {}

// enter stamps the run's checkout, having made it if the run is isolated.
func (r *run) enter() (*site, error) {
	if revision := r.current.Load().Execution.Revision; revision != nil {
		return r.enterIsolated(*revision)
	}
	if stamp := r.admission.Stamp; stamp != nil {
		return siteOf(givenSpan{Repository: *stamp}), nil
	}
	return siteOf(r.engine.Stamper.Begin(r.ctx)), nil
}

func siteOf(s span) *site { return &site{span: s, start: s.Start(), leave: s.Close} }

func (r *run) enterIsolated(revision execution.Revision) (*site, error) {
	workspace, err := r.engine.Workspaces.Open(r.ctx, revision.Commit)
	if err != nil {
		return nil, err
	}
	s := siteOf(git.NewStamper(workspace.Root, workspace.Scratch()).Begin(r.ctx))
	s.root = workspace.Root
	s.start.Repository.Branch, s.start.Diagnostics = revision.Branch, append(workspace.Diagnostics, s.start.Diagnostics...)
	s.leave = func() {
		s.Close()
		if err := workspace.Remove(); err != nil {
			r.engine.Logger.Warn("a throw-away checkout stays until the next start", "path", workspace.Root, "error", err)
		}
	}
	return s, nil
}

// end returns the whole stamp, with what only the start could know.
func (s *site) end(ctx context.Context, effect execution.Effect) git.Stamp {
	defer s.leave()
	stamp, start := s.End(ctx, effect), s.start.Repository
	stamp.Repository.Subject, stamp.Repository.Branch, stamp.Repository.Redefined = start.Subject, start.Branch, start.Redefined
	return stamp
}

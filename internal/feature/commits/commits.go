// Package commits sets the commits and branches of the served checkout against their checks. The judge decides every cell.
package commits

import (
	"cmp"
	"context"
	"fmt"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/store"
)

// The ids of the capabilities.
const (
	ListID     = "commits.list"
	ShowID     = "commits.show"
	BranchesID = "commits.branches"
)

// Module answers for one server.
type Module struct {
	Store   *store.Store
	Judges  *evidence.Judges
	Stamper *git.Stamper
	// Root is the served checkout.
	Root string
	// Lag says why the server's policy or branches may be older than the team's.
	Lag func(context.Context) []execution.Diagnostic

	subjects cache[string, evidence.Subject]    // by tree
	based    cache[[2]string, evidence.Subject] // by the default branch's tip and commit
	contents cache[string, string]              // by commit
	leads    cache[[2]string, git.Lead]         // by base and commit
	judged   cache[question, judgement]
}

// Capabilities returns those of the module "commits".
func (m *Module) Capabilities() []*capability.Capability {
	return []*capability.Capability{
		capability.NewDirect(capability.Descriptor{
			ID: ListID, Title: "List commits against their checks", Effect: execution.Read, Role: auth.Viewer,
			Description: "Lists a branch's commits, newest first, each with its verdict and a cell for each check: exact, carried, failed, running or never run.",
		}, m.list),
		capability.NewDirect(capability.Descriptor{
			ID: ShowID, Title: "Show a commit", Effect: execution.Read, Role: auth.Viewer,
			Description: "Returns a commit, its content and its verdict under each gate. executions.list with that content finds its runs.",
		}, m.show),
		capability.NewDirect(capability.Descriptor{
			ID: BranchesID, Title: "List branches with unmerged work", Effect: execution.Read, Role: auth.Viewer,
			Description: "Lists the branches that are ahead of the default branch, newest first, each with the verdict of its head.",
		}, m.branches),
	}
}

func (m *Module) branch() git.Branch { return git.NewBranch(m.Root) }

// resolve returns the commit that a rev names, and a warning if the remote means another by that name.
func (m *Module) resolve(ctx context.Context, rev string) (commit string, _ []execution.Diagnostic, _ error) {
	if err := verified.RefuseHead(rev); err != nil {
		return "", nil, err
	}
	tip := m.branch().TipOf(ctx, rev)
	if tip.Commit == "" {
		return "", nil, cmp.Or[error](ctx.Err(), fault.New(fault.NotFound, "the server's checkout has no commit %.80q", rev).
			Suggest("Check its spelling, or push it and run `majordomus sync`."))
	}
	if tip.Rival == nil {
		return tip.Commit, nil, nil
	}
	return tip.Commit, []execution.Diagnostic{{
		Severity: execution.SeverityWarning, Code: "ref_stale",
		Summary: fmt.Sprintf("This is about the server's %s, at %.7s, but %s.", rev, tip.Commit, tip.Rival.Clause), Suggestion: tip.Rival.Remedy,
	}}, nil
}

func (m *Module) defaultBranch(ctx context.Context) (git.Ref, error) {
	ref, err := m.branch().Default(ctx)
	if err != nil && ctx.Err() == nil {
		return ref, fault.New(fault.Refused, "the served checkout's branches cannot be read: %v", err).Suggest("Serve a git checkout, or look at `majordomus doctor`.")
	}
	return ref, err
}

// lagging calls Lag in the background, as that takes as long as the rest of an answer. The function that it returns waits for the result.
func (m *Module) lagging(ctx context.Context) func() []execution.Diagnostic {
	lag := make(chan []execution.Diagnostic, 1)
	go func() { lag <- m.Lag(ctx) }()
	return func() []execution.Diagnostic { return append([]execution.Diagnostic{}, <-lag...) }
}

func describe(c git.Commit, content string) Commit {
	return Commit{ID: c.ID, Subject: c.Subject, Author: c.Author, Time: execution.At(c.At), Content: content, Parents: c.Parents}
}

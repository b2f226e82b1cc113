// Package checkout is the caller's own checkout, as the CLI and `majordomus mcp` speak for it.
// It makes each call be about that checkout and not the server's: its content, its task and its facts.
package checkout

import (
	"cmp"
	"context"
	"os"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/repository"
	"github.com/majordomus/majordomus/internal/git"
)

// Checkout is the worktree that this process stands in. Outside any, calls mean the server's own.
type Checkout struct {
	here git.Location
	// unreadable is set where there is a checkout, and git refuses it.
	unreadable error
}

// Here returns the checkout of the working folder.
func Here(ctx context.Context) Checkout {
	here, err := git.Locate(ctx, ".")
	if err != nil && git.InCheckout(".") {
		return Checkout{unreadable: fault.New(fault.Unavailable, "this checkout cannot be read: %v", err).Suggest("Run `git status` here, and mend what it reports.")}
	}
	return At(here)
}

// At returns the checkout at a location.
func At(here git.Location) Checkout { return Checkout{here: here} }

// Exists reports whether the process stands in a checkout, readable or not.
func (c Checkout) Exists() bool { return c.here.Root != "" || c.unreadable != nil }

// Root is empty where it is unknown.
func (c Checkout) Root() string { return c.here.Root }

// Caller returns who this process acts as, as far as it can know without the server.
func (c Checkout) Caller(ctx context.Context, kind execution.ActorKind) auth.Caller {
	agent := cmp.Or(os.Getenv("MAJORDOMUS_AGENT"), auth.CallerFrom(ctx).Actor.Agent)
	return auth.Caller{TaskID: c.Task(), Actor: execution.Actor{Kind: kind, Name: auth.LocalUser(), Agent: agent}}
}

// Is reports whether a server's status is of this very checkout.
func (c Checkout) Is(served execution.RepositoryStatus) bool {
	ours, ourErr := os.Stat(c.here.Root)
	theirs, theirErr := os.Stat(served.Checkout)
	_, announced := client.Discover(c.here.CommonDir) // two containers can agree in name and path
	return announced && host() == served.Host && ourErr == nil && theirErr == nil && os.SameFile(ours, theirs)
}

// IsServedBy reports whether a server stands beside this checkout. It asks each time, as another server may have taken the address.
func (c Checkout) IsServedBy(ctx context.Context, server *client.Client) (bool, error) {
	served, err := client.Persist[execution.RepositoryStatus](ctx, server, client.Request{Path: "/repository"})
	return err == nil && c.Is(served.Value), err
}

// Status describes this checkout, as repository.status does the served one.
func (c Checkout) Status(ctx context.Context) *execution.RepositoryStatus {
	stamper := git.NewStamper(c.here.Root, "")
	defer stamper.Close()
	return repository.StatusOf(ctx, stamper, host(), c.here.Root)
}

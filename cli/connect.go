package cli

import (
	"cmp"
	"context"
	"os"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git"
)

// rootCommitTimeout keeps a very long history from holding up every call.
const rootCommitTimeout = 2 * time.Second

// connect finds the server and returns its client. It makes no call.
func (a *app) connect(ctx context.Context) (*client.Client, error) {
	return a.connectAs(ctx, client.Options{
		Kind:   execution.ViaCLI,
		OnLost: func(err error) { a.warn(err.Error(), "Waiting for it to come back.") },
	})
}

func (a *app) connectAs(ctx context.Context, options client.Options) (*client.Client, error) {
	options.Token, options.Agent, options.User = os.Getenv("MAJORDOMUS_TOKEN"), os.Getenv("MAJORDOMUS_AGENT"), auth.LocalUser()
	here, locateErr := git.Locate(ctx, ".")

	if address := cmp.Or(a.url, os.Getenv("MAJORDOMUS_URL")); address != "" {
		if locateErr == nil {
			ctx, cancel := context.WithTimeout(ctx, rootCommitTimeout)
			defer cancel()
			options.Repository = git.NewHistory(here).RootCommit(ctx)
		}
		return client.New(address, options)
	}

	if locateErr != nil {
		return nil, fault.New(fault.Unavailable, "no server was named, and none can be looked up from here: %v", locateErr).
			Suggest("Start one with `majordomus serve` in your repository, or name one with --url or MAJORDOMUS_URL.")
	}
	options.Relocate = func() (string, bool) { return client.Discover(here.CommonDir) }
	address, ok := options.Relocate()
	if !ok {
		return nil, fault.New(fault.Unavailable, "no server is running for %s", here.Root).
			Suggest("Start one with `majordomus serve`, or name one with --url or MAJORDOMUS_URL.")
	}
	return client.New(address, options)
}

package cli

import (
	"cmp"
	"context"
	"os"
	"time"

	application "github.com/majordomus/majordomus/internal/app"

	"github.com/majordomus/majordomus/internal/feature/command"
	"github.com/majordomus/majordomus/internal/local/report"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/local/checkout"
)

// rootCommitTimeout keeps a very long history from holding up every call.
const rootCommitTimeout = 2 * time.Second

// noServer is the error when no server is named, and none runs for the repository.
type noServer struct{ error }

func (n noServer) Unwrap() error { return n.error }

// namesServer reports whether a flag, the environment or a login says which server is meant.
func (a *app) namesServer(site application.Site) bool {
	if a.url != "" || os.Getenv("MAJORDOMUS_URL") != "" || site.Git == nil {
		return true
	}
	login, err := client.LoadLogin(site.Git.CommonDir)
	return err != nil || (login.URL != "" && !login.Local)
}

// connect finds the server and returns its client. It makes no call.
func (a *app) connect(ctx context.Context) (*client.Client, error) {
	return a.connectAs(ctx, client.Options{
		Kind:   execution.ViaCLI,
		OnLost: func(err error) { a.warn(err.Error(), "Waiting for it to come back.") },
	})
}

func (a *app) connectAs(ctx context.Context, options client.Options) (*client.Client, error) {
	return a.connectFrom(ctx, ".", options)
}

// connectFrom finds the server by --url, MAJORDOMUS_URL, the login of the
// repository in dir, then as the one that runs for that repository.
func (a *app) connectFrom(ctx context.Context, dir string, options client.Options) (*client.Client, error) {
	options.Token = os.Getenv("MAJORDOMUS_TOKEN")
	options.Agent = os.Getenv("MAJORDOMUS_AGENT")
	options.User = auth.LocalUser()
	options.Job = a.ciJob()
	options.Secrets = command.SecretsOfParent(os.Environ())
	address := cmp.Or(a.url, os.Getenv("MAJORDOMUS_URL"))
	here, err := git.Locate(ctx, dir)
	options.Task = checkout.At(here).Task
	if err != nil && address != "" {
		return client.New(address, options)
	} else if err != nil {
		return nil, fault.New(fault.Unavailable, "no server was named, and none can be looked up from here: %v", err).
			Suggest("Start one with `majordomus serve` in your repository, or name one with --url or MAJORDOMUS_URL.")
	}

	options.Unheard = func() []string { return report.Unheard(report.FolderIn(here.DataDir())) }
	var login client.Login
	if address == "" || options.Token == "" {
		if login, err = client.LoadLogin(here.CommonDir); err != nil {
			return nil, err
		}
	}
	if !login.Local {
		address = cmp.Or(address, login.URL)
	}
	if address != "" {
		options.Repository = rootCommit(ctx, here)
	} else {
		options.Relocate = func() (string, bool) { return client.Discover(here.CommonDir) }
		var running bool
		if address, running = options.Relocate(); !running {
			return nil, noServer{fault.New(fault.Unavailable, "no server is running for %s", here.Root).
				Suggest("Start one with `majordomus serve`, or name one with `majordomus login URL`, --url or MAJORDOMUS_URL.")}
		}
	}
	options.Token = cmp.Or(options.Token, login.TokenFor(here.CommonDir, address))
	return client.New(address, options)
}

// ciJob returns the CI job that this process runs in, or nil. Its ID token goes only to a server that --url or MAJORDOMUS_URL names.
func (a *app) ciJob() *client.Job {
	if cmp.Or(a.url, os.Getenv("MAJORDOMUS_URL")) == "" {
		return nil
	}
	return client.JobIn(os.Getenv)
}

func rootCommit(ctx context.Context, here git.Location) string {
	ctx, cancel := context.WithTimeout(ctx, rootCommitTimeout)
	defer cancel()
	return git.NewHistory(here).Identity(ctx)
}

// tokenIn returns the token that calls from dir would carry, whether or not a server is found.
func tokenIn(ctx context.Context, dir string) string {
	if token := os.Getenv("MAJORDOMUS_TOKEN"); token != "" {
		return token
	}
	here, err := git.Locate(ctx, dir)
	if err != nil {
		return ""
	}
	login, _ := client.LoadLogin(here.CommonDir) // connect reports a damaged login
	return login.Token
}

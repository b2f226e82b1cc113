package cli

import (
	"cmp"
	"context"
	"errors"
	"net/url"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	application "github.com/majordomus/majordomus/internal/app"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/server"
)

func newServeCommand(a *app) *cobra.Command {
	var options serveOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Start the server and the Cockpit for this repository",
		Long: `Start the server beside a git repository. It prints its address on stdout once
it is ready, and logs to stderr.

Callers need a token with --auth or --identity, with MAJORDOMUS_ADMIN_TOKEN, once
any token is stored, and on an address beyond loopback. If there is then no admin
token, it makes one and logs it once.

Ctrl-C or SIGTERM stops it. What is running is interrupted once --drain has
passed, and what is queued runs at the next start.`,
		Example: `  majordomus serve
  majordomus serve --repo /srv/shop --auth --sync 1m --keep-logs 90d --public-url https://example.com/majordomus`,
		Args: needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if options.concurrency < 1 {
				if cmd.Flags().Changed("concurrency") {
					return usageError(cmd, "--concurrency must be at least 1")
				}
				options.concurrency = max(4, runtime.NumCPU())
			}
			return a.serve(cmd.Context(), options)
		},
	}
	options.declare(cmd)
	return cmd
}

func (a *app) serve(ctx context.Context, options serveOptions) (err error) {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)

	logger, err := options.logger(a.json)
	if err != nil {
		return err
	}
	var public *url.URL
	if options.publicURL != "" {
		if public, err = server.ParsePublicURL(options.publicURL); err != nil {
			return err
		}
	}
	settings, err := options.forApp(ctx, logger)
	if err != nil {
		return err
	}
	listener, err := server.Listen(ctx, options.listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	address, private := server.LocalURL(listener)
	if !private {
		settings.Access.Required = true
	}
	settings.URL = address
	settings.PublicURL = address + "/"
	if public != nil {
		settings.PublicURL, settings.HasPublicURL = public.String(), true
	}

	site := settings.Site
	served, err := application.Open(ctx, settings)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, served.Close()) }()

	if site.Git == nil {
		logger.Warn("executions will name no commit", "cause", site.NoGit)
	} else if withdraw, err := client.Announce(site.Git.CommonDir, address); err != nil {
		logger.Warn("the CLI will need --url to find this server", "cause", err)
	} else {
		defer withdraw()
	}

	web := server.New(served, public)
	failed := make(chan error, 1)
	stallTimeout := cmp.Or(time.Duration(options.stallTimeout), server.DefaultStallTimeout)
	go func() { failed <- web.Serve(listener, stallTimeout) }()
	cockpit := settings.PublicURL + "cockpit/"
	if public != nil && !served.Keyring.Required() {
		logger.Warn("requests through a proxy will be refused until the server is started with --auth")
	}
	logger.Info("serving", "checkout", site.Root, "data", site.Data, "auth", served.Keyring.Required(), "cockpit", cockpit)
	a.out.Linef("%s", address)

	// HTTP outlives the engine, so that watchers see their runs end.
	defer web.Shutdown()
	attached, drain := served.Store.Attached(), time.Duration(options.drain)
	select {
	case err = <-failed:
	case <-signals:
	case <-attached.Done():
		// No run can be recorded any more. HTTP stays, to say why and to give a backup.
		why := fault.From(context.Cause(attached))
		logger.Error(why.Message, "data", site.Data, "url", address, "suggestion", why.Suggestion)
		if signalled := stopEngine(ctx, served, drain, signals); !signalled {
			select {
			case err = <-failed:
			case <-signals:
			}
		}
		return err
	}
	logger.Info("stopping", "drain", drain)
	stopEngine(ctx, served, drain, signals)
	return err
}

// stopEngine gives what runs some time to finish, which a signal cuts short.
func stopEngine(ctx context.Context, served *application.App, drain time.Duration, signals <-chan os.Signal) (signalled bool) {
	draining, cutShort := context.WithTimeout(ctx, drain)
	defer cutShort()
	stopped := make(chan struct{})
	go func() {
		defer close(stopped)
		served.Engine.Shutdown(draining)
	}()
	select {
	case <-stopped:
		return false
	case <-signals:
		cutShort()
		<-stopped
		return true
	}
}

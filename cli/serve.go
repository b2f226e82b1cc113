package cli

import (
	"context"
	"errors"
	"log/slog"
	"os"
	"os/signal"
	"runtime"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	application "github.com/majordomus/majordomus/internal/app"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/server"
)

type serveOptions struct {
	listen, repo, data string
	concurrency        int
	drain              time.Duration
}

func newServeCommand(a *app) *cobra.Command {
	var options serveOptions
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Start the server and the Cockpit for this repository",
		Long: `Start the server beside a git repository. It prints its address on stdout once
it is ready, and logs to stderr.

Ctrl-C or SIGTERM stops it. What is running is interrupted once --drain has
passed, and what is queued runs at the next start.`,
		Example: `  majordomus serve
  majordomus serve --repo /srv/shop --listen 127.0.0.1:8080 --drain 5m`,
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
	flags := cmd.Flags()
	flags.StringVar(&options.listen, "listen", "", "the `HOST:PORT` to listen on (default: "+server.DefaultAddress+", or a free port if that is taken)")
	flags.StringVar(&options.repo, "repo", ".", "serve the checkout that holds `DIR`")
	flags.StringVar(&options.data, "data", "", "keep the database in `DIR` (default: majordomus in the git folder)")
	flags.IntVar(&options.concurrency, "concurrency", 0, "run up to `N` read-only commands at once (default: the number of cores, at least 4)")
	flags.DurationVar(&options.drain, "drain", 0, "when stopping, give running commands this long to finish")
	_ = cmd.MarkFlagDirname("repo")
	_ = cmd.MarkFlagDirname("data")
	return cmd
}

func (a *app) serve(ctx context.Context, options serveOptions) (err error) {
	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)

	logger := slog.New(slog.NewTextHandler(os.Stderr, nil))
	site, err := application.FindSite(ctx, options.repo, options.data)
	if err != nil {
		return err
	}
	listener, err := server.Listen(ctx, options.listen)
	if err != nil {
		return err
	}
	defer listener.Close()
	url := "http://" + listener.Addr().String()

	served, err := application.Open(ctx, application.Options{Site: site, URL: url, Concurrency: options.concurrency, Logger: logger})
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, served.Close()) }()

	if site.Git == nil {
		logger.Warn("executions will name no commit", "cause", site.NoGit)
	} else if withdraw, err := client.Announce(site.Git.CommonDir, url); err != nil {
		logger.Warn("the CLI will need --url to find this server", "cause", err)
	} else {
		defer withdraw()
	}

	web := server.New(served)
	failed := make(chan error, 1)
	go func() { failed <- web.Serve(listener) }()
	logger.Info("serving", "checkout", site.Root, "data", site.Data, "cockpit", url+"/cockpit/")
	a.out.Linef("%s", url)

	select {
	case err = <-failed:
	case <-signals:
	}
	logger.Info("stopping", "drain", options.drain)
	draining, cutShort := context.WithTimeout(ctx, options.drain)
	defer cutShort()
	go func() {
		select {
		case <-signals:
			cutShort()
		case <-draining.Done():
		}
	}()
	// HTTP outlives the engine, so that watchers see their runs end.
	served.Engine.Shutdown(draining)
	web.Shutdown()
	return err
}

package cli

import (
	"cmp"
	"context"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	application "github.com/majordomus/majordomus/internal/app"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/dispatch"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/local/report"
	"github.com/majordomus/majordomus/internal/local/worker"
)

type workerOptions struct {
	worker.Worker
	logOptions
	repo  string
	drain span
}

func newWorkerCommand(a *app) *cobra.Command {
	options := &workerOptions{}
	cmd := &cobra.Command{
		Use:   "worker --queue NAME",
		Short: "Run a queue's commands on this machine",
		Long: `Take executions from a queue, and run each in a throw-away checkout made from
this clone, which fetches what it lacks. It needs a token of the role worker, and
the commands' secrets in its environment. It prints its id once it is ready.

Ctrl-C or SIGTERM stops it. What is running is interrupted once --drain has passed.`,
		Example: `  git clone https://example.com/shop.git && cd shop
  MAJORDOMUS_URL=https://example.com/majordomus MAJORDOMUS_TOKEN=… majordomus worker --queue big --concurrency 4`,
		Args: needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if !config.IsName(options.Queue) {
				return usageError(cmd, "--queue must name a queue of majordomus.yaml, in lower-case letters, digits and hyphens")
			} else if options.Concurrency < 1 {
				return usageError(cmd, "--concurrency must be at least 1")
			}
			return a.work(cmd.Context(), options)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&options.Queue, "queue", "", "the `NAME` of the queue")
	flags.IntVar(&options.Concurrency, "concurrency", 1, "run up to `N` commands at once")
	flags.StringVar(&options.repo, "repo", ".", "use the clone in `DIR`")
	flags.Var(&options.drain, "drain", "when stopping, give running commands this long to finish")
	options.declare(cmd)
	temporalFlags(cmd, &options.Temporal, "Temporal's `HOST:PORT` (default: the server's)", "the server's")
	return cmd
}

func (a *app) work(ctx context.Context, options *workerOptions) (err error) {
	w := &options.Worker
	if w.Logger, err = options.logger(a.json); err != nil {
		return err
	}
	site, err := application.FindSite(ctx, options.repo, "")
	if err != nil || site.Git == nil {
		return fault.New(fault.InvalidInput, "a worker needs a clone of the repository: %v", cmp.Or(err, site.NoGit)).Suggest("Run it in one, or name one with --repo.")
	}
	connect := func(ctx context.Context) (*client.Client, error) {
		return a.connectFrom(ctx, site.Root, client.Options{Kind: execution.ViaCLI})
	}
	w.Reporter = report.Reporter{
		Folder: filepath.Join(site.Data, "worker-reports"), Environ: os.Environ(), Connect: connect,
		Token: func() string { return tokenIn(ctx, site.Root) },
	}
	w.Workspaces = git.NewWorkspaces(site.Root, site.Data)

	signals := make(chan os.Signal, 2)
	signal.Notify(signals, os.Interrupt, syscall.SIGTERM)
	defer signal.Stop(signals)
	polling, stopPolling := context.WithCancel(ctx)
	defer stopPolling()
	life, interrupt := context.WithCancel(ctx)
	defer interrupt()
	go func() {
		<-signals
		w.Logger.Info("stopping", "drain", time.Duration(options.drain))
		stopPolling()
		select {
		case <-signals:
		case <-time.After(time.Duration(options.drain)):
		}
		interrupt()
	}()
	return w.Run(polling, life, func(id string) {
		w.Logger.Info("polling", "queue", w.Queue, "concurrency", w.Concurrency, "temporal", w.Temporal.Address, "clone", site.Root)
		a.out.Linef("%s", id)
	})
}

func newQueuesCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "queues", Short: "List the queues and their workers", Args: needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return show(cmd.Context(), a, client.Request{Path: "/queues"}, a.printQueues)
		},
	}
}

func (a *app) printQueues(list dispatch.List) {
	for _, q := range list.Items {
		a.out.Line(terminal.Bold.Of(q.Name), terminal.Plain.Of(fmt.Sprintf(": %d queued; runs %s", q.Queued, strings.Join(q.Commands, ", "))))
		for _, w := range q.Workers {
			doing := strings.Join(w.Running, " ")
			if doing == "" {
				doing = "asked for work " + ago(w.PolledAt.Time)
			}
			a.out.Linef("  %s  %s", w.ID, doing)
		}
		if len(q.Workers) == 0 {
			a.out.Linef("  no worker")
		}
	}
	switch {
	case list.Temporal == nil:
		a.warn("the server has no Temporal, and so no workers", "Start it with --temporal HOST:PORT.")
	case list.Temporal.Problem != "":
		a.warn("Temporal cannot be used: "+list.Temporal.Problem, "Executions for workers stay queued until it can.")
	case len(list.Items) == 0:
		a.note(terminal.Dim.Of("No command has a `queue`."))
	}
}

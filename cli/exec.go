package cli

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"os/signal"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/majordomus/majordomus/internal/local/checkout"

	"github.com/spf13/cobra"

	application "github.com/majordomus/majordomus/internal/app"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/command"
	"github.com/majordomus/majordomus/internal/local/report"
	"github.com/majordomus/majordomus/internal/process"
)

const (
	// openPatience is how long a command is held back for a server that does not answer.
	openPatience = 3 * time.Second
	// restartPatience is how long a report waits for a server that was there when the run began, and may be restarting.
	restartPatience = 5 * time.Second
	// requiredPatience is how long --require-report waits for the server.
	requiredPatience = 10 * time.Second
)

type execOptions struct {
	variant, input       string
	requireReport, flush bool
}

func newExecCommand(a *app) *cobra.Command {
	var opts execOptions
	cmd := &cobra.Command{
		Use:   "exec NAME [KEY=VALUE...] | exec -- ARGV...",
		Short: "Run a command in this checkout, and report it to the server",
		Long: `Run a command from this checkout's majordomus.yaml, or any program, here, and
report it live. The terminal, the output and the exit code pass through. A
summary on stderr says whether the run is evidence for ` + "`verified`" + `.

If the server cannot be reached or refuses the token, the command still runs.
Its report waits on disk, and goes up with the next exec or with --flush.`,
		Example: `  majordomus exec test
  majordomus exec --variant linux --require-report test
  majordomus exec -- npm update
  majordomus exec --flush`,
		RunE: func(cmd *cobra.Command, args []string) error {
			reporter, err := a.reporter(cmd.Context(), execution.ViaCLI)
			if err != nil {
				return err
			}
			if opts.flush && len(args) == 0 {
				return a.flush(cmd.Context(), reporter)
			}
			job, err := opts.job(cmd, reporter, args)
			if err != nil {
				return err
			}
			job.Caller = checkout.Here(cmd.Context()).Caller(cmd.Context(), execution.ViaCLI)
			return a.exec(cmd.Context(), reporter, job, opts.requireReport)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.variant, "variant", "", "the `NAME` of what sets this run apart from others of its command, such as linux")
	flags.StringVar(&opts.input, "input", "{}", "the parameters as a `JSON` object; @FILE reads a file")
	flags.BoolVar(&opts.requireReport, "require-report", false, "fail if the report does not reach the server")
	flags.BoolVar(&opts.flush, "flush", false, "send the reports that wait on disk")
	return cmd
}

// reporter returns a Reporter for the caller's checkout.
func (a *app) reporter(ctx context.Context, kind execution.ActorKind) (*report.Reporter, error) {
	site, err := application.FindSite(ctx, ".", "")
	environ := os.Environ()
	if a.url != "" {
		environ = append(environ, "MAJORDOMUS_URL="+a.url)
	}
	return &report.Reporter{
		Root: site.Root, Folder: report.FolderIn(site.Data), Environ: environ, NamesNoServer: !a.namesServer(site),
		Token:   func() string { return cmp.Or(tokenIn(ctx, site.Root), a.ciJob().Secret()) },
		Connect: func(ctx context.Context) (*client.Client, error) { return a.connectAs(ctx, client.Options{Kind: kind}) },
	}, err
}

func (opts execOptions) job(cmd *cobra.Command, reporter *report.Reporter, args []string) (job report.Job, err error) {
	job.Variant = opts.variant
	switch dash := cmd.ArgsLenAtDash(); {
	case len(args) == 0 || args[0] == "":
		return job, usageError(cmd, "there is nothing to run: name a command, or put a program after --")
	case dash > 0:
		return job, usageError(cmd, "give either the NAME of a command or a program after --, not both")
	case dash == 0:
		job, err = argvJob(reporter, args...)
		job.Variant = opts.variant
		return job, err
	}
	declared, err := reporter.Commands().Get(command.Module + "." + strings.TrimPrefix(args[0], command.Module+"."))
	if fault.Is(err, fault.NotFound) {
		return job, fault.From(err).Suggest("%s To run a program, put -- before it.", fault.From(err).Suggestion)
	} else if err != nil {
		return job, err
	}
	fields, err := readInput(opts.input, cmd.InOrStdin())
	if err != nil {
		return job, err
	}
	job.Capability = declared.ID
	job.Input, err = buildInput(declared.Descriptor, fields, args[1:])
	return job, err
}

// argvJob runs a program in the folder that the caller stands in.
func argvJob(reporter *report.Reporter, argv ...string) (job report.Job, err error) {
	job.Argv = argv
	if job.Dir, err = filepath.Abs("."); err == nil {
		job.Dir, err = filepath.EvalSymlinks(job.Dir)
	}
	if err == nil {
		job.Dir, err = filepath.Rel(reporter.Root, job.Dir)
	}
	return job, err
}

func (a *app) exec(ctx context.Context, reporter *report.Reporter, job report.Job, requireReport bool) error {
	x, delivery, err := a.runHere(ctx, reporter, job, requireReport)
	if err != nil {
		return err
	}
	if err := a.concludeExec(ctx, x, delivery); err != nil {
		return err
	}
	if x.State == execution.Succeeded && requireReport && delivery.Err != nil {
		if code := exitCodeOf(fault.From(delivery.Err).Code); code == exitRefused {
			return code
		}
		return exitUnavailable
	}
	return exitLike(x)
}

// runHere runs a job at our terminal, and delivers its report and those that waited.
func (a *app) runHere(ctx context.Context, reporter *report.Reporter, job report.Job, requireReport bool) (execution.Execution, report.Delivery, error) {
	running, stop := a.interruption.context(ctx, syscall.SIGHUP)
	defer stop()
	// With SIGPIPE caught, a write to a closed pipe returns an error, and does not end this program.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
	running, cancel := context.WithCancel(running)
	defer cancel()
	job.Attach = a.passThrough(cancel)

	run, err := reporter.Prepare(running, job)
	if err != nil {
		return execution.Execution{}, report.Delivery{}, err
	}
	defer run.Close()
	const goesOn = "The command runs all the same, and its report waits on disk."
	opening, opened := context.WithTimeoutCause(running, openPatience, fault.New(fault.Unavailable, "the server does not answer"))
	_, openErr := run.Open(opening)
	opened()
	if openErr != nil {
		a.warn(openErr.Error(), goesOn)
	}
	x := run.Execute(running, func(err error) { a.warn(err.Error(), goesOn) })

	// From here a signal only cuts the waiting short.
	delivering, stopDelivering := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stopDelivering()
	var patience time.Duration
	if requireReport {
		patience = requiredPatience
	} else if openErr == nil {
		patience = restartPatience
	}
	delivery := run.Deliver(delivering, patience)
	if delivery.Err == nil {
		if flushed, _ := reporter.Flush(delivering, 0); foundReports(flushed) {
			a.tellFlushed(flushed)
		}
	}
	x.ID = delivery.Receipt.ID
	a.interruption.atCommand = run.Interrupted
	return x, delivery, nil
}

// passThrough connects a command to our own stdin, outputs and terminal.
func (a *app) passThrough(onClosedPipe func()) func(*process.Spec) {
	out := a.out
	if a.json {
		out = a.err
	}
	// If our stdout and stderr are one file, the command's are merged too, which keeps their order.
	// Not at a terminal: there its stderr must stay a pipe, or it could have no pager.
	merged := !out.IsTerminal() && sameFile(os.Stdout, os.Stderr)
	return func(spec *process.Spec) {
		spec.Stdin, spec.Terminal, spec.Screen = os.Stdin, true, out.IsTerminal()
		spec.Stdout = io.MultiWriter(spec.Stdout, neverFailing{out, onClosedPipe})
		spec.Stderr = io.MultiWriter(spec.Stderr, neverFailing{a.err, onClosedPipe})
		if merged {
			spec.MergeStreams()
		}
	}
}

func sameFile(a, b *os.File) bool {
	first, firstErr := a.Stat()
	second, secondErr := b.Stat()
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}

// neverFailing drops its writer's errors, so that a MultiWriter still feeds the log when our stdout or stderr is broken.
type neverFailing struct {
	to           io.Writer
	onClosedPipe func()
}

func (f neverFailing) Write(p []byte) (int, error) {
	if _, err := f.to.Write(p); errors.Is(err, syscall.EPIPE) {
		f.onClosedPipe() // as in `exec -- yes | head`, which would never end
	}
	return len(p), nil
}

package cli

import (
	"context"
	"encoding/json"
	"os"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/advisor"
)

type runOptions struct {
	name        string
	assignments []string
	fields      map[string]json.RawMessage
	detach      bool
}

func newRunCommand(a *app) *cobra.Command {
	var opts runOptions
	var input string
	cmd := &cobra.Command{
		Use:   "run NAME [KEY=VALUE...]",
		Short: "Run a command on the server, and see what it changed",
		Long: `Run a command from majordomus.yaml, or any capability by its id, in the
server's checkout. Each KEY=VALUE sets a parameter, and wins over --input.

The log is shown live. A summary follows on stderr: the result, the commit
that it ran on, and the paths that it changed. With --json the log goes to
stderr, and stdout gets the finished execution.

The exit code is the command's own, 124 after a timeout, or 130 after a
cancel. Ctrl-C cancels the run and waits for its end; a second one leaves.`,
		Example: `  majordomus run test
  majordomus run test package=./server/...
  majordomus run deploy --input @release.json
  id=$(majordomus run soak --detach)`,
		Args:              needsAtLeast("NAME"),
		ValidArgsFunction: a.completer(suggestRun),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			opts.name, opts.assignments = args[0], args[1:]
			if opts.fields, err = readInput(input, cmd.InOrStdin()); err != nil {
				return err
			}
			return runRun(cmd.Context(), a, opts)
		},
	}
	cmd.Flags().StringVar(&input, "input", "{}", "the input as a `JSON` object; @FILE reads a file, and - reads stdin")
	cmd.Flags().BoolVarP(&opts.detach, "detach", "d", false, "print the execution's id and do not wait")
	return cmd
}

func runRun(ctx context.Context, a *app, opts runOptions) error {
	server, err := a.connect(ctx)
	if err != nil {
		return err
	}
	described, err := server.Capability(ctx, capabilityID(opts.name))
	if err != nil {
		return err
	}
	r := a.newRun(server, described.Value)
	input, err := buildInput(r.capability, opts.fields, opts.assignments)
	if err != nil {
		return err
	}
	request := execution.Request{Capability: r.capability.ID, Input: input}
	if opts.detach {
		return r.detach(ctx, request)
	}
	return r.attend(ctx, request)
}

// run is one execution, seen from the terminal that starts it.
type run struct {
	*app
	server     *client.Client
	capability capability.Descriptor
	// ref is the revision of `verify --rev`, whose checks each run in a throw-away checkout.
	ref string
	// conclude prints the result, given the execution as its events told it.
	conclude func(context.Context, execution.Execution) error
}

func (a *app) newRun(server *client.Client, d capability.Descriptor) *run {
	r := &run{app: a, server: server, capability: d}
	r.conclude = r.printResult
	return r
}

func (r *run) detach(ctx context.Context, request execution.Request) error {
	// A queued execution has no stamp yet, so this is how the checkout stands now.
	served, err := r.server.Repository(ctx)
	if err != nil {
		return err
	}
	started, err := r.server.Start(ctx, request)
	if err != nil {
		return err
	}
	verb := "Started"
	if started.Value.Awaiting != "" {
		verb = "Asked to run"
	}
	r.announce(ctx, verb, started.Value, served.Value)
	r.noteAwaiting(started.Value)
	r.note(terminal.Dim.Of("Follow it with `majordomus executions log --follow " + started.Value.ID + "`."))
	if r.json {
		return r.printJSON(started.JSON)
	}
	r.out.Linef("%s", started.Value.ID)
	return nil
}

// attend sees the execution to its end, and turns signals into a cancel.
func (r *run) attend(ctx context.Context, request execution.Request) error {
	// Signals are caught before the start, or a Ctrl-C could end this program and leave the run going.
	signals := make(chan os.Signal, 2)
	stopNotifying := r.interruption.notify(signals)
	defer stopNotifying()
	ctx, stop := context.WithCancel(ctx)
	defer stop()

	id, done := make(chan string, 1), make(chan error, 1)
	go func() { done <- r.startAndWatch(ctx, request, id) }()

	select {
	case err := <-done:
		return err
	case <-signals:
		r.clearEcho()
		r.note(terminal.Yellow.Of("Cancelling."), terminal.Dim.Of(" Press Ctrl-C again to leave without waiting."))
		go r.cancel(ctx, id)
	}
	select {
	case err := <-done:
		return err
	case <-signals:
		r.clearEcho()
		r.warn("left before the execution ended", "`majordomus executions list` shows how it stands.")
		return exitCancelled
	}
}

// clearEcho steps past the "^C" that a terminal prints.
func (r *run) clearEcho() {
	if r.err.IsTerminal() {
		_, _ = r.err.Write([]byte{'\n'})
	}
}

func (r *run) cancel(ctx context.Context, id <-chan string) {
	select {
	case <-ctx.Done():
	case id := <-id:
		if _, err := r.server.Cancel(ctx, id); err != nil && ctx.Err() == nil {
			r.warn("cannot cancel "+id+": "+err.Error(), fault.From(err).Suggestion)
		}
	}
}

func (r *run) startAndWatch(ctx context.Context, request execution.Request, id chan<- string) error {
	started, err := r.server.Start(ctx, request)
	if err != nil {
		return err
	}
	id <- started.Value.ID

	x, err := r.watch(ctx, started.Value)
	if err != nil {
		return lostTrack(x.ID, err)
	}
	return r.conclude(ctx, x)
}

func (r *run) printResult(ctx context.Context, x execution.Execution) error {
	if r.json {
		record, err := r.server.Wait(ctx, x.ID)
		if err != nil {
			r.summarize(x, r.server.CockpitURL(x.ID))
			return lostTrack(x.ID, err)
		}
		if err := r.printJSON(record.JSON); err != nil {
			return err
		}
		r.summarize(record.Value, r.server.CockpitURL(x.ID))
		return exitLike(x)
	}

	// Only the record has the changed paths. If the server has stopped since
	// its last event, the summary goes without them.
	if record, err := r.server.Execution(ctx, x.ID); err == nil {
		x = record.Value
	}
	if x.Capability == advisor.ConsultID {
		r.printConsultations(x.Output)
	} else if r.capability.Kind != capability.Process && len(x.Output) > 0 {
		r.out.Model(x.Output)
	}
	r.summarize(x, r.server.CockpitURL(x.ID))
	if x.Evidence && x.NotCounted != "" {
		r.note(terminal.Yellow.Of("Not evidence"), terminal.Plain.Of(": it "+x.NotCounted+"."))
	}
	return exitLike(x)
}

// lostTrack words an error in following a run, so that it is not taken for the run's failure.
func lostTrack(id string, err error) error {
	failure := fault.From(err).Suggest("The run may go on. `majordomus executions show %s` tells how it went.", id)
	failure.ExecutionID = id
	return failure
}

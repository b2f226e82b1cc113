package report

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/command"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/journal"
	"github.com/majordomus/majordomus/internal/process"
	"github.com/majordomus/majordomus/internal/secret"
)

// heartbeat is also the longest that a cancel takes to arrive.
const heartbeat = time.Second

var errCancelled = errors.New("cancelled")

// Run is one job, from its start stamp to the delivery of its report.
type Run struct {
	stamper *git.Stamper
	span    *git.Span
	// workspace is nil unless the checkout was made for the run.
	workspace *git.Workspace

	runner      command.Runner
	command     *config.Command
	input       command.Input
	masker      *secret.Masker
	childToken  string
	diagnostics []execution.Diagnostic

	// record is the execution as this side knows it. Only the server knows its id.
	record execution.Execution
	sender *sender
	// noSpool says why nothing can be reported.
	noSpool error

	// Interrupted says that Ctrl-C was pressed while the command had the terminal.
	Interrupted bool
}

func (r *Run) warn(code, summary string) {
	r.diagnostics = append(r.diagnostics, execution.Diagnostic{Severity: execution.SeverityWarning, Code: code, Summary: summary})
}

// Open tells the server of the run. The run can go on whether or not that works.
func (r *Run) Open(ctx context.Context) (execution.Receipt, error) {
	if r.noSpool != nil {
		return execution.Receipt{}, r.noSpool
	}
	err := r.sender.open(ctx)
	r.sender.doubtful = err != nil
	return r.sender.receipt, err
}

// Execute runs the job, reporting as it goes, and returns how it ended. The end of ctx cancels it.
// onTrouble is told when reporting starts to fail.
func (r *Run) Execute(ctx context.Context, onTrouble func(error)) execution.Execution {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	if server := r.sender.server; server != nil {
		r.masker = r.masker.With(server.Token())
		r.runner.CallbackEnv = []string{"MAJORDOMUS_URL=" + server.URL()}
		if id := r.sender.receipt.ID; id != "" {
			r.runner.CallbackEnv = append(r.runner.CallbackEnv, "MAJORDOMUS_TOKEN="+r.childToken, "MAJORDOMUS_EXECUTION="+id)
		}
	}
	if r.noSpool == nil {
		sending, stopSending := context.WithCancel(context.WithoutCancel(ctx))
		var sender sync.WaitGroup
		sender.Go(func() { r.sendLive(sending, stop, onTrouble) })
		defer sender.Wait()
		defer stopSending()
	}

	diary := journal.New(r.note, r.masker, time.Now)
	for _, diagnostic := range r.diagnostics {
		diary.Diagnose(diagnostic)
	}
	output, err := r.runCommand(ctx, stop, diary)
	r.Interrupted = errors.Is(err, process.ErrInterrupted)
	end := r.span.End(ctx, r.record.Effect)
	for _, diagnostic := range end.Diagnostics {
		diary.Diagnose(diagnostic)
	}
	if r.workspace != nil {
		if err := r.workspace.Remove(); err != nil {
			diary.Diagnose(execution.Diagnostic{Severity: execution.SeverityWarning, Code: "checkout_left", Summary: "Its checkout stays until the worker's next start: " + err.Error()})
		}
	}
	r.note(diary.Close())
	r.finish(output, err, end.Repository)
	return r.record
}

func (r *Run) runCommand(ctx context.Context, stop context.CancelCauseFunc, diary *journal.Journal) (*command.Output, error) {
	if limit := r.command.Timeout; limit > 0 {
		defer time.AfterFunc(limit, func() { stop(capability.TimedOut(r.record.Capability, limit)) }).Stop()
	}
	output, err := r.runner.Run(ctx, diary, r.command, r.input)
	if cause := context.Cause(ctx); err != nil && cause != nil && !fault.Is(cause, fault.Timeout) && !fault.Is(cause, fault.Interrupted) {
		err = errCancelled
	}
	return output, err
}

func (r *Run) sendLive(ctx context.Context, stop context.CancelCauseFunc, onTrouble func(error)) {
	troubled := r.sender.receipt.ID == ""
	for {
		grown := r.sender.spool.grown
		if troubled {
			grown = nil
		}
		select {
		case <-grown:
		case <-time.After(heartbeat):
		case <-ctx.Done():
			return
		}
		err := r.sender.push(ctx)
		if r.sender.receipt.Cancelled {
			stop(errCancelled)
		}
		if ctx.Err() != nil {
			return
		}
		if err != nil && !troubled {
			onTrouble(err)
		}
		if troubled = err != nil; troubled && !Passing(err) {
			return
		}
	}
}

// note adds events to the record and to the spool.
func (r *Run) note(events []execution.Event) {
	entries := make([]entry, len(events))
	for i, e := range events {
		r.record = r.record.Apply(e)
		reported := execution.ReportedEvent{Timestamp: &e.Timestamp, Type: e.Type, Data: e.Data}
		if !utf8.ValidString(e.Data.Text) {
			reported.Bytes, reported.Data.Text = []byte(e.Data.Text), ""
		}
		entries[i].Event = &reported
	}
	if r.noSpool == nil {
		r.sender.spool.append(entries...)
	}
}

func (r *Run) finish(output *command.Output, err error, stamp execution.Repository) {
	end := execution.ReportEnd{State: execution.Succeeded, Repository: stamp.WithoutPaths(), FinishedAt: new(execution.At(time.Now()))}
	end.Repository.Subject = ""
	switch {
	case errors.Is(err, errCancelled), r.Interrupted:
		end.State = execution.Cancelled
	case err != nil:
		end.State, end.Error = execution.Failed, r.masker.Error(err)
	}
	if output != nil {
		end.Output, _ = json.Marshal(output) // it holds one number
	}
	last, _ := end.Event(r.record, stamp.ChangedPaths, *end.FinishedAt) // the count is that of these paths
	r.record = r.record.Apply(last)
	if r.noSpool != nil {
		return
	}
	entries := make([]entry, len(stamp.ChangedPaths))
	for i := range stamp.ChangedPaths {
		entries[i].Path = &stamp.ChangedPaths[i]
	}
	r.sender.spool.append(append(entries, entry{End: &end})...)
	r.sender.spool.closed.Store(true)
}

// Delivery says what became of a report.
type Delivery struct {
	// Receipt and Server are set if the server has the whole report.
	Receipt execution.Receipt
	Server  *client.Client
	// Err is why it has not, and Path where the report then waits, if it does.
	Err  error
	Path string
}

// Deliver sends the rest of an executed run's report, and waits that long for a server that is away.
func (r *Run) Deliver(ctx context.Context, patience time.Duration) Delivery {
	if r.noSpool != nil {
		return Delivery{Err: r.noSpool}
	}
	spool := r.sender.spool
	err := r.sender.deliver(ctx, patience)
	switch {
	case spool.failure != nil:
		return Delivery{Err: fault.New(fault.Unavailable, "the report could not be written to its end: %v", spool.failure).Suggest("Make room on that disk.")}
	case err != nil:
		return Delivery{Err: errors.Join(err, spool.keep()), Path: spool.path}
	default:
		return Delivery{Receipt: r.sender.receipt, Server: r.sender.server}
	}
}

// Discard forgets a run that will not be executed.
func (r *Run) Discard() {
	if r.noSpool == nil {
		r.sender.spool.remove()
	}
}

// Close frees what the run holds.
func (r *Run) Close() {
	r.span.Close()
	_ = r.stamper.Close() // it is in the temporary folder
	if r.workspace != nil {
		_ = r.workspace.Remove() // or else the next sweep does
	}
	if r.sender != nil {
		r.sender.spool.release()
	}
}

package report

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/majordomus/majordomus/internal/envelope"

	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/command"
	"github.com/majordomus/majordomus/internal/journal"
)

// heartbeat is how often a silent run reports that it is alive. A cancel arrives in the answer.
const heartbeat = time.Second

// Run is one job, from its start stamp to the delivery of its report.
type Run struct {
	envelope *envelope.Envelope
	// ancestors counts the runs that it is inside of.
	ancestors int

	runner      command.Runner
	command     *config.Command
	input       command.Input
	diagnostics []execution.Diagnostic

	// record is the execution as this side knows it. Only the server knows its id.
	record    execution.Execution
	sender    *sender
	sendLater bool
	// noSpool says why nothing can be reported.
	noSpool error

	// Interrupted says that Ctrl-C was pressed while the command had the terminal.
	Interrupted bool
	// FailedTests has the first tests that failed, once the run has been executed.
	FailedTests []execution.Test
}

func (r *Run) warn(code, summary string) {
	r.diagnostics = append(r.diagnostics, execution.Diagnostic{Severity: execution.SeverityWarning, Code: code, Summary: summary})
}

// Dir returns where the command runs, from the checkout's root.
func (r *Run) Dir() string { return r.command.Dir }

// Open tells the server of the run. The run can go on whether or not that works.
func (r *Run) Open(ctx context.Context) (execution.Receipt, error) {
	if r.noSpool != nil {
		return execution.Receipt{}, r.noSpool
	}
	err := r.sender.open(ctx)
	r.sender.unanswered = err != nil
	return r.sender.receipt, err
}

// Execute runs the job, reporting as it goes, and returns how it ended. The end of ctx cancels it.
// onTrouble is told when reporting starts to fail.
func (r *Run) Execute(ctx context.Context, onTrouble func(error)) execution.Execution {
	ctx, stop := context.WithCancelCause(ctx)
	defer stop(nil)
	var address string
	if server := r.sender.server; server != nil {
		address = server.URL()
	}
	r.runner.CallbackEnv = r.envelope.ChildEnv(address, r.sender.receipt.ID, r.ancestors)
	if r.noSpool == nil && !r.sendLater {
		sending, stopSending := context.WithCancel(context.WithoutCancel(ctx))
		var sender sync.WaitGroup
		sender.Go(func() { r.sendLive(sending, stop, onTrouble) })
		defer sender.Wait()
		defer stopSending()
	}

	outcome := r.envelope.Run(ctx, envelope.Job{
		ID: r.record.Capability, Effect: r.record.Effect, Timeout: command.TimeoutOf(r.runner.Config, r.command), Stop: stop, Sink: r.note, Now: time.Now, Work: r.work,
	})
	r.Interrupted = outcome.Interrupted
	r.FailedTests = firstFailures(outcome.Results)
	r.note(outcome.Events)
	r.finish(outcome)
	return r.record
}

func firstFailures(tests []execution.Test) (failed []execution.Test) {
	const most = 100
	for _, test := range tests {
		if test.Outcome == execution.TestFailed && len(failed) < most {
			failed = append(failed, test)
		}
	}
	return failed
}

func (r *Run) work(ctx context.Context, diary *journal.Journal) (any, error) {
	for _, diagnostic := range r.diagnostics {
		diary.Diagnose(diagnostic)
	}
	output, err := r.runner.Run(ctx, diary, r.command, r.input)
	if output == nil {
		return nil, err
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
			stop(envelope.ErrCancelled)
		}
		if ctx.Err() != nil {
			return
		}
		if err != nil && !troubled {
			onTrouble(err)
		}
		troubled = err != nil
		if troubled && !IsTransient(err) {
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

func (r *Run) finish(outcome envelope.Outcome) {
	stamp := outcome.Stamp
	end := execution.ReportEnd{Repository: stamp.WithoutPaths(), Yield: outcome.Yield, Reads: outcome.Reads, FinishedAt: new(execution.At(time.Now()))}
	end.Repository.DirtyPaths, end.Repository.DirtyCount = nil, 0 // the opening has them
	end.State, end.Error = envelope.StateOf(outcome.Err)
	if outcome.Output != nil {
		end.Output, _ = json.Marshal(outcome.Output) // it holds one number
	}
	r.record = endedRecord(r.record, end, stamp.ChangedPaths)
	if r.noSpool != nil {
		return
	}
	r.spoolTests(outcome.Results)
	entries := make([]entry, len(stamp.ChangedPaths))
	for i := range stamp.ChangedPaths {
		entries[i].Path = &stamp.ChangedPaths[i]
	}
	r.sender.spool.append(append(entries, entry{End: &end, Ended: uptimeNow()})...)
	r.sender.spool.closed.Store(true)
}

func (r *Run) spoolTests(tests []execution.Test) {
	const perWrite = 5000
	for some := range slices.Chunk(tests, perWrite) {
		entries := make([]entry, len(some))
		for i := range some {
			entries[i].Test = &some[i]
		}
		r.sender.spool.append(entries...)
	}
}

// Delivery says what became of a report.
type Delivery struct {
	// Receipt and Server are set if the server has the whole report.
	Receipt execution.Receipt
	Server  *client.Client
	// Err says why the server lacks some of it. Path is then the file in which the report waits, if there is one.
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

// DeliverTo is Deliver to a server that is at hand.
func (r *Run) DeliverTo(ctx context.Context, server *client.Client, patience time.Duration) Delivery {
	r.sender.server = server
	return r.Deliver(ctx, patience)
}

// Keep makes the report of an executed run outlast a power cut, for a later flush.
func (r *Run) Keep() error {
	if r.noSpool != nil {
		return r.noSpool
	}
	return cmp.Or(r.sender.spool.failure, r.sender.spool.keep())
}

// Discard forgets a run that will not be reported.
func (r *Run) Discard() {
	if r.noSpool == nil {
		r.sender.spool.remove()
	}
}

// Close frees what the run holds.
func (r *Run) Close() {
	_ = r.envelope.Close() // the next sweep removes a checkout that stays
	if r.sender != nil {
		r.sender.spool.release()
	}
}

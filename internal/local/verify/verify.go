// Package verify is `majordomus verify`: it asks what lacks proof in the caller's checkout, runs that there, and asks again.
package verify

import (
	"context"
	"errors"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/envelope"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/command"
	"github.com/majordomus/majordomus/internal/feature/ruling"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/local/checkout"
	"github.com/majordomus/majordomus/internal/local/report"
	"github.com/majordomus/majordomus/internal/process"
)

// Request says what to verify, and how.
type Request struct {
	verified.Question
	// Force runs the checks that have proof too, and DryRun runs none.
	Force, DryRun bool
	// Jobs is how many run at once. With more than one, none is watched.
	Jobs     int
	FailFast bool
	// Forget first drops the undeclared reads that are remembered of this checkout.
	Forget bool
	// Strict refuses a check that opened a file outside its inputs.
	Strict bool
	// NoServer runs every check and goes by those runs alone. It neither asks a record nor adds to one.
	NoServer bool
}

// Record is where evidence is kept.
type Record interface {
	// Use calls do with a client, which is valid only until do returns.
	Use(ctx context.Context, do func(*client.Client) error) error
	// IsOwn reports whether the record is the repository's own data folder, with no server.
	IsOwn() bool
}

// Observer is told how a call goes. With several jobs, it is called from each.
type Observer interface {
	// Planned gets the commands that are to run, needs included, in order.
	Planned(names []string)
	// Starting returns a function that may give a command's processes further outputs, or nil.
	Starting(name string) func(*process.Spec)
	Ended(name string, run Run)
}

// Verifier verifies one checkout.
type Verifier struct {
	Here     checkout.Checkout
	Reporter *report.Reporter
	Caller   auth.Caller
	Record   Record
	Observer Observer
	// Patience is how long a report waits for a server that has gone away.
	Patience time.Duration
	// MayRun, if it is set, can refuse a command by its capability's id.
	MayRun func(ctx context.Context, id string) error
}

// Run is one command that a call ran.
type Run struct {
	// Execution has its id if the record has it.
	Execution execution.Execution
	// NotStarted is why it could not start.
	NotStarted error
	// Undelivered is why its report did not reach a server that had answered before.
	Undelivered error
	// FailedTests has the first few tests that failed.
	FailedTests []execution.Test
	// Dir is where the command ran, from the root.
	Dir string
}

// Result is how a call ended.
type Result struct {
	*evidence.Answer
	// Planned has the commands that were to run, and Runs those that did, by name.
	Planned []string
	Runs    map[string]Run
	// Away is why the server could not be asked. The answer then rests on the reports that wait here.
	Away error
}

// call is one Verify.
type call struct {
	*Verifier
	Request
	Result
	series envelope.Series
	mu     sync.Mutex
	// repeating is held by a check that runs a need again as its own step, since two such steps would overwrite each other.
	repeating sync.Mutex
}

// Verify runs what lacks proof, and returns how every check then stands. The end of ctx cancels what runs.
func (v *Verifier) Verify(ctx context.Context, request Request) (*Result, error) {
	request.AddedToo = true
	c := &call{Verifier: v, Request: request, Result: Result{Runs: map[string]Run{}}}
	content, err := c.look(ctx, c.prepareRecord)
	if err != nil {
		return nil, err
	}
	file := content.File
	lacking, unrunnable := verified.Lacking(c.Answer, file, c.Variant, c.Force || c.Away != nil)
	if c.Record.IsOwn() && c.gateNeedsServer(file) {
		lacking = nil // no run here could count
	}
	schedule := verified.Schedule{
		Needs: func(name string) []string { return file.Command(name).Needs },
		Jobs:  max(1, c.Jobs), FailFast: c.FailFast,
		Run: func(ctx context.Context, name string) bool {
			if c.series.RepeatsAny(file.NeedsOf(name)) {
				c.repeating.Lock()
				defer c.repeating.Unlock()
			}
			return ctx.Err() == nil && c.run(ctx, name)
		},
	}
	c.Planned = schedule.Order(lacking)
	var skipped map[string]string
	if len(c.Planned) > 0 && !c.DryRun {
		c.series.Parallel = c.Jobs > 1 && len(lacking) > 1
		c.Observer.Planned(c.Planned)
		skipped = schedule.Do(ctx, lacking)
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		if content, err = c.look(ctx, c.flush); err != nil {
			return nil, err
		}
	}
	c.conclude(content, unrunnable, skipped)
	return &c.Result, nil
}

func (c *call) gateNeedsServer(file *config.Config) bool {
	judge, err := evidence.OfWaiting(file, nil, time.Now()).Under(c.Question.Gate)
	return err == nil && judge.NeedsServer() != nil
}

// look asks how the work tree stands now. The function first is called once the record is open, before the question.
func (c *call) look(ctx context.Context, first func(context.Context, *client.Client) error) (*checkout.Content, error) {
	if c.NoServer {
		return c.lookAlone(ctx)
	}
	// git reads the work tree while the record is found and opened.
	describe := sync.OnceValues(func() (*checkout.Content, error) { return c.describe(ctx) })
	go describe() //nolint:errcheck // it is asked again below
	err := c.Record.Use(ctx, func(server *client.Client) error {
		content, err := describe()
		if err == nil {
			err = first(ctx, server)
		}
		if err == nil {
			c.Answer, err = content.Verified(ctx, server, c.Question)
		}
		return err
	})
	content, unread := describe()
	if unread != nil {
		return nil, unread
	}
	defer content.Close()
	c.Away = nil
	unreachable := fault.Is(err, fault.Unavailable) || fault.Is(err, fault.Unauthorized)
	if c.Record.IsOwn() || !unreachable {
		return content, err
	}
	c.Away = err
	waiting, err := report.Ended(c.Reporter.Folder)
	if err != nil {
		return nil, err
	}
	judge, err := evidence.OfWaiting(content.File, waiting, time.Now()).Under(c.Question.Gate)
	if err != nil {
		return nil, err
	}
	c.Answer, err = content.Ask(ctx, c.Question, judge.Checks)
	return content, err
}

// lookAlone judges by this call's own runs.
func (c *call) lookAlone(ctx context.Context) (*checkout.Content, error) {
	content, err := c.describe(ctx)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	var runs []execution.Execution
	for _, run := range c.Runs {
		if run.NotStarted == nil {
			runs = append(runs, run.Execution)
		}
	}
	judge, err := evidence.OfWaiting(content.File, runs, time.Now()).Under(c.Question.Gate)
	if err != nil {
		return nil, err
	}
	c.Answer, err = content.Ask(ctx, c.Question, judge.Unvouched().Checks)
	return content, err
}

// describe refuses a work tree that declares no checks.
func (c *call) describe(ctx context.Context) (*checkout.Content, error) {
	content, err := c.Here.Describe(ctx, "")
	if err != nil {
		return nil, err
	}
	if err = content.FileErr; err == nil && content.File.IsBlank() {
		err = fault.New(fault.InvalidInput, "this checkout has no %s", config.FileName).Suggest("`majordomus init` writes a first one.")
	}
	if err != nil {
		content.Close()
	}
	return content, err
}

func (c *call) prepareRecord(ctx context.Context, server *client.Client) error {
	if c.DryRun {
		return nil
	}
	if err := c.flush(ctx, server); err != nil || !c.Forget {
		return err
	}
	host, _ := os.Hostname() // as a report has it
	_, err := client.Call[execution.Execution](ctx, server, client.Request{
		Method: http.MethodPost, Path: "/evidence/forget", Body: ruling.ForgetInput{Host: host, Path: c.Reporter.Root},
	})
	return err
}

// flush sends the reports that wait on disk, as one may be the proof that is asked for. Its errors
// do not matter: the question itself tells the judge of each failed run whose report still waits.
func (c *call) flush(ctx context.Context, server *client.Client) error {
	if c.Record.IsOwn() {
		_, _ = c.Reporter.FlushLocal(ctx, server)
	} else {
		_, _ = c.Reporter.Flush(ctx, 0)
	}
	return nil
}

// openPatience is how long a check is held back for a server that does not answer.
const openPatience = 3 * time.Second

// run runs one command as `exec` does.
func (c *call) run(ctx context.Context, name string) (passed bool) {
	// Only a server gets a run live. The repository's own record gets it at the end, so that it is not locked meanwhile.
	live := !c.Record.IsOwn() && c.Away == nil && !c.NoServer
	job := report.Job{
		Capability: command.Module + "." + name, Variant: c.Variant, Caller: c.Caller, Series: &c.series, SendLater: !live, Attach: c.Observer.Starting(name),
	}
	var ended Run
	if run, err := c.prepare(ctx, job); err != nil {
		ended.NotStarted = err
	} else {
		defer run.Close()
		if live {
			opening, opened := context.WithTimeout(ctx, openPatience)
			_, _ = run.Open(opening) // deliver reports a server that is still away
			opened()
		}
		ended.Execution = run.Execute(ctx, func(error) {})
		ended.FailedTests, ended.Dir = run.FailedTests, run.Dir()
		var receipt execution.Receipt
		receipt, ended.Undelivered = c.deliver(context.WithoutCancel(ctx), run)
		ended.Execution.ID = receipt.ID
		if receipt.StartedChecks || (live && ended.Undelivered != nil) {
			c.series.Repeat(name)
		}
	}
	c.mu.Lock()
	c.Runs[name] = ended
	c.mu.Unlock()
	c.Observer.Ended(name, ended)
	return ended.Execution.State == execution.Succeeded
}

func (c *call) prepare(ctx context.Context, job report.Job) (*report.Run, error) {
	if c.MayRun != nil {
		if err := c.MayRun(ctx, job.Capability); err != nil {
			return nil, err
		}
	}
	return c.Reporter.Prepare(ctx, job)
}

func (c *call) deliver(ctx context.Context, run *report.Run) (receipt execution.Receipt, err error) {
	if c.NoServer {
		run.Discard()
		return receipt, nil
	} else if c.Away != nil {
		return receipt, run.Keep()
	}
	err = c.Record.Use(ctx, func(server *client.Client) error {
		delivery := run.DeliverTo(ctx, server, c.Patience)
		receipt = delivery.Receipt
		return delivery.Err
	})
	if err != nil {
		err = errors.Join(err, run.Keep())
	}
	return receipt, err
}

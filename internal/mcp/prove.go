package mcp

import (
	"context"
	"encoding/json"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/plan"
	"github.com/majordomus/majordomus/internal/feature/task"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/local/prove"
	"github.com/majordomus/majordomus/internal/local/report"
	"github.com/majordomus/majordomus/internal/local/verify"
)

// proofPatience is how long a call waits for a proof. It leaves task_finish a few seconds to finish the task afterwards.
const proofPatience = DefaultPatience - 5*time.Second

type proveInput struct {
	ID     string `json:"id" jsonschema:"The id of an issue or a milestone."`
	Served bool   `json:"served,omitempty" jsonschema:"Run the served plan's commands though your checkout's copy lists others."`
}

type proveOutput struct {
	Proven       bool     `json:"proven" jsonschema:"The validation passed, and the plan took that as evidence."`
	StillRunning bool     `json:"still_running,omitempty" jsonschema:"There is no answer yet. Call again with the same arguments, which starts nothing."`
	ExecutionID  string   `json:"execution_id,omitempty"`
	Ran          []string `json:"ran,omitempty" jsonschema:"The commands."`
	Covers       []string `json:"covers,omitempty" jsonschema:"The tokens that it was recorded for."`
	Failure      string   `json:"failure,omitempty"`
	LogTail      string   `json:"log_tail,omitempty" jsonschema:"The end of the log, if it failed."`

	Diagnostics []execution.Diagnostic `json:"diagnostics,omitempty"`
}

// proving is work on a proof, which may outlast the call that began it.
type proving struct {
	// what names the call, so that a repeat can be told from another.
	what  string
	ended chan struct{}
	// result and err are set once it has ended.
	result prove.Result
	err    error
}

// proofs has the latest proving, until a call has got its answer.
type proofs struct {
	mu     sync.Mutex
	latest *proving
}

func (c *Checkout) proveTool() *capability.Capability {
	return capability.NewDirect(capability.Descriptor{
		ID: execution.ProveCapability, Title: "Prove an issue here", Effect: execution.RepositoryMutation, Role: auth.Reporter,
		Description: "Runs an issue's validation commands, as plan_show lists them, in your checkout, and records a pass as its evidence. " +
			"Only proven: true is a pass. If the result has still_running, call it again.",
	}, c.prove)
}

func (c *Checkout) invokeProve(ctx context.Context, input json.RawMessage) (json.RawMessage, error) {
	// The server decides whether it takes the report and the evidence.
	tool, caller := c.proveTool(), auth.CallerFrom(ctx)
	caller.Role = tool.Role
	return encode(tool.Invoke(auth.WithCaller(ctx, caller), input))
}

func (c *Checkout) prove(ctx context.Context, in proveInput) (*proveOutput, error) {
	p, err := c.awaitProof(ctx, "plan_prove of "+in.ID, func(ctx context.Context, prover prove.Prover) (prove.Result, error) {
		return prover.Prove(ctx, in.ID, in.Served)
	})
	if err != nil {
		return nil, err
	} else if p == nil {
		return &proveOutput{StillRunning: true}, nil
	}
	run := p.result.Run
	output := &proveOutput{Proven: run.State == execution.Succeeded, ExecutionID: run.ID, Covers: p.result.Tokens}
	for _, line := range gjson.GetBytes(run.Input, "validation").Array() {
		output.Ran = append(output.Ran, line.Str)
	}
	if p.result.Recorded != nil {
		output.Diagnostics = p.result.Recorded.Value.Diagnostics
	}
	if failure := run.Failure(); failure != nil {
		// The answer matters more than a log, and names the execution.
		end, _ := logEnd(ctx, c.Remote.Invoke, run.ID)
		output.Failure, output.LogTail = failure.Error(), lastBytes(end, tailBytes)
	}
	return output, nil
}

// prepareFinish runs what a task with an issue lacks, if the request is to complete one.
func (c *Checkout) prepareFinish(ctx context.Context, request execution.Request) error {
	var in task.FinishInput
	if request.Capability != task.FinishID || json.Unmarshal(request.Input, &in) != nil || in.Outcome != task.Completed {
		return nil
	}
	p, err := c.awaitProof(ctx, "task_finish", func(ctx context.Context, prover prove.Prover) (prove.Result, error) {
		_, err := prover.Prepare(ctx, in)
		return prove.Result{}, err
	})
	if err == nil && p == nil {
		return fault.New(fault.Busy, "the task's checks are still running here, and it stays open until they have passed").
			Suggest("Call task_finish again with the same arguments, which starts nothing twice.")
	}
	return err
}

type proofWork func(context.Context, prove.Prover) (prove.Result, error)

// awaitProof returns nil if patience runs out first.
func (c *Checkout) awaitProof(ctx context.Context, what string, work proofWork) (*proving, error) {
	p, err := c.joinProof(ctx, what, work)
	if err != nil {
		return nil, err
	}
	select {
	case <-p.ended:
	case <-time.After(proofPatience):
		return nil, nil
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	c.proofs.mu.Lock()
	defer c.proofs.mu.Unlock()
	if c.proofs.latest == p {
		c.proofs.latest = nil
	}
	return p, p.err
}

// joinProof returns the proving that an earlier, equal call began, unless the content has changed since it ended. Otherwise it begins one.
func (c *Checkout) joinProof(ctx context.Context, what string, work proofWork) (*proving, error) {
	c.proofs.mu.Lock()
	defer c.proofs.mu.Unlock()
	if earlier := c.proofs.latest; earlier != nil {
		select {
		case <-earlier.ended:
			stamp := earlier.result.Run.Repository
			if earlier.what == what && (stamp == nil || c.hasContent(ctx, stamp.Content)) {
				return earlier, nil
			}
		default:
			if earlier.what == what {
				return earlier, nil
			}
			return nil, fault.New(fault.Busy, "%s is still running", earlier.what).Suggest("Repeat that call until it has its answer.")
		}
	}
	server, err := c.Client(ctx)
	if err != nil {
		return nil, err
	}
	prover := prove.Prover{Here: c.Here, Server: server, Caller: c.Here.Caller(ctx, execution.ViaMCP), Surface: proofSurface{c}}
	p := &proving{what: what, ended: make(chan struct{})}
	c.proofs.latest = p
	working := auth.WithCaller(c.stopping, auth.CallerFrom(ctx))
	c.running.Go(func() {
		defer close(p.ended)
		p.result, p.err = work(working, prover)
	})
	return p, nil
}

// proofSurface implements prove.Surface for an agent.
type proofSurface struct{ checkout *Checkout }

// Announce has no one to tell in the middle of a call. An agent reads the commands with plan_show.
func (proofSurface) Announce(plan.Detail) {}

func (s proofSurface) Run(ctx context.Context, job report.Job) (execution.Execution, report.Delivery, error) {
	run, err := s.checkout.Reporter.Prepare(ctx, job)
	if err != nil {
		return execution.Execution{}, report.Delivery{}, err
	}
	defer run.Close()
	if _, err := run.Open(ctx); err != nil {
		run.Discard()
		return execution.Execution{}, report.Delivery{}, err
	}
	x := run.Execute(ctx, func(error) {})
	delivery := run.Deliver(context.WithoutCancel(ctx), deliveryPatience)
	x.ID = delivery.Receipt.ID
	return x, delivery, nil
}

func (s proofSurface) Verify(ctx context.Context, gate string) error {
	verifier, err := s.checkout.NewVerifier(ctx)
	if err != nil {
		return err
	}
	verifier.Observer, verifier.MayRun = &verification{}, s.checkout.mayRun
	_, err = verifier.Verify(ctx, verify.Request{Question: verified.Question{Gate: gate}})
	return err
}

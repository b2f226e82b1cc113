package mcp

import (
	"cmp"
	"context"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/command"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/local/verify"
	"github.com/majordomus/majordomus/internal/process"
)

// verifyID is a tool of the agent's own checkout, which no server has.
const verifyID = "verify"

type verifyInput struct {
	Command []string `json:"command,omitempty" jsonschema:"The checks. The default is the gate's verify list."`
	Gate    string   `json:"gate,omitempty" jsonschema:"A gate of majordomus.yaml. The default is its top-level keys."`
	Variant string   `json:"variant,omitempty" jsonschema:"What sets these runs apart from others, such as linux."`
	Force   bool     `json:"force,omitempty" jsonschema:"Also run those that have proof."`
	DryRun  bool     `json:"dry_run,omitempty" jsonschema:"Run nothing, and say what lacks proof."`
	Strict  bool     `json:"strict,omitempty" jsonschema:"Take a read outside a check's inputs for a no."`
	Wait    string   `json:"wait,omitempty" jsonschema:"How long to wait for the answer, such as 10s. The default, and the most, is 50s."`
}

type verifyOutput struct {
	evidence.Answer
	StillRunning string            `json:"still_running,omitempty" jsonschema:"There is no answer yet, and this says what runs. Call again with the same arguments, which starts nothing."`
	LogTails     map[string]string `json:"log_tails,omitempty" jsonschema:"The end of the log of each check that failed in this call."`
}

// verification is one verify, which may outlast the call that began it.
type verification struct {
	input verifyInput
	ended chan struct{}
	// output and err are set once it has ended.
	output *verifyOutput
	err    error

	mu      sync.Mutex
	planned []string
	current string
}

// Planned implements verify.Observer.
func (v *verification) Planned(names []string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.planned = names
}

// Starting implements verify.Observer.
func (v *verification) Starting(name string) func(*process.Spec) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.current = fmt.Sprintf("%s (%d of %d)", name, slices.Index(v.planned, name)+1, len(v.planned))
	return nil
}

// Ended implements verify.Observer.
func (*verification) Ended(string, verify.Run) {}

func (v *verification) progress() string {
	v.mu.Lock()
	defer v.mu.Unlock()
	return cmp.Or(v.current, "the question of what lacks proof")
}

func (v *verification) hasEnded() bool {
	select {
	case <-v.ended:
		return true
	default:
		return false
	}
}

func (c *Checkout) verifyTool() *capability.Capability {
	return capability.NewDirect(capability.Descriptor{
		ID: verifyID, Title: "Run what lacks proof here", Effect: execution.RepositoryMutation, Role: auth.Viewer,
		Description: "Runs, in your checkout, only the checks that have no proof for its content, and says how all then stand. " +
			"Only verified: true is a pass. If the result has still_running, call it again.",
	}, c.verify)
}

func (c *Checkout) verify(ctx context.Context, in verifyInput) (*verifyOutput, error) {
	wait, err := time.ParseDuration(cmp.Or(in.Wait, DefaultPatience.String()))
	if err != nil {
		return nil, fault.New(fault.InvalidInput, "wait: %.80q is not a span of time", in.Wait).Suggest("Write it like 30s.")
	} else if in.Variant != "" && !execution.IsVariant(in.Variant) {
		return nil, fault.New(fault.InvalidInput, "variant: %.80q is not one word without @", in.Variant).Suggest("Write it like linux.")
	}
	for _, check := range in.Command {
		name := strings.TrimPrefix(verified.NameOf(check), command.Module+".")
		if err := cmp.Or(c.mayRun(ctx, command.Module+"."+name), c.requireCheck(name)); err != nil {
			return nil, err
		}
	}
	in.Wait = ""
	for patience := time.After(min(wait, DefaultPatience)); ; {
		v, err := c.joinOrBegin(ctx, in)
		if err != nil {
			return nil, err
		}
		select {
		case <-v.ended:
		case <-patience:
			noAnswer := evidence.Answer{Commands: []evidence.Command{}, Diagnostics: []execution.Diagnostic{}}
			return &verifyOutput{Answer: noAnswer, StillRunning: v.progress()}, nil
		case <-ctx.Done():
			return nil, context.Cause(ctx)
		}
		c.verifying.CompareAndSwap(v, nil)
		// The agent may have edited a file between the call that began it and this one.
		if v.err != nil || !v.output.Verified || c.hasContent(ctx, v.output.Content) {
			return v.output, v.err
		}
	}
}

// joinOrBegin returns the verification that an earlier, equal call began, so that no check runs twice. If its answer may be out of date, it begins another.
func (c *Checkout) joinOrBegin(ctx context.Context, in verifyInput) (*verification, error) {
	c.beginning.Lock()
	defer c.beginning.Unlock()
	earlier := c.verifying.Load()
	isRepeat := earlier != nil && reflect.DeepEqual(earlier.input, in)
	request := verify.Request{
		Question: verified.Question{Checks: in.Command, Gate: in.Gate, Variant: in.Variant}, Force: in.Force, DryRun: in.DryRun, Strict: in.Strict,
	}
	switch {
	case earlier == nil:
	case !earlier.hasEnded() && isRepeat:
		return earlier, nil
	case !earlier.hasEnded():
		return nil, fault.New(fault.Busy, "a verify with other arguments is running %s", earlier.progress()).Suggest("Repeat that call until it has its answer.")
	case !isRepeat || earlier.err != nil || !c.hasContent(ctx, earlier.output.Content): // its answer is of no use
	case !earlier.output.Verified:
		return earlier, nil
	default:
		request.DryRun = true // a yes is asked for anew, as a failure may have come since
	}
	verifier, err := c.NewVerifier(ctx)
	if err != nil {
		return nil, err
	}
	v := &verification{input: in, ended: make(chan struct{})}
	verifier.Observer, verifier.MayRun = v, c.mayRun
	c.verifying.Store(v)
	c.running.Go(func() {
		defer close(v.ended)
		var result *verify.Result
		if result, v.err = verifier.Verify(c.stopping, request); v.err == nil {
			v.output = &verifyOutput{Answer: *result.Answer, LogTails: logTails(c.stopping, verifier.Record, result)}
		}
	})
	return v, nil
}

func (c *Checkout) hasContent(ctx context.Context, content string) bool {
	listing, err := git.ListIn(ctx, c.Reporter.Root, "", false)
	return err == nil && listing.Content == content
}

// logTails reads the logs from the record, where their secrets are masked. The failures share the room of one tail.
func logTails(ctx context.Context, record verify.Record, result *verify.Result) map[string]string {
	failed := maps.Clone(result.Runs)
	maps.DeleteFunc(failed, func(_ string, run verify.Run) bool {
		return run.Execution.State != execution.Failed || run.Execution.ID == ""
	})
	tails := map[string]string{}
	for name, run := range failed {
		// The answer matters more than a log, and names the execution.
		_ = record.Use(ctx, func(server *client.Client) error {
			size := max(tailBytes/len(failed), tailBytes/8)
			end, err := logEnd(ctx, server.Invoke, run.Execution.ID)
			tails[name] = lastBytes(strings.TrimSpace(end), size)
			return err
		})
	}
	return tails
}

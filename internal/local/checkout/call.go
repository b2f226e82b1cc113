package checkout

import (
	"cmp"
	"context"
	"encoding/json"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/attest"
	"github.com/majordomus/majordomus/internal/feature/brief"
	"github.com/majordomus/majordomus/internal/feature/plan"
	"github.com/majordomus/majordomus/internal/feature/task"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/feature/why"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/local/seen"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// fields is an input with each value as it was written.
type fields map[string]json.RawMessage

func (f fields) set(name string, value any) { f[name], _ = plainjson.Marshal(value) } // all are plain data

func (f fields) text(name string) string { return gjson.ParseBytes(f[name]).Str }

func takes(d capability.Descriptor, name string) bool {
	return gjson.GetBytes(d.InputSchema, "properties."+name).Exists()
}

// isJudged reports whether a call's answer says how the checkout's content stands.
func isJudged(d capability.Descriptor) bool { return takes(d, "verify_execution") || d.ID == brief.ID }

// Concerns reports whether a call of a capability says something of the caller's checkout.
func Concerns(d capability.Descriptor) bool {
	return takes(d, "checkout.properties") || d.ID == task.ResolveID || d.ID == verified.ID || d.ID == why.ID || d.ID == plan.EvidenceID || d.ID == attest.CreateID
}

// CheckAttestable refuses to have a server sign while this clone knows of something that its record lacks.
func (c Checkout) CheckAttestable(ctx context.Context, server *client.Client) error {
	if err := server.CheckHeard(ctx); err != nil || !c.Exists() {
		return err
	}
	return seen.Of(ctx, c.here.Root, server).RequireExtended(ctx)
}

// Invoke calls a direct capability about this checkout.
func (c Checkout) Invoke(ctx context.Context, server *client.Client, d capability.Descriptor, input json.RawMessage) (json.RawMessage, error) {
	switch d.ID {
	case verified.ID:
		return c.invokeVerified(ctx, server, input)
	case why.ID:
		return c.invokeWhy(ctx, server, input)
	}
	input, err := c.complete(ctx, server, d, input)
	if err != nil {
		return nil, err
	}
	output, err := server.Invoke(ctx, d.ID, input)
	if err == nil && d.ID == task.ResolveID && c.Exists() {
		return c.measure(ctx, output)
	}
	return output, err
}

// Run starts a capability about this checkout, and waits for its end. The idempotency key may be empty.
func (c Checkout) Run(ctx context.Context, server *client.Client, d capability.Descriptor, input json.RawMessage, key string) (client.Reply[execution.Execution], error) {
	input, err := c.complete(ctx, server, d, input)
	if err != nil {
		return client.Reply[execution.Execution]{}, err
	}
	reply, err := server.StartOnce(ctx, execution.Request{Capability: d.ID, Input: input}, key)
	if err == nil {
		reply, err = server.Wait(ctx, reply.Value.ID)
	}
	if err == nil && c.Exists() {
		c.learn(reply.Value)
	}
	return reply, err
}

// complete adds what a capability's input can say of this checkout: its task, its facts, its branch.
func (c Checkout) complete(ctx context.Context, server *client.Client, d capability.Descriptor, input json.RawMessage) (json.RawMessage, error) {
	var given fields
	if !c.Exists() || !Concerns(d) || json.Unmarshal(input, &given) != nil || given == nil {
		return input, nil
	} else if c.unreadable != nil {
		return nil, c.unreadable
	}
	if d.ID == attest.CreateID {
		return input, c.CheckAttestable(ctx, server)
	}
	if takes(d, "branch") && given["branch"] == nil {
		given.set("branch", cmp.Or(git.BranchAt(ctx, c.here.Root), ledgerline.Detached))
	}
	if takes(d, "work.properties") {
		if err := c.addWork(ctx, server, given); err != nil {
			return nil, err
		}
	}
	if isJudged(d) {
		if err := server.CheckHeard(ctx); err != nil {
			return nil, err
		}
	}
	if takes(d, "checkout.properties") {
		found, err := c.taskOf(ctx, server, d, given)
		if err != nil {
			return nil, err
		}
		// This replaces whatever was given: an agent does not get to describe its own checkout.
		given.set("checkout", c.observe(ctx, d, found))
	}
	return plainjson.Marshal(given)
}

// taskOf returns the task whose work a call is about, if any, and names this checkout's in the input.
func (c Checkout) taskOf(ctx context.Context, server *client.Client, d capability.Descriptor, given fields) (*task.Detail, error) {
	resume := given.text("resume")
	if !takes(d, "task_id") && resume == "" {
		return nil, nil
	}
	found, err := c.Find(ctx, server, cmp.Or(resume, given.text("task_id")))
	if err != nil {
		return nil, err
	}
	if found != nil && resume == "" {
		given.set("task_id", found.ID)
	}
	switch {
	case capability.Module(d.ID) != "task": // a decision or a question needs no task, and says nothing of its work
		return nil, nil
	case found == nil:
		return nil, noTask(ctx, server, d)
	default:
		return found, nil
	}
}

// observe returns the facts that a capability has a use for.
func (c Checkout) observe(ctx context.Context, d capability.Descriptor, of *task.Detail) task.Checkout {
	stamper := git.NewStamper(c.here.Root, "")
	defer stamper.Close()
	facts := task.Observe(ctx, stamper, host(), c.here.Root, of)
	// An older server does not know the field.
	if isJudged(d) && takes(d, "checkout.properties.definitions") {
		facts.AddDefinitions(ctx, stamper, c.here.Root)
	}
	if d.ID != task.StartID {
		facts.Fork, facts.Dirty = "", nil
	}
	return facts
}

package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/command"
	"github.com/majordomus/majordomus/internal/feature/task"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/local/checkout"
	"github.com/majordomus/majordomus/internal/local/report"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// deliveryPatience is how long a finished run waits for a server that is away. After that it waits on disk.
const deliveryPatience = 5 * time.Second

// Checkout is the backend of an agent that stands in a checkout. Unless that is
// the served one, declared commands run here and are reported, so that no agent
// gets the result of another's tree.
type Checkout struct {
	*Remote
	Reporter *report.Reporter
	Desk     checkout.Desk
	// IsServed reports whether a server's status is of this very checkout.
	IsServed func(execution.RepositoryStatus) bool
	// Caller fills in who the agent acts as, where a call does not say.
	Caller func(context.Context) auth.Caller

	commands *capability.Registry
	running  sync.WaitGroup
	// stopping ends the runs when the agent leaves.
	stopping context.Context
	stop     context.CancelFunc
}

// Open readies the backend. Call Close when the agent has left.
func (c *Checkout) Open() *Checkout {
	c.commands = c.Reporter.Commands()
	c.stopping, c.stop = context.WithCancel(context.Background())
	return c
}

// Close cancels what still runs here, and waits for its report.
func (c *Checkout) Close() {
	c.stop()
	c.running.Wait()
}

func isCommand(id string) bool { return capability.Module(id) == command.Module }

// Capabilities implements Backend. The commands are this checkout's, wherever they run.
func (c *Checkout) Capabilities(ctx context.Context) ([]capability.Descriptor, error) {
	offered, err := c.Remote.Capabilities(ctx)
	offered = slices.DeleteFunc(slices.Clone(offered), func(d capability.Descriptor) bool { return isCommand(d.ID) })
	offered = append(offered, c.commands.List().Items...)
	slices.SortFunc(offered, func(a, b capability.Descriptor) int { return cmp.Compare(a.ID, b.ID) })
	return offered, err
}

// Invoke implements Backend. A question about `verified` is about this checkout, unless it names a content.
func (c *Checkout) Invoke(ctx context.Context, id string, input json.RawMessage) (json.RawMessage, error) {
	if checkout.Concerns(id) {
		return c.lookUpTask(ctx, id, input)
	}
	args := arguments{}
	if id != evidence.ID || json.Unmarshal(input, &args) != nil || args["content"] != nil {
		return c.Remote.Invoke(ctx, id, input)
	}
	content, err := git.ContentOf(ctx, c.Reporter.Root, gjson.ParseBytes(args["rev"]).String())
	if err != nil {
		return nil, err
	}
	delete(args, "rev")
	output, err := c.Remote.Invoke(ctx, id, args.set("content", content).json())
	var answer evidence.Answer
	if err == nil && json.Unmarshal(output, &answer) == nil && c.Reporter.Doubt(&answer) {
		return plainjson.Marshal(answer)
	}
	return output, err
}

// Start implements Backend.
func (c *Checkout) Start(ctx context.Context, request execution.Request, key string) (json.RawMessage, error) {
	if checkout.Concerns(request.Capability) {
		return c.writeTask(ctx, request, key)
	}
	// With a ref, the agent asks for another revision than its own.
	if !isCommand(request.Capability) || command.RefOf(request.Input) != "" {
		return c.Remote.Start(ctx, request, key)
	}
	server, err := c.Client(ctx)
	if err != nil {
		return nil, err
	}
	// Asked each time, as another checkout's server may have taken the address.
	served, err := client.Persist[execution.RepositoryStatus](ctx, server, client.Request{Path: "/repository"})
	if err != nil {
		return nil, err
	}
	if c.IsServed(served.Value) {
		return c.Remote.Start(ctx, request, key)
	}
	id, err := c.startHere(ctx, report.Job{Capability: request.Capability, Input: request.Input, Key: key, Caller: c.Caller(ctx)})
	if err != nil {
		return nil, err
	}
	return c.Remote.Invoke(ctx, "executions.get", arguments{}.set("id", id).json())
}

// startHere runs nothing that the server has not heard of, since that is what keeps a repeated call from running twice.
func (c *Checkout) startHere(ctx context.Context, job report.Job) (id string, _ error) {
	run, err := c.Reporter.Prepare(ctx, job)
	if err != nil {
		return "", err
	}
	receipt, err := run.Open(ctx)
	if err != nil || receipt.Duplicate {
		run.Discard()
		run.Close()
		return receipt.ID, err
	}
	c.running.Go(func() {
		defer run.Close()
		run.Execute(c.stopping, func(error) {})
		if delivery := run.Deliver(context.WithoutCancel(ctx), deliveryPatience); delivery.Err == nil {
			_, _ = c.Reporter.Flush(c.stopping) // what is not sent now goes with the next run
		}
	})
	return receipt.ID, nil
}

// complete adds this checkout's task and facts to an input.
func (c *Checkout) complete(ctx context.Context, id string, input json.RawMessage) (*client.Client, json.RawMessage, error) {
	server, err := c.Client(ctx)
	if err != nil {
		return nil, nil, err
	}
	offered, _ := c.Remote.Capabilities(ctx) // the call itself tells of a server that is down
	if i := slices.IndexFunc(offered, func(d capability.Descriptor) bool { return d.ID == id }); i >= 0 {
		input, err = c.Desk.Complete(ctx, server, offered[i], input)
	}
	return server, input, err
}

func (c *Checkout) lookUpTask(ctx context.Context, id string, input json.RawMessage) (json.RawMessage, error) {
	server, input, err := c.complete(ctx, id, input)
	if err != nil {
		return nil, err
	}
	output, err := server.Invoke(ctx, id, input)
	if err == nil && id == task.ResolveID {
		return c.Desk.Measure(ctx, output)
	}
	return output, err
}

func (c *Checkout) writeTask(ctx context.Context, request execution.Request, key string) (json.RawMessage, error) {
	server, input, err := c.complete(ctx, request.Capability, request.Input)
	if err != nil {
		return nil, err
	}
	reply, err := server.StartOnce(ctx, execution.Request{Capability: request.Capability, Input: input}, key)
	if err == nil {
		reply, err = server.Wait(ctx, reply.Value.ID)
	}
	c.Desk.Learn(reply.Value)
	return reply.JSON, err
}

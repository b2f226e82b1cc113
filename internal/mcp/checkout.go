package mcp

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/command"
	"github.com/majordomus/majordomus/internal/feature/repository"
	"github.com/majordomus/majordomus/internal/local/checkout"
	"github.com/majordomus/majordomus/internal/local/report"
	"github.com/majordomus/majordomus/internal/local/verify"
)

// deliveryPatience is how long a finished run waits for a server that is away. After that it waits on disk.
const deliveryPatience = 5 * time.Second

// Checkout is the backend of an agent that stands in a checkout. Unless that is
// the served one, declared commands run here and are reported, so that no agent
// gets the result of another's tree.
type Checkout struct {
	*Remote
	Reporter *report.Reporter
	Here     checkout.Checkout
	// NewVerifier returns a verifier that acts as the caller in ctx.
	NewVerifier func(context.Context) (*verify.Verifier, error)

	commands *capability.Registry
	ownTool  *capability.Capability
	// served is nil until the server has said whether this checkout is its own.
	served atomic.Pointer[bool]
	// verifying is the latest verify, until a call has got its answer.
	verifying atomic.Pointer[verification]
	beginning sync.Mutex
	proofs    proofs
	running   sync.WaitGroup
	// stopping ends the runs when the agent leaves.
	stopping context.Context
	stop     context.CancelFunc
}

// Open readies the backend. Call Close when the agent has left.
func (c *Checkout) Open() *Checkout {
	c.commands, c.ownTool = c.Reporter.Commands(), c.verifyTool()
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
	if server, unreached := c.Client(ctx); err == nil && unreached == nil {
		_, err = c.isServed(ctx, server)
	}
	offered = append(offered, c.ownCommands()...)
	offered = append(offered, c.ownTool.Describe(), c.proveTool().Describe())
	slices.SortFunc(offered, func(a, b capability.Descriptor) int { return cmp.Compare(a.ID, b.ID) })
	return offered, err
}

// concerning returns a capability's descriptor, and whether its input must be told about this checkout.
func (c *Checkout) concerning(id string) (_ capability.Descriptor, found bool) {
	offered := c.lastKnown()
	i := slices.IndexFunc(offered, func(d capability.Descriptor) bool { return d.ID == id && !isCommand(id) })
	if i < 0 {
		return capability.Descriptor{}, false
	}
	return offered[i], checkout.Concerns(offered[i])
}

// Invoke implements Backend.
func (c *Checkout) Invoke(ctx context.Context, id string, input json.RawMessage) (json.RawMessage, error) {
	if id == execution.ProveCapability {
		return c.invokeProve(ctx, input)
	}
	if id == verifyID {
		// Anyone may run checks in their own checkout. The server decides whether it takes the reports.
		caller := auth.CallerFrom(ctx)
		caller.Role = c.ownTool.Role
		return encode(c.ownTool.Invoke(auth.WithCaller(ctx, caller), input))
	}
	server, err := c.Client(ctx)
	if err != nil {
		return nil, err
	}
	if id == repository.StatusID {
		if served, err := c.isServed(ctx, server); err != nil || !served {
			return encode(c.Here.Status(ctx), err)
		}
	}
	if d, concerns := c.concerning(id); concerns {
		return c.Here.Invoke(ctx, server, d, input)
	}
	return server.Invoke(ctx, id, input)
}

// Start implements Backend.
func (c *Checkout) Start(ctx context.Context, request execution.Request, key string) (json.RawMessage, error) {
	server, err := c.Client(ctx)
	if err != nil {
		return nil, err
	}
	if err := c.prepareFinish(ctx, request); err != nil {
		return nil, err
	}
	if d, concerns := c.concerning(request.Capability); concerns {
		reply, err := c.Here.Run(ctx, server, d, request.Input, key)
		return reply.JSON, err
	}
	for _, d := range slices.Concat(c.lastKnown(), c.commands.List().Items) {
		if err := command.RefuseGuarded(d); err != nil && d.ID == request.Capability {
			return nil, err
		}
	}
	// With a ref, the agent asks for another revision than its own.
	if !isCommand(request.Capability) || command.RefOf(request.Input) != "" {
		return c.Remote.Start(ctx, request, key)
	}
	// Asked anew, as another server may have taken the address.
	c.served.Store(nil)
	if served, err := c.isServed(ctx, server); err != nil {
		return nil, err
	} else if served {
		return c.Remote.Start(ctx, request, key)
	}
	if err := c.mayRun(ctx, request.Capability); err != nil {
		return nil, err
	}
	id, err := c.startHere(ctx, report.Job{Capability: request.Capability, Input: request.Input, Key: key, Caller: c.Here.Caller(ctx, execution.ViaMCP)})
	if err != nil {
		return nil, err
	}
	return c.Remote.Invoke(ctx, "executions.get", arguments{}.set("id", id).json())
}

// startHere starts a command in this checkout. The server must open its report first, as only the server can tell that a call is a repeat.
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
			_, _ = c.Reporter.Flush(c.stopping, 0) // what is not sent now goes with the next run
		}
	})
	return receipt.ID, nil
}

package mcp

import (
	"context"
	"encoding/json"
	"sync"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/engine"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// Backend carries out the tools' calls. It acts as the caller in ctx, and answers
// with the API's own JSON.
type Backend interface {
	// Capabilities returns what can be started now.
	Capabilities(ctx context.Context) ([]capability.Descriptor, error)
	// Role returns the caller's.
	Role(ctx context.Context) (auth.Role, error)
	// Invoke calls a direct capability.
	Invoke(ctx context.Context, id string, input json.RawMessage) (json.RawMessage, error)
	// Start starts an execution, and does not wait. The key may be empty.
	Start(ctx context.Context, request execution.Request, key string) (json.RawMessage, error)
}

// Local is the backend inside the server.
type Local struct {
	Engine   *engine.Engine
	Registry *capability.Registry
}

// Capabilities implements Backend.
func (l Local) Capabilities(context.Context) ([]capability.Descriptor, error) {
	return l.Registry.List().Items, nil
}

// Role implements Backend.
func (Local) Role(ctx context.Context) (auth.Role, error) { return auth.CallerFrom(ctx).Role, nil }

// Invoke implements Backend.
func (l Local) Invoke(ctx context.Context, id string, input json.RawMessage) (json.RawMessage, error) {
	c, err := l.Registry.Get(id)
	if err != nil {
		return nil, err
	}
	return encode(c.Invoke(ctx, input))
}

// Start implements Backend.
func (l Local) Start(ctx context.Context, request execution.Request, key string) (json.RawMessage, error) {
	return encode(l.Engine.Start(ctx, request, key))
}

func encode(value any, err error) (json.RawMessage, error) {
	if err != nil {
		return nil, err
	}
	return plainjson.Marshal(value)
}

// Remote is the backend that reaches a server as a REST client.
type Remote struct {
	// Connect finds the server. It is asked until it succeeds.
	Connect func(context.Context) (*client.Client, error)
	// Offline is what is offered until a server has answered, so that a call
	// can say that it is down.
	Offline []capability.Descriptor

	mu     sync.Mutex
	server *client.Client
	known  client.Cached[capability.List]
}

// Client returns the server's client.
func (r *Remote) Client(ctx context.Context) (_ *client.Client, err error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.server == nil {
		r.server, err = r.Connect(ctx)
	}
	return r.server, err
}

// Capabilities implements Backend. While the server is down, the tools stay as they were.
func (r *Remote) Capabilities(ctx context.Context) ([]capability.Descriptor, error) {
	server, err := r.Client(ctx)
	if err == nil {
		err = r.known.Refresh(ctx, server, "/capabilities")
	}
	return r.lastKnown(), err
}

func (r *Remote) lastKnown() []capability.Descriptor {
	if list, ok := r.known.Value(); ok {
		return list.Items
	}
	return r.Offline
}

// Role implements Backend.
func (r *Remote) Role(ctx context.Context) (auth.Role, error) {
	server, err := r.Client(ctx)
	if err != nil {
		return "", err
	}
	session, err := client.Call[struct{ Role auth.Role }](ctx, server, client.Request{Path: "/session"})
	return session.Value.Role, err
}

// Invoke implements Backend.
func (r *Remote) Invoke(ctx context.Context, id string, input json.RawMessage) (json.RawMessage, error) {
	server, err := r.Client(ctx)
	if err != nil {
		return nil, err
	}
	return server.Invoke(ctx, id, input)
}

// Start implements Backend.
func (r *Remote) Start(ctx context.Context, request execution.Request, key string) (json.RawMessage, error) {
	server, err := r.Client(ctx)
	if err != nil {
		return nil, err
	}
	reply, err := server.StartOnce(ctx, request, key)
	return reply.JSON, err
}

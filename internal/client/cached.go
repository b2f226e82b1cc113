package client

import (
	"context"
	"encoding/json"
	"net/http"
	"sync"

	"github.com/majordomus/majordomus/internal/fault"
)

// Cached is a resource that is asked for often, and seldom changes.
type Cached[T any] struct {
	mu    sync.Mutex
	tag   string
	value *T
}

// Refresh reads the resource again, unless the server says that it is the same.
func (c *Cached[T]) Refresh(ctx context.Context, server *Client, path string) error {
	c.mu.Lock()
	defer c.mu.Unlock()
	response, err := server.Open(ctx, Request{Path: path, Header: http.Header{"If-None-Match": {c.tag}}})
	if err != nil {
		server.relocate()
		return err
	}
	defer response.Body.Close()
	if response.StatusCode == http.StatusNotModified {
		return nil
	}
	var value T
	if err := json.NewDecoder(response.Body).Decode(&value); err != nil {
		return server.foreign(fault.Internal, "something that is not the API's JSON")
	}
	c.tag, c.value = response.Header.Get("ETag"), &value
	return nil
}

// Value returns what was last read, if anything was.
func (c *Cached[T]) Value() (value T, ok bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.value == nil {
		return value, false
	}
	return *c.value, true
}

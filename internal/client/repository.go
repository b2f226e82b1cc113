package client

import (
	"context"

	"github.com/majordomus/majordomus/internal/execution"
)

// Repository returns the served checkout's stamp now.
func (c *Client) Repository(ctx context.Context) (Reply[execution.RepositoryStatus], error) {
	return Call[execution.RepositoryStatus](ctx, c, Request{Path: "/repository"})
}

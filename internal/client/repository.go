package client

import (
	"context"

	"github.com/majordomus/majordomus/internal/execution"
)

// Repository is the served checkout and its stamp.
type Repository struct {
	execution.Repository
	Host        string                 `json:"host"`
	Checkout    string                 `json:"checkout"`
	Diagnostics []execution.Diagnostic `json:"diagnostics"`
}

// Repository returns the served checkout as it stands now.
func (c *Client) Repository(ctx context.Context) (Reply[Repository], error) {
	return Call[Repository](ctx, c, Request{Path: "/repository"})
}

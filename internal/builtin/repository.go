package builtin

import (
	"context"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/engine"
	"github.com/majordomus/majordomus/internal/execution"
)

// Repository returns the capabilities of the module "repository".
func Repository(e *engine.Engine) []*capability.Capability {
	return []*capability.Capability{
		capability.NewDirect(capability.Descriptor{
			ID: "repository.status", Title: "Show the served checkout", Effect: execution.Read, Role: auth.Viewer,
			Description: "Returns the served checkout's branch, commit and tree now, and whether it is clean.",
		}, func(ctx context.Context, _ struct{}) (*execution.RepositoryStatus, error) {
			stamp := e.Stamper.Now(ctx)
			return &execution.RepositoryStatus{
				Repository: stamp.Repository, Host: e.Host, Checkout: e.Checkout,
				Diagnostics: append([]execution.Diagnostic{}, stamp.Diagnostics...),
			}, nil
		}),
	}
}

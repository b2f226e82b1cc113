package builtin

import (
	"context"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/engine"
	"github.com/majordomus/majordomus/internal/execution"
)

// RepositoryStatus is the stamp of the served checkout now.
type RepositoryStatus struct {
	execution.Repository
	// The server's machine.
	Host string `json:"host"`
	// The served folder, on that machine.
	Checkout string `json:"checkout"`
	// Why a field is absent.
	Diagnostics []execution.Diagnostic `json:"diagnostics"`
} // @name RepositoryStatus

// Repository returns the capabilities of the module "repository".
func Repository(e *engine.Engine) []*capability.Capability {
	return []*capability.Capability{
		capability.NewDirect(capability.Descriptor{
			ID: "repository.status", Title: "Show the served checkout", Effect: execution.Read, Role: auth.Viewer,
			Description: "Returns the served checkout's branch, commit and tree now, and whether it is clean.",
		}, func(ctx context.Context, _ struct{}) (*RepositoryStatus, error) {
			stamp := e.Stamper.Now(ctx)
			return &RepositoryStatus{
				Repository: stamp.Repository, Host: e.Host, Checkout: e.Checkout,
				Diagnostics: append([]execution.Diagnostic{}, stamp.Diagnostics...),
			}, nil
		}),
	}
}

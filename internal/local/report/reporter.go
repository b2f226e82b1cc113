// Package report runs a command in this checkout, with the server's runner and
// stamp, and reports it to the server through a file that outlasts any outage.
package report

import (
	"context"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/feature/command"
)

// Reporter runs commands in one checkout.
type Reporter struct {
	// Root is the checkout, and Folder where its reports wait.
	Root, Folder string
	// Environ is what commands inherit.
	Environ []string
	// NamesNoServer says that Connect only looks for a server of this repository's own.
	NamesNoServer bool
	// Token returns the one that Connect would use, even while no server is found.
	Token func() string
	// Connect finds the server. It is asked again whenever that cannot be reached.
	Connect func(context.Context) (*client.Client, error)
}

// Commands returns a registry of the commands that this checkout declares now.
func (r *Reporter) Commands() *capability.Registry { return r.registry(config.NewWatcher(r.Root)) }

func (r *Reporter) registry(watcher *config.Watcher) *capability.Registry {
	registry := capability.NewRegistry()
	registry.RegisterSource(command.Module, command.New(r.Root, watcher, r.Environ).Capabilities)
	return registry
}

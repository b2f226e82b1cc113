// Package report runs a command in this checkout, with the server's runner and
// stamp, and reports it to the server through a file that outlasts any outage.
package report

import (
	"context"
	"os"
	"path/filepath"
	"strings"
	"sync"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/command"
)

// Reporter runs commands in one checkout.
type Reporter struct {
	// Root is the checkout, and Folder where its reports wait.
	Root, Folder string
	// Environ is what commands inherit.
	Environ []string
	// Connect finds the server. It is asked again whenever that cannot be reached.
	Connect func(context.Context) (*client.Client, error)
}

// FolderIn returns where reports wait, given a repository's data folder.
func FolderIn(data string) string { return filepath.Join(data, "reports") }

// Commands returns a registry of the commands that this checkout declares now.
func (r *Reporter) Commands() *capability.Registry { return r.registry(config.NewWatcher(r.Root)) }

func (r *Reporter) registry(watcher *config.Watcher) *capability.Registry {
	registry := capability.NewRegistry()
	registry.RegisterSource(command.Module, command.New(r.Root, watcher, r.Environ).Capabilities)
	return registry
}

// Flushed says what became of the reports that waited.
type Flushed struct {
	// Sent has the executions' ids.
	Sent []string `json:"sent"`
	// Rejected has the files that the server can never take. They are kept, and no longer tried.
	Rejected []Rejected `json:"rejected"`
	Waiting  int        `json:"waiting"`
}

// Rejected is a report that was set aside.
type Rejected struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
}

// Flush sends the reports that wait, oldest first. Its error is why some still do.
func (r *Reporter) Flush(ctx context.Context) (flushed Flushed, failure error) {
	flushed = Flushed{Sent: []string{}, Rejected: []Rejected{}}
	connect := sync.OnceValues(func() (*client.Client, error) { return r.Connect(ctx) })
	for _, path := range Waiting(r.Folder) {
		// A failure that is not about one report would only repeat.
		if failure != nil && !fault.Is(failure, fault.Refused) {
			flushed.Waiting++
			continue
		}
		if _, err := connect(); err != nil {
			flushed.Waiting, failure = flushed.Waiting+1, err
			continue
		}
		waiting, err := claimSpool(path)
		if waiting != nil {
			s := &sender{spool: waiting, connect: func(context.Context) (*client.Client, error) { return connect() }}
			if err = s.deliver(ctx, 0); err == nil {
				flushed.Sent = append(flushed.Sent, s.receipt.ID)
			}
		}
		aside := strings.TrimSuffix(path, waitingSuffix) + rejectedSuffix
		if fault.Is(err, fault.InvalidInput) && os.Rename(path, aside) == nil {
			flushed.Rejected = append(flushed.Rejected, Rejected{aside, err.Error()})
		} else if err != nil {
			flushed.Waiting, failure = flushed.Waiting+1, err
		}
		waiting.release()
	}
	return flushed, failure
}

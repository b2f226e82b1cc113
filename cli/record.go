package cli

import (
	"context"
	"errors"
	"os"
	"sync/atomic"
	"time"

	application "github.com/majordomus/majordomus/internal/app"
	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/local/checkout"
	"github.com/majordomus/majordomus/internal/local/report"
	"github.com/majordomus/majordomus/server"
)

// startPatience is how long a server that has the data folder may take to publish its address, or to go.
const startPatience = 30 * time.Second

// record is where this checkout's evidence is kept: on its server, or with none named or running in the repository's own data folder.
type record struct {
	reporter *report.Reporter
	kind     execution.ActorKind
	// usedOwn says that the last Use found no server, and went to the data folder.
	usedOwn atomic.Bool
}

// IsOwn implements verify.Record.
func (r *record) IsOwn() bool { return r.usedOwn.Load() }

// Use implements verify.Record. It looks for a server each time, as one may have started or stopped.
func (r *record) Use(ctx context.Context, do func(*client.Client) error) error {
	for deadline := time.Now().Add(startPatience); ; time.Sleep(20 * time.Millisecond) {
		remote, err := r.reporter.Connect(ctx)
		_, none := errors.AsType[noServer](err)
		r.usedOwn.Store(none)
		if err == nil {
			return do(remote)
		} else if !none {
			return err
		}
		site, err := application.FindSite(ctx, r.reporter.Root, "")
		if err != nil {
			return err
		}
		own, done, err := application.OpenBriefly(ctx, site)
		if err == nil {
			return errors.Join(r.useOwn(own, do), done())
		}
		// Refused means that a server has the folder. It is starting or stopping, so look again.
		if !fault.Is(err, fault.Refused) || time.Now().After(deadline) {
			return err
		}
	}
}

func (r *record) useOwn(own *application.App, do func(*client.Client) error) error {
	web := server.New(own, nil)
	defer web.Shutdown()
	local, err := client.New("http://localhost", client.Options{
		Transport: web, Kind: r.kind, User: auth.LocalUser(), Agent: os.Getenv("MAJORDOMUS_AGENT"), Task: checkout.At(*own.Site.Git).Task,
	})
	if err != nil {
		return err
	}
	return do(local)
}

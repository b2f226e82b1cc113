package app

import (
	"encoding/json"
	"os"
	"path/filepath"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/commits"
	"github.com/majordomus/majordomus/internal/feature/forge"
	"github.com/majordomus/majordomus/internal/feature/forge/api"
	"github.com/majordomus/majordomus/internal/feature/notify"
	"github.com/majordomus/majordomus/internal/feature/outbox"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/store"
)

func (a *App) wireNotices(options Options, grid *commits.Module) {
	a.notifier = &notify.Module{
		Config: a.Config, Store: a.Store, Outbox: a.outbox, Commits: grid, Branch: git.NewBranch(a.Site.Root),
		Feed: a.Feed, Logger: a.Logger, Now: time.Now, Getenv: os.Getenv, Secrets: a.outbox.Secrets,
		PublicURL: options.PublicURL, Repository: filepath.Base(a.Site.Root),
	}
	a.Registry.Register(outbox.Deliveries{Outbox: a.outbox, Configured: a.Targets, Summarize: summarize}.Capabilities()...)
}

// tellOfEnd queues the notices of an execution's end. Under OpenBriefly it queues none, as no server may ever send them.
func (a *App) tellOfEnd(tx *store.Tx, x execution.Execution, entry *ledgerline.Entry) error {
	if a.notifier == nil {
		return nil
	}
	return a.notifier.Ended(tx, x, entry)
}

// Targets returns where the served configuration has statuses and notices go.
func (a *App) Targets() []outbox.TargetHealth {
	if a.notifier == nil {
		return nil
	}
	return append(a.Forge.Targets(), a.notifier.Targets()...)
}

func summarize(m store.Outgoing) string {
	if m.Target != forge.Target {
		return notify.Summary(m.Payload)
	}
	var status api.Status
	if json.Unmarshal([]byte(m.Payload), &status) != nil {
		return ""
	}
	return string(status.State) + ": " + status.Description
}

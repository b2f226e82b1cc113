// Package app wires the parts of a server together.
package app

import (
	"context"
	"errors"
	"log/slog"
	"path/filepath"
	"reflect"
	"sync"
	"time"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/engine"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/attest"
	"github.com/majordomus/majordomus/internal/feature/audit"
	"github.com/majordomus/majordomus/internal/feature/dispatch"
	"github.com/majordomus/majordomus/internal/feature/executions"
	"github.com/majordomus/majordomus/internal/feature/forge"
	"github.com/majordomus/majordomus/internal/feature/identity"
	"github.com/majordomus/majordomus/internal/feature/keys"
	"github.com/majordomus/majordomus/internal/feature/ledger"
	"github.com/majordomus/majordomus/internal/feature/notify"
	"github.com/majordomus/majordomus/internal/feature/outbox"
	"github.com/majordomus/majordomus/internal/feature/people"
	"github.com/majordomus/majordomus/internal/feature/plan"
	"github.com/majordomus/majordomus/internal/feature/repository"
	"github.com/majordomus/majordomus/internal/feature/schedule"
	"github.com/majordomus/majordomus/internal/feature/skill"
	"github.com/majordomus/majordomus/internal/feature/tokens"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/notice"
	"github.com/majordomus/majordomus/internal/signing"
	"github.com/majordomus/majordomus/internal/store"
)

// pollInterval is how soon watchers hear of an edit to majordomus.yaml. Calls
// see one at once.
const pollInterval = 500 * time.Millisecond

// Options says what to serve.
type Options struct {
	Site Site
	// URL is where child processes reach the server.
	URL string
	// PublicURL is where people do. It ends in a slash.
	PublicURL string
	// HasPublicURL says that it was given, and does not merely follow from URL.
	HasPublicURL bool
	Concurrency  int
	Logger       *slog.Logger
	// Access says when a token is needed. Its Store and Now are filled in.
	Access tokens.Options
	// Identity says which people and CI jobs need no stored token.
	Identity identity.Settings
	// SigningKey replaces the key that the server would make. It may be nil.
	SigningKey *signing.Key
	// Sync is the pause between two syncs. Zero turns them off.
	Sync time.Duration
	// KeepLogs is how long a log is kept. Zero is for ever.
	KeepLogs time.Duration
	// Silence is how long a reporter may say nothing. Zero is the default.
	Silence time.Duration
	// Temporal says how to reach the service that hands runs to workers.
	Temporal dispatch.Settings
	// WorkerPatience is how long a worker may be silent before its run is lost. Zero is the default.
	WorkerPatience time.Duration

	// noServer is set by OpenBriefly.
	noServer bool
}

func (o Options) hasWorkers() bool { return o.Temporal.Address != "" }

// App is everything behind the surfaces.
type App struct {
	Site       Site
	Registry   *capability.Registry
	Engine     *engine.Engine
	Store      *store.Store
	Config     *config.Watcher
	Executions executions.Module
	Ledger     *ledger.Ledger
	Feed       *notice.Feed
	Keyring    *tokens.Keyring
	Jobs       *identity.Jobs
	// People is nil if the server has no provider to sign in through.
	People *people.Provider
	Forge  *forge.Module
	Logger *slog.Logger

	Attestations *attest.Module

	workspaces *git.Workspaces
	stamper    *git.Stamper
	history    *git.History
	repository *repository.Repository
	plan       *plan.Service
	skills     *skill.Skills
	dispatcher *dispatch.Dispatcher
	schedules  schedule.Module
	outbox     *outbox.Outbox
	notifier   *notify.Module
	keys       *keys.Keys
	audit      *audit.Module
	// syncSoon starts the next sync at once.
	syncSoon chan struct{}

	stopWatching context.CancelFunc
	watchers     sync.WaitGroup
}

// Open opens the data folder, registers every capability, and settles what
// the last server left unfinished.
func Open(ctx context.Context, options Options) (*App, error) {
	release, err := lockDataFolder(ctx, options.Site.Data)
	if err != nil {
		return nil, err
	}
	a, err := open(ctx, options)
	release()
	if err != nil {
		return nil, err
	}
	var watching context.Context
	watching, a.stopWatching = context.WithCancel(context.WithoutCancel(ctx))
	options.Access.Store, options.Access.Now = a.Store, time.Now
	options.Access.JobNames = options.Identity.JobNames()
	if settings := options.Identity.People; settings != nil {
		a.People = people.New(*settings, options.PublicURL)
		options.Access.PeopleTerms = a.People.Terms()
	}
	if a.Keyring, err = tokens.Open(ctx, options.Access); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	if options.hasWorkers() {
		if err := a.dispatcher.Open(a.Site.Data); err != nil {
			return nil, errors.Join(err, a.Close())
		}
	}
	if err := a.workspaces.Sweep(ctx); err != nil {
		a.Logger.Warn("an old throw-away checkout cannot be removed", "error", err)
	}
	if err := a.Engine.Recover(ctx); err != nil {
		return nil, errors.Join(err, a.Close())
	}
	a.watchers.Go(func() { a.watchCapabilities(watching) })
	a.importFoundLedgers(watching)
	a.startUpkeep(watching, options)
	return a, nil
}

func open(ctx context.Context, options Options) (*App, error) {
	site := options.Site
	db, err := store.Open(ctx, site.Data)
	if err != nil {
		return nil, err
	}
	if err := db.HashOlderLines(ctx, hashingProgress(options.Logger)); err != nil {
		return nil, errors.Join(err, db.Close())
	}
	a := &App{
		Site: site, Registry: capability.NewRegistry(), Feed: notice.NewFeed(), Logger: options.Logger,
		Store: db, stamper: git.NewStamper(site.Root, filepath.Join(site.Data, "scratch")), stopWatching: func() {},
	}
	a.Jobs = identity.NewJobs(options.Identity.CI, time.Now)
	if site.Git != nil {
		a.history = git.NewHistory(*site.Git)
	}
	a.wire(options)
	return a, nil
}

// Close releases the data folder. Shut the engine down first.
func (a *App) Close() error {
	a.stopWatching()
	a.watchers.Wait()
	if a.Store.Check() != nil {
		return a.Store.Close() // the scratch folder may be another server's by now
	}
	return errors.Join(a.stamper.Close(), a.Store.Close())
}

func (a *App) watchCapabilities(ctx context.Context) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	var known capability.List
	var knownFile *config.Config
	for {
		// An edit to verify_trust changes no capability, but changes which runs count.
		file, _ := a.Config.Current() // its error is among the list's problems
		if current := a.Registry.Outline(); file != knownFile || !reflect.DeepEqual(current, known) {
			known, knownFile = current, file
			a.Feed.Publish(notice.Notice{Topic: notice.Capabilities})
			for _, problem := range current.Problems {
				a.Logger.Warn(problem.Message, "suggestion", problem.Suggestion)
			}
		}
		select {
		case <-ticker.C:
		case <-ctx.Done():
			return
		}
	}
}

// CheckRepository refuses a caller whose checkout has the root commit of another repository.
func (a *App) CheckRepository(ctx context.Context, rootCommit string) error {
	if rootCommit == "" || a.history == nil || !a.history.Disowns(ctx, rootCommit) {
		return nil
	}
	ours := a.history.RootCommit(ctx)
	return fault.New(fault.Refused, "this server keeps the record of another repository (%s, root commit %.7s)", filepath.Base(a.Site.Root), ours).
		Suggest("Check --url and MAJORDOMUS_URL, or call it from a checkout of that repository.")
}

// Package forge keeps the status of each pushed head equal to its verdict.
//
// Nothing here reacts to single events. One loop mirrors the forge's heads, and
// another compares each head's verdict with what the forge shows. A hook or a
// run's end only wakes them, so a missed one, or a crash, loses nothing.
package forge

import (
	"cmp"
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/engine"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/commits"
	"github.com/majordomus/majordomus/internal/feature/forge/api"
	"github.com/majordomus/majordomus/internal/feature/outbox"
	"github.com/majordomus/majordomus/internal/feature/tests"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/notice"
	"github.com/majordomus/majordomus/internal/store"
)

// Module follows the forge of one server.
type Module struct {
	Config  *config.Watcher
	Store   *store.Store
	Engine  *engine.Engine
	Outbox  *outbox.Outbox
	Commits *commits.Module
	Tests   tests.Module
	Branch  git.Branch
	Feed    *notice.Feed
	Logger  *slog.Logger
	Now     func() time.Time
	Getenv  func(string) string
	// Secrets returns the values to mask.
	Secrets func() []string
	// PublicURL is where people reach the server. It ends in a slash.
	PublicURL string
	// HasPublicURL is false where none was given, and the address that the server listens on stands in.
	HasPublicURL bool
	// Fetching is held during a fetch, so that two do not compete for the same refs.
	Fetching sync.Locker
	// Sync is the rest between two syncs, or zero. SyncSoon cuts that rest short.
	Sync     time.Duration
	SyncSoon func()
	// WaitingSince returns from when on merges matter to the plan, or zero.
	WaitingSince func() time.Time

	// lastGood is the setting of the last majordomus.yaml that could be read.
	lastGood atomic.Pointer[config.Forge]
	news     news
	// problem is why the last look at the forge failed.
	problem  atomic.Pointer[fault.Error]
	vanished vanishedCache
	// outdated counts the calls of sendAgain.
	outdated atomic.Int64
}

// Run follows the forge until ctx ends. With none configured, it only waits for one.
func (m *Module) Run(ctx context.Context) {
	var loops sync.WaitGroup
	loops.Go(func() { m.followHeads(ctx) })
	loops.Go(func() { m.followVerdicts(ctx) })
	loops.Wait()
}

// setting returns nil where no forge is configured. While majordomus.yaml is broken, empty or gone, it returns the last good setting:
// nothing is verified then, and the forge must still be told so.
func (m *Module) setting() *config.Forge {
	if file, err := m.Config.Current(); err == nil && !file.IsBlank() {
		m.lastGood.Store(file.Forge)
	}
	return m.lastGood.Load()
}

// connection is the forge as it is configured now.
type connection struct {
	config.Forge
	settings api.Settings
	remote   git.Remote
}

var errNoForge = fault.New(fault.Refused, "the served %s names no forge", config.FileName).Suggest("Add the key `forge`, as docs/forge.md shows.")

func (m *Module) connect(ctx context.Context) (c connection, err error) {
	setting := m.setting()
	if setting == nil {
		return c, errNoForge
	}
	c.Forge = *setting
	c.settings = api.Settings{Kind: c.Kind, URL: c.URL, Repository: c.Repository, Token: m.Getenv(c.Token)}
	c.remote, err = m.Branch.Remote(ctx)
	if err != nil || (c.URL != "" && c.Repository != "") {
		return c, err
	}
	address, repository, err := api.Locate(c.Kind, c.remote.URL, c.URL)
	c.settings.URL, c.settings.Repository = cmp.Or(c.URL, address), cmp.Or(c.Repository, repository)
	return c, err
}

func (c connection) client() (*api.Client, error) {
	if c.settings.Token == "" {
		return nil, errUnset(c.Token)
	}
	return api.New(c.settings), nil
}

func errUnset(variable string) error {
	return fault.New(fault.Unavailable, "the variable %s, which `forge` names, is unset or empty", variable).
		Suggest("Set it in the environment that the server starts in, and start it again.")
}

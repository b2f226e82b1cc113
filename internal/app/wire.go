package app

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/engine"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/advisor"
	"github.com/majordomus/majordomus/internal/feature/attest"
	"github.com/majordomus/majordomus/internal/feature/audit"
	"github.com/majordomus/majordomus/internal/feature/brief"
	"github.com/majordomus/majordomus/internal/feature/command"
	"github.com/majordomus/majordomus/internal/feature/commits"
	"github.com/majordomus/majordomus/internal/feature/dispatch"
	"github.com/majordomus/majordomus/internal/feature/executions"
	"github.com/majordomus/majordomus/internal/feature/keys"
	"github.com/majordomus/majordomus/internal/feature/ledger"
	"github.com/majordomus/majordomus/internal/feature/plan"
	"github.com/majordomus/majordomus/internal/feature/reasoning"
	"github.com/majordomus/majordomus/internal/feature/record"
	"github.com/majordomus/majordomus/internal/feature/repository"
	"github.com/majordomus/majordomus/internal/feature/ruling"
	"github.com/majordomus/majordomus/internal/feature/schedule"
	"github.com/majordomus/majordomus/internal/feature/skill"
	"github.com/majordomus/majordomus/internal/feature/task"
	"github.com/majordomus/majordomus/internal/feature/tests"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/feature/why"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/store"
)

// wire makes the engine and registers every capability. It touches neither the
// store nor git, so that Catalogue can do without them.
func (a *App) wire(options Options) {
	root, environ := a.Site.Root, os.Environ()
	a.Config = config.NewWatcher(root)
	commands := command.New(root, a.Config, environ)
	a.workspaces = git.NewWorkspaces(root, a.Site.Data)
	commands.Workspaces, commands.Stamper = a.workspaces, a.stamper
	var verifier *verified.Module
	host, _ := os.Hostname() // absent where it is unknown
	branch := git.NewBranch(root)
	judges := &evidence.Judges{
		Policy:   a.Config.Current,
		Now:      time.Now,
		NoServer: options.noServer,
		PolicyIsCommitted: func(ctx context.Context) bool {
			return len(bytes.TrimSpace(branch.FileAt(ctx, "HEAD", config.FileName))) > 0
		},
		IsMerged: branch.HasMerged,
		Unheard:  a.Site.unheard,
	}
	a.Engine = engine.New(engine.Options{
		Registry: a.Registry, Store: a.Store, Stamper: a.stamper, Workspaces: a.workspaces, Feed: a.Feed, Logger: a.Logger,
		Now: time.Now, Secrets: commands.Secrets, Judge: judges, Tell: a.tellOfEnd,
		Guards: engine.Guards{
			Require: func(ctx context.Context, gate, commit string) (string, error) {
				return verifier.Require(ctx, gate, commit)
			},
			IsOpen: func() bool { return !a.Keyring.Required() },
			Asked:  func(tx *store.Tx, x execution.Execution) error { return a.notifier.ApprovalAsked(tx, x) },
		},
		Host: host, Checkout: root, URL: options.URL,
		Concurrency: options.Concurrency, Patience: engine.DefaultPatience, Silence: options.Silence, HasWorkers: options.hasWorkers(),
	})
	a.Ledger = ledger.New(a.Engine, a.Store, time.Now)
	records := &record.Writer{Root: root, Config: a.Config}
	a.repository = &repository.Repository{
		Engine: a.Engine, Config: a.Config, Stamper: a.stamper, Host: host, Checkout: root,
		Feed: a.Feed, Logger: a.Logger, Now: time.Now, Secrets: commands.Secrets,
	}
	a.dispatcher = &dispatch.Dispatcher{
		Engine: a.Engine, Config: a.Config, Settings: options.Temporal, Patience: options.WorkerPatience, Host: host, Logger: a.Logger,
	}
	verifier = &verified.Module{
		Store: a.Store, Judges: judges, Stamper: a.stamper, Root: root, SyncProblem: a.repository.SyncProblem,
		Engine: a.Engine, Commands: commands, Workspaces: a.workspaces,
	}
	a.Executions = executions.Module{Engine: a.Engine, Store: a.Store, Registry: a.Registry, Judges: judges, Now: time.Now}

	a.Registry.Register(verifier.Capability(), executions.Exec())
	a.Registry.Register(ruling.Module{Now: time.Now}.Capabilities()...)
	testRecord := tests.Module{Store: a.Store, Branch: branch, Stamper: a.stamper}
	a.Registry.Register(why.Module{Store: a.Store, Host: host, Root: root}.Capability())
	if options.noServer {
		a.Registry.Register(a.Executions.LogCapability(), testRecord.RunCapability())
		return // OpenBriefly needs no more, and deriving the other schemas would take longer than its whole call
	}
	a.Registry.Register(a.Executions.Capabilities()...)
	a.Registry.Register(a.repository.Capabilities()...)
	a.Registry.Register(verifier.RunCapability(), a.dispatcher.Capability())
	a.Registry.Register(testRecord.Capabilities()...)
	grid := &commits.Module{Store: a.Store, Judges: judges, Stamper: a.stamper, Root: root, Lag: verifier.Lag}
	a.Registry.Register(grid.Capabilities()...)
	a.wireOutbox(commands.Secrets)
	a.wireNotices(options, grid)
	a.wireForge(options, grid, testRecord)
	a.Registry.Register(a.Forge.Capability())
	a.schedules = schedule.Module{Config: a.Config, Store: a.Store, Engine: a.Engine, Now: time.Now}
	a.Registry.Register(a.schedules.Capability())
	a.Registry.Register(a.Ledger.Capabilities()...)
	a.keys = &keys.Keys{Store: a.Store, Now: time.Now, Given: options.SigningKey, Path: filepath.Join(a.Site.Data, keys.FileName)}
	a.Registry.Register(a.keys.Capability())
	a.audit = &audit.Module{Store: a.Store, Keys: a.keys, Now: time.Now}
	a.Registry.Register(a.audit.Capabilities()...)
	a.Attestations = &attest.Module{
		Store: a.Store, Verifier: verifier, Audit: a.audit, Keys: a.keys, IsOpen: func() bool { return !a.Keyring.Required() }, Now: time.Now,
	}
	a.Registry.Register(a.Attestations.Capabilities()...)
	a.repository.Heads = &repository.Heads{Store: a.Store, Audit: a.audit, Writer: records, Now: time.Now}
	advisors := &advisor.Advisors{Root: root, Config: a.Config, Environ: environ, Store: a.Store, Now: time.Now}
	a.Registry.Register(advisors.Capabilities()...)
	a.Registry.Register((&reasoning.Records{Store: a.Store, Writer: records}).Capabilities()...)
	a.plan = &plan.Service{Judges: judges, Store: a.Store, Now: time.Now, Host: host, Writer: records, Folder: plan.NewFolder(root, plan.Dir)}
	issues := plan.Flow{Plan: a.plan, Engine: a.Engine}
	tasks := &task.Tasks{Store: a.Store, Now: time.Now, Stamper: a.stamper, Host: host, Checkout: root, Judges: judges, Issues: issues}
	a.Registry.Register(tasks.Capabilities()...)
	a.Registry.Register(a.plan.Capabilities()...)
	a.Registry.Register(brief.Module{Registry: a.Registry, Config: a.Config, Host: host, Root: root}.Capability())
	a.Registry.RegisterSource(command.Module, commands.Capabilities)
	a.skills = skill.New(root, a.Config, environ)
	a.skills.Server = skill.Server{Engine: a.Engine, Registry: a.Registry, Store: a.Store, Workspaces: a.workspaces, Tasks: tasks}
	a.Registry.RegisterSource(skill.Module, a.skills.Capabilities)
	a.Registry.Hint(skill.Module, skill.HowToAdd)
}

// Catalogue returns the registry that a server beside root would have. It is
// for describing capabilities and checking input: none of them can run.
func Catalogue(root string) *capability.Registry {
	a := &App{Site: Site{Root: root}, Registry: capability.NewRegistry()}
	a.wire(Options{})
	return a.Registry
}

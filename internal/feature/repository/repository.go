// Package repository shows the served checkout, and syncs it with its upstream.
package repository

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"reflect"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/engine"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/notice"
	"github.com/majordomus/majordomus/internal/secret"
)

// SyncID is the id of the capability that syncs.
const SyncID = "repository.sync"

// StatusID is that of the one that describes the checkout.
const StatusID = "repository.status"

const (
	// syncTimeout ends a sync whose remote does not answer.
	syncTimeout = 10 * time.Minute
	// syncRetry is the wait before the same failed sync is tried again. Each try is a recorded execution.
	syncRetry = time.Hour
	// readerPatience is how long --sync waits for checks that are running. After that it moves the checkout, which voids them.
	readerPatience = 10 * time.Minute
)

// Repository is the module "repository": the served checkout, and how it follows its upstream.
type Repository struct {
	// Engine runs the syncs that the server starts by itself.
	Engine         *engine.Engine
	Stamper        *git.Stamper
	Host, Checkout string
	Feed           *notice.Feed
	Logger         *slog.Logger
	Now            func() time.Time
	// Secrets returns the values to mask.
	Secrets func() []string
	Config  *config.Watcher
	Heads   *Heads

	// Fetching keeps two fetches from competing for the same refs.
	Fetching sync.Mutex
	// problem is why the last sync failed.
	problem atomic.Pointer[fault.Error]
	// conflict is the one that the last sync met.
	conflict atomic.Pointer[Conflicts]
}

// SyncOutput is the output of repository.sync.
type SyncOutput struct {
	Upstream string `json:"upstream"`
	From     string `json:"from" jsonschema:"The branch's commit before."`
	To       string `json:"to" jsonschema:"The branch's commit after."`
	Pulled   int    `json:"pulled" jsonschema:"How many commits came from the upstream."`
	Rebased  int    `json:"rebased" jsonschema:"How many of the server's record commits were made again on top of them."`
	Pushed   string `json:"pushed,omitempty" jsonschema:"The branch that the record commits were pushed to."`
	KeptRef  string `json:"kept_ref,omitempty" jsonschema:"The ref in the served checkout that holds the server's records as they were, if any was replaced."`
	Head     string `json:"head,omitempty" jsonschema:"The file in which the ledger's head was committed, if one was due."`
}

// Capabilities returns the module's capabilities.
func (r *Repository) Capabilities() []*capability.Capability {
	syncing := capability.New(capability.Descriptor{
		ID: SyncID, Title: "Sync the served checkout", Effect: execution.RepositoryMutation, Role: auth.Operator, Kind: capability.Process,
		Description: "Fetches and fast-forwards the served checkout, rebases the server's own record commits, and pushes them to records.push. " +
			"On a conflict it changes nothing, and says why.",
	}, r.sync)
	syncing.Timeout = syncTimeout
	return []*capability.Capability{
		capability.NewDirect(capability.Descriptor{
			ID: StatusID, Title: "Show the served checkout", Effect: execution.Read, Role: auth.Viewer,
			Description: "Returns the served checkout's branch, commit and tree now, whether it is clean, and how far it is from its upstream. " +
				"Through `majordomus mcp`, it is about your own checkout.",
		}, r.status),
		syncing, r.conflictsCapability(), r.settleCapability(),
	}
}

// SyncProblem returns why the last sync failed, or nil.
func (r *Repository) SyncProblem() *fault.Error { return r.problem.Load() }

func (r *Repository) branch() git.Branch { return git.NewBranch(r.Checkout) }

func (r *Repository) status(ctx context.Context, _ struct{}) (*execution.RepositoryStatus, error) {
	status := StatusOf(ctx, r.Stamper, r.Host, r.Checkout)
	status.SyncProblem = r.problem.Load()
	for _, file := range r.lastConflict().Files {
		status.Conflicts = append(status.Conflicts, file.Path)
	}
	return status, nil
}

// StatusOf describes the checkout at root.
func StatusOf(ctx context.Context, stamper *git.Stamper, host, root string) *execution.RepositoryStatus {
	stamp := stamper.Now(ctx)
	status := &execution.RepositoryStatus{
		Repository: stamp.Repository, Host: host, Checkout: root, Diagnostics: append([]execution.Diagnostic{}, stamp.Diagnostics...),
	}
	if upstream, err := git.NewBranch(root).Upstream(ctx); err == nil {
		status.Upstream, status.Ahead, status.Behind = upstream.Name, &upstream.Ahead, &upstream.Behind
	}
	return status
}

func (r *Repository) plan(ctx context.Context, choice *git.Choice) (git.Move, error) {
	options := git.SyncOptions{Parses: parses, Choice: choice, Incidental: headsFolder}
	// A sync is how a broken majordomus.yaml gets mended, so it must not need one.
	if file, err := r.Config.Current(); err == nil {
		options.Push = file.Records.Push
	}
	r.Fetching.Lock()
	defer r.Fetching.Unlock()
	return r.branch().PlanSync(ctx, options)
}

func (r *Repository) sync(ctx context.Context, call capability.Call, _ struct{}) (*SyncOutput, error) {
	output, _, err := r.syncWith(ctx, call, nil)
	return output, err
}

// syncWith syncs, and settles a conflict by choice if that is given. If only the push fails, it returns the output beside the error.
func (r *Repository) syncWith(ctx context.Context, call capability.Call, choice *git.Choice) (_ *SyncOutput, move git.Move, err error) {
	defer func() { r.note(err, call.Masker()) }()
	err = step(call, "fetch", func() (err error) {
		move, err = r.plan(ctx, choice)
		return err
	})
	output := &SyncOutput{Upstream: move.Name, From: move.From, To: move.To, Pulled: move.Behind, Rebased: move.Rebased}
	if err == nil && move.To != move.From {
		err = step(call, "move", func() (err error) {
			if output.KeptRef, err = r.branch().Preserve(ctx, move, call.Execution().ID); err != nil {
				return err
			}
			if output.KeptRef != "" {
				fmt.Fprintln(call.Log(execution.Stdout), "The server's records as they were are under", output.KeptRef)
			}
			return r.branch().Advance(ctx, move)
		})
	}
	if err != nil {
		return nil, move, err
	}
	if move.Push != "" {
		switch err := step(call, "push", func() error { return r.branch().Publish(ctx, move) }); {
		case err == nil:
			output.Pushed = move.Push
		case move.Incidental:
			move.HeldBack = err
		default:
			return output, move, err
		}
	}
	r.publishHead(ctx, call, move.HeldBack, output)
	return output, move, nil
}

func step(call capability.Call, name string, work func() error) error {
	end := call.Step(name)
	err := work()
	if err != nil {
		end(execution.Failed)
	} else {
		end(execution.Succeeded)
	}
	return err
}

// note keeps how the last sync went, and tells of a change.
func (r *Repository) note(err error, masker *secret.Masker) {
	var problem *fault.Error
	// Settling a conflict that is gone is the caller's error, and no problem of the checkout.
	if err != nil && !errors.Is(err, git.ErrConflictGone) {
		problem = masker.Error(err)
	}
	conflict := conflictIn(err, masker)
	conflictChanged := !reflect.DeepEqual(r.conflict.Swap(conflict), conflict)
	problemChanged := !reflect.DeepEqual(r.problem.Swap(problem), problem)
	if conflictChanged || problemChanged {
		r.Feed.Publish(notice.Notice{Topic: notice.Repository})
		if problem != nil {
			r.Logger.Warn("the served checkout cannot be synced", "cause", problem.Message, "suggestion", problem.Suggestion)
		}
	}
}

// Syncer returns a function that syncs as the caller in its context, and starts
// an execution only if something would move.
func (r *Repository) Syncer() func(context.Context) {
	var failed string
	var failedAt time.Time
	return func(ctx context.Context) {
		planning, cancel := context.WithTimeout(ctx, syncTimeout)
		defer cancel()
		move, err := r.plan(planning, nil)
		if ctx.Err() != nil {
			return
		}
		if err != nil || move.Idle() && !r.Heads.needSync(ctx, move) {
			r.note(err, secret.NewMasker(r.Secrets()...))
			return
		}
		attempt := fmt.Sprint(move.From, move.Behind, move.Push)
		if attempt == failed && r.Now().Sub(failedAt) < syncRetry {
			return
		}
		if move.To != move.From {
			waiting, stop := context.WithTimeout(ctx, readerPatience)
			r.Engine.AwaitReaders(waiting)
			stop()
		}
		if x, err := r.Engine.Start(ctx, execution.Request{Capability: SyncID}, ""); err == nil {
			if ended, err := r.Engine.Result(ctx, x.ID); err != nil || slices.ContainsFunc(ended.Diagnostics, leftHeadBehind) {
				failed, failedAt = attempt, r.Now()
			}
		}
	}
}

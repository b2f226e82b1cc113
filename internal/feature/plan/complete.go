package plan

import (
	"context"
	"encoding/json"
	"log/slog"
	"slices"
	"time"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/engine"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

// completionRetry is the wait before a failed completion is tried again. Each try is a recorded execution.
const completionRetry = time.Hour

// needsLanding is false while the policy cannot be read. Then nothing is completed anyway.
func (s *Service) needsLanding() bool {
	policy, err := s.Judges.Policy()
	return err == nil && policy.Plan.Done == config.DoneWhenLanded
}

// checkLanded refuses to complete an issue whose work the policy wants on the default branch first.
func (s *Service) checkLanded(ctx context.Context, n *node) error {
	if !s.needsLanding() {
		return nil
	}
	landings, err := s.landings(ctx, n)
	if err != nil {
		return err
	}
	if refusal := refuseUnlanded(n.ID, landings[n.ID]); refusal != nil {
		return refusal
	}
	return nil
}

func refuseUnlanded(id string, landing *Landing) *fault.Error {
	switch {
	case landing == nil:
		return fault.New(fault.Unmet, "%s has not landed: no token that it requires has proof, and a claim has no work", id).Suggest("%s", proveAgain(id))
	case landing.State != Landed:
		return fault.New(fault.Unmet, "%s has not landed: %s", id, landing.Reason).
			Suggest("%s An issue in VERIFY is completed by itself once it has landed.", landing.Suggestion)
	default:
		return nil
	}
}

// waitsToLand reports whether an issue's file shows it as proved and in VERIFY, so that only the merge may be missing.
func (n *node) waitsToLand() bool { return n.status == Verifying && n.namesRun() }

// WaitingSince returns when the earliest of the issues that wait to land was started. It is zero if none waits.
func (s *Service) WaitingSince() (since time.Time) {
	p, err := s.Folder.Plan()
	if err != nil {
		return since
	}
	for _, n := range p.issues {
		started, err := time.Parse(time.RFC3339, n.StartedAt)
		if n.waitsToLand() && err == nil && (since.IsZero() || started.Before(since)) {
			since = started
		}
	}
	return since
}

// Completer completes the issues that have landed. It works out each time which are due, so a crash loses nothing.
type Completer struct {
	Plan   *Service
	Engine *engine.Engine
	Logger *slog.Logger

	failed map[string]attempt
}

// attempt is a completion that failed. It is tried again early if the issue's file or the served commit changes.
type attempt struct {
	digest, head string
	at           time.Time
}

// Complete completes each issue that is due now, as the caller in ctx.
func (c *Completer) Complete(ctx context.Context) {
	if !c.Plan.needsLanding() {
		return
	}
	p, err := c.Plan.Folder.Plan()
	if err != nil {
		return // every look at the plan says why
	}
	due := slices.DeleteFunc(slices.Clone(p.issues), func(n *node) bool { return !n.waitsToLand() || n.refuse(Finish) != nil })
	landings, err := c.Plan.landings(ctx, due...)
	if err != nil && ctx.Err() == nil {
		c.Logger.Warn("the issues that wait to land cannot be looked at", "error", err)
	}
	for _, n := range due {
		if refuseUnlanded(n.ID, landings[n.ID]) != nil || c.Plan.checkDone(ctx, quiet{}, n.Record) != nil {
			continue
		}
		// If the upstream has changed the issue's file, the sync comes first: it may cancel the issue, and would conflict with this edit.
		if !c.Plan.branch().UpstreamChanges(ctx, n.Path) {
			c.complete(ctx, n)
		}
	}
}

func (c *Completer) complete(ctx context.Context, n *node) {
	now := attempt{digest: n.digest(), head: c.Plan.branch().TipOf(ctx, "HEAD").Commit, at: c.Plan.Now()}
	if last := c.failed[n.ID]; last.digest == now.digest && last.head == now.head && now.at.Sub(last.at) < completionRetry {
		return
	}
	input, _ := json.Marshal(TransitionInput{ID: n.ID, Move: Finish}) // plain data
	x, err := c.Engine.Start(ctx, execution.Request{Capability: "plan.transition", Input: input}, "")
	if err != nil {
		return // nothing was recorded, and the next look tries again
	}
	if _, err := c.Engine.Result(ctx, x.ID); err != nil && ctx.Err() == nil {
		if c.failed == nil {
			c.failed = map[string]attempt{}
		}
		c.failed[n.ID] = now
		c.Logger.Warn("an issue that has landed cannot be completed", "issue", n.ID, "error", err)
	}
}

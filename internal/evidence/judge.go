// Package evidence is the one judge. It says whether a run counts, how a check
// stands on a content, and whether a run may be cited. In doubt it says no, and why.
package evidence

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
)

// Judges makes the judge of each question, from the policy as it is then.
type Judges struct {
	// Policy returns the served majordomus.yaml.
	Policy func() (*config.Config, error)
	// PolicyIsCommitted reports whether the served HEAD has that file. It may be nil.
	PolicyIsCommitted func(context.Context) bool
	// Unheard returns the marks of the failures that wait on the server's own disk. It may be nil.
	Unheard func() []string

	hadPolicy atomic.Bool
}

// Judge answers from one view of the record, under one policy.
type Judge struct {
	view    store.View
	policy  *config.Config
	unheard unheard
}

// For returns the judge of a question by the caller in ctx. With no readable policy there is none.
func (js *Judges) For(ctx context.Context, view store.View) (Judge, error) {
	policy, err := js.policy(ctx)
	if err != nil {
		return Judge{}, err
	}
	marks := auth.CallerFrom(ctx).Unheard
	if js.Unheard != nil {
		marks = slices.Concat(marks, js.Unheard())
	}
	return Judge{view: view, policy: policy, unheard: marks}, nil
}

var errNoPolicy = fault.New(fault.InvalidInput, "the served checkout's %s is missing or empty, so it is unknown whose runs count", config.FileName).
	Suggest("Restore it from git, or write one with `majordomus init`.").Because(fault.NoJudge)

// policy tells a file that was lost from one that never was. Only the second leaves the defaults in force.
func (js *Judges) policy(ctx context.Context) (*config.Config, error) {
	policy, err := js.Policy()
	switch {
	case err != nil:
		js.hadPolicy.Store(true)
		return nil, fault.From(err).Because(fault.NoJudge)
	case !policy.IsBlank():
		js.hadPolicy.Store(true)
	case js.hadPolicy.Load(), js.PolicyIsCommitted != nil && js.PolicyIsCommitted(ctx):
		return nil, errNoPolicy
	}
	return policy, nil
}

// Policy returns the file that the judge goes by.
func (j Judge) Policy() *config.Config { return j.policy }

// Weigh sets whether each run counts under the policy as it is now.
func (js *Judges) Weigh(ctx context.Context, runs ...*execution.Execution) {
	policy := sync.OnceValues(func() (*config.Config, error) { return js.policy(ctx) })
	for _, x := range runs {
		if !x.Evidence && x.NotEvidence == "" {
			continue // it has not ended, or is no check
		}
		x.NotCounted = x.NotEvidence
		if x.Evidence {
			if file, err := policy(); err != nil {
				x.NotCounted = cannotBeJudged(err)
			} else {
				x.NotCounted = whyNotTrusted(file, *x)
			}
		}
		x.Counts = new(x.NotCounted == "")
	}
}

func cannotBeJudged(cause error) string { return "cannot be judged: " + cause.Error() }

// whyNotTrusted is a clause that follows "it", or "" if the policy lets the run count.
func whyNotTrusted(policy *config.Config, x execution.Execution) string {
	if _, declared := x.CommandName(); declared && policy.IsBlank() {
		return cannotBeJudged(errNoPolicy)
	}
	run := store.Verdict{Source: x.Source, Actor: x.Actor.Name, Forwarded: x.Forwarded, Passed: new(x.State == execution.Succeeded)}
	return distrust(policy, run)
}

// distrust says why the policy does not let a run count, or returns "".
func distrust(policy *config.Config, run store.Verdict) string {
	switch {
	case run.Forwarded && run.Failed():
		return "" // its author is unknown, and may be trusted
	case run.Forwarded && !policy.TopGate().Trusts(run.Source, ""):
		return "waited on disk and was sent by " + run.Actor + ", whose token did not run it, so verify_trust cannot vouch for it"
	case !policy.TopGate().Trusts(run.Source, run.Actor):
		return fmt.Sprintf("is by %s (%s), whom verify_trust does not list", run.Actor, run.Source)
	default:
		return ""
	}
}

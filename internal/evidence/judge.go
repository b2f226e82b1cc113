// Package evidence is the one judge. It says whether a run counts, how a check
// stands on a content, and whether a run may be cited. In doubt it says no, and why.
package evidence

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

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
	Now    func() time.Time
	// PolicyIsCommitted reports whether the served HEAD has that file. It may be nil.
	PolicyIsCommitted func(context.Context) bool
	// IsMerged reports whether the served or the default branch has a commit. It may be nil.
	IsMerged func(ctx context.Context, commit string) bool
	// Unheard returns the marks of the failures that wait on the server's own disk. It may be nil.
	Unheard func() []string

	// NoServer says that the record is a repository's own, read with no server, so that nobody stands behind names or the policy.
	NoServer bool

	hadPolicy atomic.Bool
}

// Judge answers from one view of the record, under one gate of one policy.
type Judge struct {
	rows    rows
	policy  *config.Config
	gate    config.Gate
	unheard unheard
	now     time.Time
	// isMerged checks the merge base that an asker names. If it is nil, the asker is believed.
	isMerged func(commit string) bool
	// noServer says why a gate that needs a server's word cannot be passed. It is empty on a server.
	noServer string
}

// rows is the record: the store, or the reports on a disk while their server is away.
type rows interface {
	Execution(id string) (store.Row, error)
	Verdicts(content, check, fingerprint string) ([]store.Verdict, error)
	VerdictsByInputID(capability, id string) ([]store.Verdict, error)
	RememberedVerdicts() ([]store.Verdict, error)
	LatestPasses(check string, limit int) ([]store.Verdict, error)
	Acceptance(command, definition string) (*execution.Ruling, error)
	Children(id string) ([]execution.Execution, error)
	OtherOpenings(id string) ([]string, error)
}

// For returns the judge of a question by the caller in ctx, under the top-level gate. With no readable policy there is none.
func (js *Judges) For(ctx context.Context, view store.View) (Judge, error) {
	policy, err := js.policy(ctx)
	if err != nil {
		return Judge{}, err
	}
	j := Judge{rows: view, policy: policy, gate: policy.TopGate(), unheard: auth.CallerFrom(ctx).Unheard, now: js.Now()}
	if js.Unheard != nil {
		j.unheard = slices.Concat(j.unheard, js.Unheard())
	}
	if js.IsMerged != nil {
		merged := map[string]bool{}
		j.isMerged = func(commit string) bool {
			if _, asked := merged[commit]; !asked {
				merged[commit] = execution.IsObjectID(commit) && js.IsMerged(ctx, commit)
			}
			return merged[commit]
		}
	}
	if js.NoServer {
		j.noServer = "there is no server"
	}
	return j, nil
}

// Under returns the same judge under a gate of its policy. "" is the top-level one.
func (j Judge) Under(gate string) (_ Judge, err error) {
	j.gate, err = j.policy.Gate(gate)
	return j, err
}

// Gate returns the gate that the judge goes by.
func (j Judge) Gate() config.Gate { return j.gate }

var errNoPolicy = fault.New(fault.InvalidInput, "the served checkout's %s is missing or empty, so it is unknown whose runs count", config.FileName).
	Suggest("Restore it from git, or write one with `majordomus init`.").Because(fault.NoJudge)

// policy returns the served majordomus.yaml. A repository that never had one gets the defaults.
// A file that has gone missing is an error, since its loss must not make every run trusted.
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
		if x.Retracted != nil {
			x.NotCounted = wasRetracted(*x.Retracted)
		} else if x.Evidence {
			if file, err := policy(); err != nil {
				x.NotCounted = cannotBeJudged(err)
			} else {
				x.NotCounted = whyNotTrusted(file, file.TopGate(), *x)
			}
		}
		x.Counts = new(x.NotCounted == "")
	}
}

func cannotBeJudged(cause error) string { return "cannot be judged: " + cause.Error() }

func wasRetracted(ruling execution.Ruling) string {
	return fmt.Sprintf("was retracted by %s (%.200s)", ruling.By, ruling.Why)
}

// whyNotTrusted is a clause that follows "it", or "" if the gate lets the run count.
func whyNotTrusted(policy *config.Config, gate config.Gate, x execution.Execution) string {
	if _, declared := x.CommandName(); declared && policy.IsBlank() {
		return cannotBeJudged(errNoPolicy)
	}
	run := store.Verdict{Source: x.Source, Actor: x.Actor.Name, Forwarded: x.Forwarded, Passed: new(x.State == execution.Succeeded)}
	return distrust(gate, run)
}

// distrust says why a gate does not let a run count, or returns "".
func distrust(gate config.Gate, run store.Verdict) string {
	switch {
	case run.Forwarded && run.Failed():
		return "" // its author is unknown, and may be trusted
	case run.Forwarded && !gate.Trusts(run.Source, ""):
		return "waited on disk and was sent by " + run.Actor + ", whose token did not run it, so " + gate.TrustKey() + " cannot vouch for it"
	case !gate.Trusts(run.Source, run.Actor):
		return fmt.Sprintf("is by %s (%s), whom %s does not list", run.Actor, run.Source, gate.TrustKey())
	default:
		return ""
	}
}

func (j Judge) trusts(run store.Verdict) bool { return distrust(j.gate, run) == "" }

// tooOld says so if the gate no longer lets a pass of that time count.
func (j Judge) tooOld(ended time.Time) string {
	if j.gate.MaxAge == 0 || j.now.Sub(ended) <= j.gate.MaxAge {
		return ""
	}
	return "is older than the max_age of the gate " + j.gate.Name
}

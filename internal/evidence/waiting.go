package evidence

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
)

// OfWaiting returns the judge of a caller whose server is away. It goes by the
// caller's own policy, and knows only the runs whose reports wait on that disk.
func OfWaiting(policy *config.Config, runs []execution.Execution, now time.Time) Judge {
	return Judge{rows: waiting(runs), policy: policy, gate: policy.TopGate(), now: now, noServer: "the server is away"}
}

// waiting is ended runs, oldest first. They have no id yet, so each is given a name.
type waiting []execution.Execution

const waitingName = "waiting report "

func nameOfWaiting(i int) string { return waitingName + strconv.Itoa(i+1) }

// ForgetIDs drops those names from an answer, as nothing can be looked up by them.
func (c *Command) ForgetIDs() {
	c.ExecutionID = ""
	if c.State == Failed || strings.Contains(c.Suggestion, waitingName) {
		c.Suggestion = "Mend the cause, and verify again."
	}
	for i := range c.Variants {
		c.Variants[i].ExecutionID = ""
	}
}

func (w waiting) all(keep func(store.Verdict) bool) (runs []store.Verdict, _ error) {
	for i, x := range slices.Backward(w) {
		run := verdictOf(x)
		run.ExecutionID, run.At = nameOfWaiting(i), x.FinishedAt.Time
		if keep(run) {
			runs = append(runs, run)
		}
	}
	slices.SortStableFunc(runs, func(a, b store.Verdict) int { return b.At.Compare(a.At) })
	return runs, nil
}

func (w waiting) Execution(id string) (store.Row, error) {
	for i, x := range w {
		if nameOfWaiting(i) == id {
			return store.Row{Execution: x}, nil
		}
	}
	return store.Row{}, fault.New(fault.NotFound, "there is no %s", id)
}

func (w waiting) Verdicts(content, check, fingerprint string) ([]store.Verdict, error) {
	return w.all(func(run store.Verdict) bool {
		return run.Check == check && (run.Content == content || (fingerprint != "" && run.Fingerprint == fingerprint))
	})
}

func (w waiting) RememberedVerdicts() ([]store.Verdict, error) {
	return w.all(func(run store.Verdict) bool { return run.Remembered != "" })
}

// The rest is known only to the server.

func (waiting) VerdictsByInputID(string, string) ([]store.Verdict, error) { return nil, nil }
func (waiting) LatestPasses(string, int) ([]store.Verdict, error)         { return nil, nil }
func (waiting) Acceptance(string, string) (*execution.Ruling, error)      { return nil, nil }
func (waiting) Children(string) ([]execution.Execution, error)            { return nil, nil }
func (waiting) OtherOpenings(string) ([]string, error)                    { return nil, nil }

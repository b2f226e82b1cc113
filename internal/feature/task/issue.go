package task

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/shell"
)

// Issues is the plan, as a task that works on an issue needs it. The methods with a call hold the writers' turn.
type Issues interface {
	// Offer returns what a task on an issue is to be, or why the call may not start one.
	Offer(ctx context.Context, call capability.Call, id string) (StartInput, error)
	// Claim starts an issue for the call's task, unless the caller has done so before.
	Claim(ctx context.Context, call capability.Call, id string, here Here) error
	// IssueOf says how a task's issue stands on a content.
	IssueOf(ctx context.Context, t Task, content string) (*Issue, error)
	// Complete records an issue's proof, and moves it as far as it may go.
	Complete(ctx context.Context, call capability.Call, issue Issue) (*Issue, error)
	// Release gives an issue up.
	Release(ctx context.Context, call capability.Call, issue Issue, why string) (*Issue, error)
}

// Issue is how a task's issue stands.
type Issue struct {
	ID string `json:"id"`
	// Absent if the plan no longer has it.
	Status string `json:"status,omitempty"`
	// The task holds it, and so may complete or release it.
	Held bool `json:"held"`
	// The task completed it.
	Done bool `json:"done,omitempty"`
	// A passing run of its validation on the task's content.
	Proof string `json:"proof,omitempty"`
	// The tokens for which its evidence does not name that run yet.
	Unrecorded []string `json:"unrecorded,omitempty"`
	// Why it is not held, has no proof or is not DONE, and what to do about that.
	Reason string `json:"reason,omitempty"`
	Remedy string `json:"remedy,omitempty"`
} // @name TaskIssue

// The rules that a client can meet by running something.
const (
	VerificationRule = "verification_ran"
	IssueRule        = "issue_proven"
)

func (t *trial) issueProven() Rule {
	switch issue := t.issue; {
	case issue.Done && issue.Reason == "":
		return pass("%s is %s already", issue.ID, issue.Status)
	case issue.Held && t.here.Content == "":
		return t.unknown("how the content stands")
	case issue.Proof == "":
		return fail(issue.Reason, "%s", issue.Remedy)
	// Evidence says what the work changed, which only the work's own checkout can tell.
	case len(issue.Unrecorded) > 0 && t.claim.Checkout != nil:
		return fail(fmt.Sprintf("the validation of %s passed in %s, which is not its evidence yet", issue.ID, issue.Proof),
			"`majordomus finish` records it, as does `majordomus plan prove %s`.", shell.Quote(issue.ID))
	default:
		return pass("the validation of %s passed on content %.7s, in %s", issue.ID, t.here.Content, issue.Proof)
	}
}

// issueOf is nil for a task with no issue.
func (m *Tasks) issueOf(ctx context.Context, t Task, content string) (*Issue, error) {
	if t.IssueID == "" {
		return nil, nil
	}
	return m.Issues.IssueOf(ctx, t, content)
}

// situationOfEnding gives the writers' turn to a call that ends a task with an issue.
func (m *Tasks) situationOfEnding(ctx context.Context, input json.RawMessage) (capability.Situation, error) {
	situation, err := situationOf(ctx, input)
	var in struct {
		Outcome Outcome
		Close   bool
	}
	if err = cmp.Or(err, json.Unmarshal(input, &in)); err != nil || (in.Outcome == "" && !in.Close) {
		return situation, err
	}
	// A task that is unknown is refused in the call itself.
	if d, err := read(m.Store.View(ctx), cmp.Or(situation.TaskID, auth.CallerFrom(ctx).TaskID)); err == nil {
		situation.Writes = d.IssueID != ""
	}
	return situation, nil
}

// withIssue fills in what a start leaves to its issue.
func (m *Tasks) withIssue(ctx context.Context, call capability.Call, in StartInput) (StartInput, error) {
	if in.Issue == "" {
		return in, nil
	}
	offer, err := m.Issues.Offer(ctx, call, in.Issue)
	if err != nil {
		return in, err
	}
	others, err := m.allActive(m.Store.View(ctx))
	if err != nil {
		return in, err
	}
	for _, other := range others {
		if other.IssueID != offer.Issue {
			continue
		}
		if issue, err := m.issueOf(ctx, other, ""); err != nil {
			return in, err
		} else if issue.Held {
			return in, fault.New(fault.Refused, "%s is held by %s, in the active task %s", issue.ID, other.Owner, other.ID).
				Suggest("Move that task here with `majordomus start --resume %s`.", other.ID)
		}
	}
	in.Issue, in.Title, in.Profile = offer.Issue, cmp.Or(strings.TrimSpace(in.Title), offer.Title), cmp.Or(in.Profile, offer.Profile)
	if in.Scope == nil {
		in.Scope = offer.Scope
	}
	return in, nil
}

// claim marks an issue as started. It reserves the checkout first: were another task
// to start there meanwhile, this one would be refused with its issue claimed already.
func (m *Tasks) claim(ctx context.Context, call capability.Call, in StartInput) error {
	x := call.Execution()
	err := m.Store.Write(ctx, func(tx *store.Tx) error {
		m.claiming.Store(&x)
		_, _, err := m.arrival(tx.View, x, in)
		return err
	})
	if err != nil {
		return err
	}
	return m.Issues.Claim(ctx, call, in.Issue, in.Here)
}

// refuseWhileClaiming refuses a start in a checkout for which another is claiming an issue.
func (m *Tasks) refuseWhileClaiming(view store.View, x execution.Execution) error {
	other := m.claiming.Load()
	if other == nil || other.ID == x.ID || other.Host != x.Host || other.Checkout != x.Checkout {
		return nil
	}
	row, err := view.Execution(other.ID)
	if fault.Is(err, fault.NotFound) || row.Execution.State.Final() {
		return nil
	}
	return cmp.Or[error](err, fault.New(fault.Busy, "another task is being started in this checkout").Suggest("`majordomus tasks show` shows it."))
}

// moveHold gives the hold of a task that is resumed to its new owner, unless the issue has gone to somebody else.
func moveHold(tx *store.Tx, resumed Task) error {
	before, err := read(tx.View, resumed.ID)
	if err != nil {
		return err
	}
	holds, err := tx.Holds()
	hold := holds[resumed.IssueID]
	if err != nil || hold.TaskID != resumed.ID || hold.Holder != before.Owner || hold.Holder == resumed.Owner {
		return err
	}
	hold.Holder, hold.Since = resumed.Owner, resumed.UpdatedAt.UTC().Format(time.RFC3339)
	return tx.SetHold(hold)
}

// settleIssue moves the issue of a task that may finish. That comes first, so that a refusal by the plan leaves the task open.
func (m *Tasks) settleIssue(ctx context.Context, call capability.Call, here Checkout, in FinishInput) (judged, settled *Issue, _ error) {
	view := m.Store.View(ctx)
	d, err := activeHere(view, call.Execution())
	if err != nil {
		return nil, nil, err
	}
	if judged, err = m.issueOf(ctx, d.Task, here.Content); err != nil || judged == nil || !judged.Held {
		return judged, judged, err
	}
	contract, err := m.judge(ctx, view, d, here, judged, in.Outcome, in.Claim)
	switch {
	case err != nil || !contract.Met:
		return judged, judged, err
	case in.Outcome == Completed:
		settled, err = m.Issues.Complete(ctx, call, *judged)
	default:
		settled, err = m.Issues.Release(ctx, call, *judged, reasonOf(in.Note, d.ID+" finished as "+string(in.Outcome)))
	}
	return judged, settled, err
}

// releaseIssue gives up the issue that a task holds, if any, as a handover closes it.
func (m *Tasks) releaseIssue(ctx context.Context, call capability.Call, t Task, note string) error {
	issue, err := m.issueOf(ctx, t, "")
	if err != nil || issue == nil || !issue.Held {
		return err
	}
	_, err = m.Issues.Release(ctx, call, *issue, reasonOf(note, ""))
	return err
}

// reasonOf shortens a note for a ledger line. The task keeps all of it.
func reasonOf(note, otherwise string) string {
	return fmt.Sprintf("%.2000s", cmp.Or(strings.TrimSpace(note), otherwise))
}

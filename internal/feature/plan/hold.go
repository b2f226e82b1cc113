package plan

import (
	"cmp"
	"context"
	"strings"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/plan/planfile"
	"github.com/majordomus/majordomus/internal/feature/task"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/store"
)

// Hold says who has an issue that is ACTIVE or in VERIFY.
type Hold struct {
	// Who started it or was given it since. For a start that this server did not see, it is the file's owner, if any.
	Holder string `json:"holder,omitempty"`
	Since  string `json:"since,omitempty"`
	// The task that it was started with.
	TaskID string `json:"task_id,omitempty"`
} // @name PlanHold

// holds is the server's record of starts, by issue.
type holds map[string]store.Hold

func (s *Service) holds(ctx context.Context) (holds, error) { return s.Store.View(ctx).Holds() }

// recorded returns an issue's stored hold, and whether that is of the start which its file shows now.
func (h holds) recorded(n *node) (store.Hold, bool) {
	hold, found := h[n.ID]
	return hold, found && n.Kind == Issue && hold.StartedAt == n.StartedAt
}

func (h holds) of(n *node) *Hold {
	if n.Kind != Issue || (n.status != Active && n.status != Verifying) {
		return nil
	}
	if hold, found := h.recorded(n); found {
		return &Hold{Holder: hold.Holder, Since: hold.Since, TaskID: hold.TaskID}
	}
	return &Hold{Holder: n.Owner, Since: n.StartedAt}
}

func (h holds) summary(n *node) Summary {
	summary := n.summary()
	summary.Hold = h.of(n)
	return summary
}

func (h holds) summaries(nodes []*node) []Summary {
	all := make([]Summary, len(nodes))
	for i, n := range nodes {
		all[i] = h.summary(n)
	}
	return all
}

// belongsTo reports whether someone holds an issue, or owns one that nobody holds.
func (h holds) belongsTo(n *node, name string) bool {
	if hold := h.of(n); hold != nil && hold.Holder != "" {
		return strings.EqualFold(hold.Holder, name)
	}
	return strings.EqualFold(n.Owner, name)
}

// AssignInput is the input of plan.assign.
type AssignInput struct {
	ID    string `json:"id" jsonschema:"The issue's id."`
	Owner string `json:"owner" jsonschema:"A user's or a token's name. Empty is nobody."`
}

func (s *Service) assign(ctx context.Context, call capability.Call, p *Plan, in AssignInput) (*Written, error) {
	n, err := p.findOf(Issue, in.ID)
	if err != nil {
		return nil, err
	}
	held, err := s.holds(ctx)
	if err != nil {
		return nil, err
	}
	owner, now := strings.TrimSpace(in.Owner), s.now()
	written, err := s.edit(ctx, call, n, "Assign "+n.ID+" to "+cmp.Or(owner, "nobody"), func(file *planfile.Editor) {
		file.Put(text("owner", &owner), evidenceKey)
		file.Set("updated_at", now, evidenceKey)
	})
	if err != nil {
		return nil, err
	}
	call.Record(entry(call, ledgerline.PlanAssigned, map[string]string{"issue": n.ID, "owner": owner}))
	if current := held.of(n); current != nil && owner != "" && current.Holder != owner {
		hold, found := held.recorded(n)
		if !found {
			hold = store.Hold{Issue: n.ID, StartedAt: n.StartedAt}
		}
		hold.Holder, hold.Since = owner, now
		keepHold(call, hold, written)
	}
	return written, nil
}

// newHold records a start, with the content and commit of the caller's checkout, or else those of the execution's stamp.
func newHold(x execution.Execution, issue, startedAt string, caller *task.Checkout) store.Hold {
	hold := store.Hold{Issue: issue, StartedAt: startedAt, Holder: x.Actor.Name, Since: startedAt, TaskID: x.TaskID}
	if caller != nil {
		hold.Content, hold.Commit = caller.Content, caller.Commit
	} else if x.Repository != nil {
		hold.Content, hold.Commit = x.Repository.Content, x.Repository.Commit
	}
	return hold
}

// keepHold stores a hold as the call ends, and shows it in the call's output.
func keepHold(call capability.Call, hold store.Hold, written *Written) {
	written.Hold = &Hold{Holder: hold.Holder, Since: hold.Since, TaskID: hold.TaskID}
	call.Commit(func(tx *store.Tx) error { return tx.SetHold(hold) })
}

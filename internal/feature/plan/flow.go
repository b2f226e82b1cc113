package plan

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/engine"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/task"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/plainjson"
	"github.com/majordomus/majordomus/internal/text/shell"
)

// Flow implements task.Issues. It makes each change by running the plan's own capability as a child of
// the task's call, so the change has the same rules, ledger line and notices as one that a person asks for.
type Flow struct {
	Plan   *Service
	Engine *engine.Engine
}

func (f Flow) find(ctx context.Context, id string) (*node, holds, error) {
	p, err := f.Plan.Folder.Plan()
	if err != nil {
		return nil, nil, err
	}
	n, err := p.findOf(Issue, id)
	if err != nil {
		return nil, nil, err
	}
	held, err := f.Plan.holds(ctx)
	return n, held, err
}

// Offer implements task.Issues.
func (f Flow) Offer(ctx context.Context, call capability.Call, id string) (task.StartInput, error) {
	n, held, err := f.find(ctx, id)
	if err != nil {
		return task.StartInput{}, err
	}
	offer := task.StartInput{Issue: n.ID, Title: fmt.Sprintf("%.500s", cmp.Or(n.Title, n.ID)), Scope: n.Scope, Profile: n.Profile}
	if len(offer.Scope) == 0 {
		offer.Scope = []string{"."}
	}
	hold, caller := held.of(n), call.Execution().Actor.Name
	if hold != nil && hold.Holder != caller {
		return offer, fault.New(fault.Refused, "%s is %s, and held by %s since %s", n.ID, n.status, cmp.Or(hold.Holder, "someone"), hold.Since).
			Suggest("`majordomus plan next` names an issue that is READY. `majordomus plan assign %s` takes this one over.", shell.Quote(n.ID, caller))
	}
	if refusal := n.refuse(Start); hold == nil && refusal != nil {
		return offer, refusal
	}
	return offer, nil
}

// Claim implements task.Issues.
func (f Flow) Claim(ctx context.Context, call capability.Call, id string, here task.Here) error {
	n, held, err := f.find(ctx, id)
	if err != nil {
		return err
	}
	if held.of(n) == nil {
		_, err := f.run(ctx, call, transitionID, TransitionInput{ID: id, Move: Start, Here: withoutFiles(here)})
		return err
	}
	x := call.Execution()
	hold, found := held.recorded(n)
	if !found {
		hold = store.Hold{Issue: n.ID, StartedAt: n.StartedAt, Holder: x.Actor.Name, Since: n.StartedAt}
	}
	hold.TaskID = x.TaskID
	return f.Plan.Store.Write(ctx, func(tx *store.Tx) error { return tx.SetHold(hold) })
}

// withoutFiles leaves out the list of dirty files, which the task's own execution keeps.
func withoutFiles(here task.Here) task.Here {
	if here.Checkout != nil {
		here.Checkout = new(*here.Checkout)
		here.Checkout.Dirty = nil
	}
	return here
}

// IssueOf implements task.Issues.
func (f Flow) IssueOf(ctx context.Context, t task.Task, content string) (*task.Issue, error) {
	const otherwise = "Finish with another outcome, which leaves the issue as it is."
	n, held, err := f.find(ctx, t.IssueID)
	if fault.Is(err, fault.NotFound) || fault.Is(err, fault.Unmet) {
		return &task.Issue{ID: t.IssueID, Reason: err.Error(), Remedy: "Run `majordomus plan validate`. " + otherwise}, nil
	} else if err != nil {
		return nil, err
	}
	issue := &task.Issue{ID: n.ID, Status: string(n.status)}
	hold, found := held.recorded(n)
	ours := found && hold.TaskID == t.ID && hold.Holder == t.Owner
	switch current := held.of(n); {
	case ours && n.status == Done:
		err = f.Plan.tellOfDone(ctx, n, content, issue)
	case ours && current != nil:
		issue.Held = true
		err = f.Plan.findProof(ctx, n, content, issue)
	case current != nil:
		issue.Reason, issue.Remedy = fmt.Sprintf("%s is now held by %s, and not by this task", n.ID, cmp.Or(current.Holder, "someone")), otherwise
	default:
		issue.Reason, issue.Remedy = fmt.Sprintf("%s is now %s, and this task no longer holds it", n.ID, n.status), otherwise
	}
	return issue, err
}

// Complete implements task.Issues.
func (f Flow) Complete(ctx context.Context, call capability.Call, issue task.Issue) (*task.Issue, error) {
	if len(issue.Unrecorded) > 0 {
		if _, err := f.run(ctx, call, EvidenceID, EvidenceInput{ID: issue.ID, Covers: issue.Unrecorded, Execution: issue.Proof}); err != nil {
			return nil, err
		}
	}
	n, _, err := f.find(ctx, issue.ID)
	if err != nil {
		return nil, err
	}
	move := Finish
	if err := f.Plan.admit(ctx, quiet{call}, n, Finish); fault.Is(err, fault.Unmet) || fault.Is(err, fault.Refused) {
		move = Verify
		issue.Reason, issue.Remedy = fault.From(err).Message, fault.From(err).Suggestion
	} else if err != nil {
		return nil, err
	}
	status := n.status
	if status != Done && (move == Finish || status != Verifying) {
		if status, err = f.run(ctx, call, transitionID, TransitionInput{ID: issue.ID, Move: move}); err != nil {
			return nil, err
		}
	}
	if status == Done {
		return &task.Issue{ID: issue.ID, Status: string(Done), Done: true, Proof: issue.Proof}, nil
	}
	issue.Status, issue.Unrecorded = string(status), nil
	return &issue, nil
}

// quiet is a call that drops diagnostics. It is for trying a move out, as the real move will repeat them.
type quiet struct{ capability.Call }

func (quiet) Diagnose(execution.Diagnostic) {}

// Release implements task.Issues.
func (f Flow) Release(ctx context.Context, call capability.Call, issue task.Issue, why string) (*task.Issue, error) {
	status, err := f.run(ctx, call, releaseID, ReasonInput{ID: issue.ID, Why: why})
	return &task.Issue{ID: issue.ID, Status: string(status), Reason: "the task has released it"}, err
}

// run runs one of the plan's capabilities as a child of call, and returns the issue's status afterwards.
func (f Flow) run(ctx context.Context, call capability.Call, id string, input any) (Status, error) {
	encoded, err := plainjson.Marshal(input)
	if err != nil {
		return "", err
	}
	caller := auth.CallerFrom(ctx)
	caller.ParentID, caller.TaskID = call.Execution().ID, call.Execution().TaskID
	ctx = auth.WithCaller(context.WithoutCancel(ctx), caller)
	x, err := f.Engine.Start(ctx, execution.Request{Capability: id, Input: encoded}, "")
	if err != nil {
		return "", err
	}
	if x, err = f.Engine.Result(ctx, x.ID); err != nil {
		return "", err
	}
	for _, diagnostic := range x.Diagnostics {
		call.Diagnose(diagnostic)
	}
	var written Written
	err = json.Unmarshal(x.Output, &written)
	return written.Status, err
}

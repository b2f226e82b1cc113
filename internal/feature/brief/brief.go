// Package brief gathers, in one short answer, what other capabilities know of a checkout.
package brief

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/command"
	"github.com/majordomus/majordomus/internal/feature/plan"
	"github.com/majordomus/majordomus/internal/feature/task"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/feature/why"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// ID is the capability's.
const ID = "brief"

// Module briefs for one server.
type Module struct {
	Registry *capability.Registry
	Config   *config.Watcher
	// Host and Root are those of the served checkout.
	Host, Root string
}

// Capability returns brief.
func (m Module) Capability() *capability.Capability {
	return capability.NewDirect(capability.Descriptor{
		ID: ID, Title: "Get the brief", Effect: execution.Read, Role: auth.Viewer,
		Description: "Tells where your checkout stands, in at most 4 KB: its task and issue or else the next issue, the newest handover, " +
			"decisions, questions, what is unverified, the last failure, and others' overlapping tasks.",
	}, m.brief)
}

// briefing is one call.
type briefing struct {
	Module
	Brief
	// here has only a host and a path where the served checkout is meant.
	here   task.Checkout
	served bool
	// gate is the one that tasks go by. It is empty for the top-level keys.
	gate string
}

func (m Module) brief(ctx context.Context, in task.Here) (*Brief, error) {
	b := &briefing{Module: m, here: *cmp.Or(in.Checkout, &task.Checkout{Host: m.Host, Path: m.Root}), served: in.Checkout == nil}
	if file, err := m.Config.Current(); err == nil {
		b.gate = file.Tasks.Gate
	}
	own, err := b.addTask(ctx)
	if err != nil {
		return nil, err
	}
	// A part that fails is noted as unknown, and the others are still given.
	b.note("the issue", b.addIssue(ctx, own))
	b.note("the handover", b.addHandover(ctx, own))
	b.note("what is verified", b.addVerdict(ctx))
	b.note("the last failure", b.addFailure(ctx))
	for _, d := range m.Registry.Outline().Items {
		if name, declared := strings.CutPrefix(d.ID, command.Module+"."); declared {
			b.Commands = append(b.Commands, name)
		}
	}
	b.Next = b.nextStep()
	return b.fitted(), ctx.Err()
}

func (b *briefing) note(part string, err error) {
	if err != nil {
		b.Unknown = append(b.Unknown, part+": "+err.Error())
	}
}

// ask calls another capability as the same caller.
func ask[Out any](ctx context.Context, b *briefing, id string, input any) (*Out, error) {
	c, err := b.Registry.Get(id)
	if err != nil {
		return nil, err
	}
	encoded, err := plainjson.Marshal(input)
	if err != nil {
		return nil, err
	}
	output, err := c.Invoke(ctx, encoded)
	if err != nil {
		return nil, err
	}
	return output.(*Out), nil
}

// addTask returns the checkout's active task, or nil.
func (b *briefing) addTask(ctx context.Context) (*task.Detail, error) {
	found, err := ask[task.List](ctx, b, "task.list", task.ListInput{State: string(task.Active), Host: b.here.Host, Checkout: b.here.Path})
	if err != nil || len(found.Items) == 0 {
		return nil, err
	}
	own, err := ask[task.Detail](ctx, b, "task.show", task.ShowInput{TaskID: found.Items[0].ID})
	if err != nil {
		return nil, err
	}
	b.Task = &Task{ID: own.ID, Title: own.Title, Profile: own.Profile, Scope: own.Scope}
	for _, d := range slices.Backward(own.Decisions) {
		b.Decisions = append(b.Decisions, strings.TrimSuffix(d.Decision+": "+d.Why, ": "))
	}
	for _, open := range []bool{true, false} {
		for _, q := range slices.Backward(own.Questions) {
			if q.Open == open {
				b.Questions = append(b.Questions, Question{ID: q.ID, Question: q.Question, Answer: q.Answer})
			}
		}
	}
	active, err := ask[task.List](ctx, b, "task.list", task.ListInput{State: string(task.Active), Page: capability.Page{Limit: 200}})
	if err != nil {
		return nil, err
	}
	for _, o := range task.OverlapsOf(own.Task, active.Items) {
		b.Overlaps = append(b.Overlaps, Overlap{TaskID: o.TaskID, Owner: o.Owner, Title: o.Title, Scope: o.Scope})
	}
	return own, nil
}

func (b *briefing) addIssue(ctx context.Context, own *task.Detail) error {
	var id string
	if own != nil {
		id = own.IssueID
	} else if next, err := ask[plan.Next](ctx, b, "plan.next", struct{}{}); err != nil {
		return err
	} else if next.Next != nil {
		id = next.Next.ID
	}
	if id == "" {
		return nil
	}
	issue, err := ask[plan.Detail](ctx, b, "plan.show", plan.ShowInput{ID: id})
	if err != nil {
		return err
	}
	b.Issue = &Issue{ID: issue.ID, Title: issue.Title, Status: string(issue.Status), Criteria: issue.AcceptanceCriteria, Validation: issue.Validation}
	if issue.Objective != issue.Title {
		b.Issue.Objective = issue.Objective
	}
	return nil
}

func (b *briefing) addHandover(ctx context.Context, own *task.Detail) error {
	if own == nil {
		return b.addHandoverOfBranch(ctx)
	}
	for _, note := range slices.Backward(own.Notes) {
		if note.Kind == task.Handover && !note.Missing {
			text, err := ask[task.Text](ctx, b, "task.note", task.NoteInput{Name: note.Name})
			if err == nil {
				b.keepHandover(note, text.Body)
			}
			return err
		}
	}
	return nil
}

func (b *briefing) addHandoverOfBranch(ctx context.Context) error {
	var in task.ResolveInput
	if !b.served {
		in.Branch = cmp.Or(b.here.Branch, ledgerline.Detached)
	}
	found, err := ask[task.Resolved](ctx, b, task.ResolveID, in)
	if fault.Is(err, fault.NotFound) {
		return nil
	}
	// The handover of a task that has been finished since is out of date.
	if err == nil && (found.Task == nil || found.Task.State != task.Finished) {
		b.keepHandover(found.Note, found.Body)
	}
	return err
}

func (b *briefing) keepHandover(note task.Note, body string) {
	b.Handover = &Handover{Name: note.Name, TaskID: note.TaskID, By: note.Actor, At: note.At, Body: strings.TrimSpace(body)}
}

// addVerdict adds what is unverified under the tasks' gate, which is the one that `finish` checks.
func (b *briefing) addVerdict(ctx context.Context) error {
	if !b.served && b.here.Content == "" {
		return fault.New(fault.Unmet, "%s", cmp.Or(b.here.Unknown, "git cannot tell the checkout's content"))
	}
	in := verified.Input{Served: b.served, Content: b.here.Content, Definitions: b.here.Definitions}
	in.Gate = b.gate
	answer, err := ask[evidence.Answer](ctx, b, verified.ID, in)
	if err != nil {
		return err
	}
	b.Verified = &answer.Verified
	for _, check := range answer.Commands {
		if check.State == evidence.Failed {
			b.Unverified = append(b.Unverified, check.Name+" (failed)")
		} else if !check.Verified {
			b.Unverified = append(b.Unverified, check.Name)
		}
	}
	return nil
}

func (b *briefing) addFailure(ctx context.Context) error {
	failure, err := ask[why.Answer](ctx, b, why.ID, why.Input{Host: b.here.Host, Checkout: b.here.Path})
	if fault.Is(err, fault.NotFound) {
		return nil
	} else if err != nil || failure.PassedSince != "" {
		return err
	}
	b.LastFailure = &Failure{ExecutionID: failure.ExecutionID, Summary: failure.Summary}
	for _, test := range failure.FailedTests {
		b.LastFailure.Tests = append(b.LastFailure.Tests, test.Name)
	}
	return nil
}

func (b *briefing) nextStep() string {
	verify := "verify"
	if b.gate != "" {
		verify += " with the gate " + b.gate
	}
	switch isOpen := func(q Question) bool { return q.Answer == "" }; {
	case b.Task != nil && slices.ContainsFunc(b.Questions, isOpen):
		return "The task cannot be completed while a question is open. Go on with what does not depend on it."
	case b.Task != nil && len(b.Unverified) > 0:
		return "Do the task's work, run " + verify + ", and then finish the task."
	case b.Task != nil:
		return "Do what is left of the task's work, and then finish the task."
	case b.Issue != nil:
		return "This checkout has no task. Unless you were asked for other work, start one on the issue " + b.Issue.ID + "."
	default:
		return "This checkout has no task. Run " + verify + " after a change."
	}
}

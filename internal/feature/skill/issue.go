package skill

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/plan"
	"github.com/majordomus/majordomus/internal/feature/task"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// issueSkill is built in, for a repository that has no skill of this name.
var issueSkill = file{name: "issue"}

const issueSkillText = `Do the work that the issue below asks for.
Read the repository's guidance for contributors first. Stay within the issue's scope, and meet each of its acceptance criteria.
Run its validation, and mend what fails. End by saying what you did and what is left.`

var aboutIssueSkill = frontMatter{title: "Hand an issue to an agent", description: "Has the agent work on an issue of the plan, on a new branch that is then verified."}

func (s Server) showIssue(ctx context.Context, id string) (*plan.Detail, error) {
	input, _ := plainjson.Marshal(plan.ShowInput{ID: id}) // a string always encodes
	shown, err := s.Registry.Fixed("plan.show").Invoke(ctx, input)
	if err != nil {
		return nil, err
	}
	return shown.(*plan.Detail), nil
}

// reserveTask returns the id that a run's task will have. It refuses at once what the claim would refuse later.
func (s Server) reserveTask(ctx context.Context, id string) (string, error) {
	if id == "" {
		return "", fault.New(fault.InvalidInput, "%s needs an issue", issueSkill.id()).Suggest("Give issue=ID. `majordomus plan next` names one.")
	}
	issue, err := s.showIssue(ctx, id)
	if err != nil {
		return "", err
	}
	start := slices.IndexFunc(issue.Moves, func(option plan.Option) bool { return option.Move == plan.Start })
	if start < 0 {
		return "", fault.New(fault.InvalidInput, "%s is a milestone", issue.ID).Suggest("Name one of its issues.")
	}
	isCallers := issue.Hold != nil && issue.Hold.Holder == auth.CallerFrom(ctx).Actor.Name
	if refusal := issue.Moves[start].Refusal; refusal != nil && !isCallers {
		return "", refusal
	}
	return s.Tasks.FreeID(ctx), nil
}

// claimed is what an issue adds to a run.
type claimed struct{ prompt, subject string }

// claim starts the run's task in its throw-away checkout.
func (r *branchRun) claim(ctx context.Context, id string) (claimed, error) {
	issue, err := r.showIssue(ctx, id)
	if err != nil {
		return claimed{}, err
	}
	text, err := config.ReadText(r.root, issue.Path)
	if err != nil {
		return claimed{}, err
	}
	stamper := git.NewStamper(r.x.Checkout, "")
	defer stamper.Close()
	here := task.Observe(ctx, stamper, r.x.Host, r.x.Checkout, nil)
	_, err = r.runChild(task.WithID(ctx, r.x.TaskID), task.StartID, task.StartInput{Issue: issue.ID, Here: task.Here{Checkout: &here}})
	return claimed{
		subject: issue.ID + ": " + cmp.Or(issue.Title, r.x.Title),
		prompt: fmt.Sprintf("\nYour task is the issue %s. It is claimed for you as the task %s, so start no other, and do not edit its file.\n"+
			"If you have the Majordomus tools, end with task_finish, which proves the issue.\n\n<issue>\n%s</issue>\n", issue.ID, r.x.TaskID, text),
	}, err
}

// reopenUnlessKept takes back the agent's completion of an issue, unless the branch has the very content that it proved.
// The commit is empty if there is no branch.
func (r *branchRun) reopenUnlessKept(ctx context.Context, id, commit string) {
	finishes, err := r.Store.Executions(ctx, store.Filter{TaskID: r.x.TaskID, Capability: task.FinishID, State: string(execution.Succeeded), Limit: 1})
	if err != nil {
		r.warn("not_proven", "The record could not say whether the agent completed the issue on what its branch has: "+err.Error(),
			fmt.Sprintf("If %s is done, review the branch, or run `majordomus plan reopen %[1]s`.", id))
		return
	}
	if len(finishes.Items) == 0 {
		return
	}
	var finish task.FinishInput
	if json.Unmarshal(finishes.Items[0].Input, &finish) != nil || finish.Outcome != task.Completed || finish.Checkout == nil {
		return
	}
	reason := "The agent completed the issue, but left no change."
	if commit != "" {
		if kept, err := git.ListIn(ctx, r.root, commit, false); err == nil && kept.Content == finish.Checkout.Content {
			return
		}
		reason = "The agent changed files after it completed the issue, so its branch is not what was proven."
	}
	asCaller := auth.WithCaller(ctx, auth.Caller{Actor: r.x.Actor, Role: auth.Operator})
	if _, err := r.execute(asCaller, "plan.reopen", plan.ReasonInput{ID: id, Why: reason}); err != nil {
		r.warn("not_proven", reason+" It could not be reopened: "+err.Error(), fmt.Sprintf("Run `majordomus plan reopen %s`.", id))
		return
	}
	r.warn("not_proven", reason+" The issue is open again.", "Review the work, then start and finish the issue.")
}

// EndTasks ends each task that a skill's run has left open, which releases its issue.
// It goes by the record, so it also does so after a cancel or a crash.
func (s Server) EndTasks(ctx context.Context) error {
	tasks, err := s.Tasks.Active(ctx)
	for _, t := range tasks {
		if t.IssueID != "" {
			err = errors.Join(err, s.endIfLeft(ctx, t))
		}
	}
	return err
}

func (s Server) endIfLeft(ctx context.Context, t task.Task) error {
	starts, err := s.Store.Executions(ctx, store.Filter{TaskID: t.ID, Capability: task.StartID, State: string(execution.Succeeded), Limit: 1})
	if err != nil || len(starts.Items) == 0 || starts.Items[0].ParentID == "" {
		return err
	}
	x, err := s.Engine.Get(ctx, starts.Items[0].ParentID)
	// A task that someone has resumed elsewhere is theirs.
	if err != nil || capability.Module(x.Capability) != Module || x.Revision == nil || x.Checkout != t.Checkout || !x.State.Final() {
		return err
	}
	var output BranchOutput
	_ = json.Unmarshal(x.Output, &output) // a run that ended early has none
	finish := task.FinishInput{Outcome: task.Failed}
	if x.State == execution.Succeeded && output.Branch != "" {
		finish.Outcome = task.Partial
	}
	finish.TaskID, finish.Note = t.ID, closingNote(x, output)
	finish.Checkout = &task.Checkout{Host: t.Host, Path: t.Checkout, Branch: output.Branch, Commit: cmp.Or(output.Commit, t.Commit)}
	_, err = s.execute(auth.WithCaller(ctx, auth.Caller{Actor: x.Actor, Role: auth.Operator}), task.FinishID, finish)
	return err
}

func closingNote(x execution.Execution, output BranchOutput) string {
	ended := fmt.Sprintf("The agent's run %s ended as %s, without completing the issue.", x.ID, x.State)
	if output.Branch == "" {
		return ended + " It made no branch."
	}
	return fmt.Sprintf("%s Its work is on the branch `%s`: review it there, then start and finish the issue.", ended, output.Branch)
}

package skill

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/engine"
	"github.com/majordomus/majordomus/internal/envelope"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/command"
	"github.com/majordomus/majordomus/internal/feature/task"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// Server is what a skill needs to run on a branch.
type Server struct {
	Engine     *engine.Engine
	Registry   *capability.Registry
	Store      *store.Store
	Workspaces *git.Workspaces
	Tasks      *task.Tasks
}

// BranchInput is the input of a skill that runs in a throw-away checkout.
type BranchInput struct {
	Input
	Ref   string `json:"ref,omitempty"`
	Issue string `json:"issue,omitempty" jsonschema:"The id of an issue of the plan, which is claimed and becomes the run's task."`
}

// Constrain implements capability.Constrainer.
func (in BranchInput) Constrain(properties map[string]*jsonschema.Schema) {
	in.Input.Constrain(properties)
	properties[execution.RefParam] = command.RefSchema()
}

// BranchOutput says where a skill's work is.
type BranchOutput struct {
	ExitCode     *int   `json:"exit_code,omitempty" jsonschema:"The agent's exit code."`
	Branch       string `json:"branch,omitempty" jsonschema:"The new branch in the served repository. Absent if nothing was changed."`
	Commit       string `json:"commit,omitempty" jsonschema:"Its commit. executions.verified says how that stands now."`
	PushedTo     string `json:"pushed_to,omitempty" jsonschema:"The remote that has the branch too."`
	Verification string `json:"verification,omitempty" jsonschema:"The id of the verify.run on that commit."`
	Verified     *bool  `json:"verified,omitempty" jsonschema:"Whether that verify.run said yes, with no check redefined."`
}

var notForABranch = regexp.MustCompile(`[^a-z0-9]+`)

// branchOf names a run's branch after its issue or its skill, and the end of its id.
func branchOf(x execution.Execution) string {
	topic := cmp.Or(gjson.GetBytes(x.Input, "issue").Str, strings.TrimPrefix(x.Capability, Module+"."))
	name := fmt.Sprintf("%.64s%s", strings.ToLower(topic), x.ID[strings.LastIndex(x.ID, "-"):])
	return "majordomus/" + strings.Trim(notForABranch.ReplaceAllString(name, "-"), "-")
}

// onBranch makes the capability of a skill that runs in a throw-away checkout.
func (s *Skills) onBranch(d capability.Descriptor, current *config.Config, f file, agent *config.Command) *capability.Capability {
	d.Isolated = true
	made := capability.New(d, func(ctx context.Context, call capability.Call, in BranchInput) (*BranchOutput, error) {
		r := &branchRun{Skills: s, current: current, call: call, x: call.Execution()}
		return r.run(ctx, f, agent, in)
	})
	made.Steps, made.Salvage = command.Steps(current, agent), s.salvage
	made.Situate = func(ctx context.Context, input json.RawMessage) (situation capability.Situation, err error) {
		if issue := gjson.GetBytes(input, "issue").Str; issue != "" || f.isBuiltIn() {
			if situation.TaskID, err = s.reserveTask(ctx, issue); err != nil {
				return situation, err
			}
		}
		revision, stale, err := s.Workspaces.Resolve(ctx, command.RefOf(input))
		if err == nil && revision.Ref == "" {
			revision.Commit = s.Workspaces.BeneathRecords(ctx, revision.Commit)
		}
		situation.Revision, situation.Diagnostics = &revision, command.StaleRef(stale)
		return situation, err
	}
	return made
}

// salvage returns the output of a run during which the server died: the branch to which the next start committed its work.
func (s *Skills) salvage(view store.View, id string) (json.RawMessage, error) {
	row, err := view.Execution(id)
	if err != nil {
		return nil, err
	}
	branch := branchOf(row.Execution)
	commit := s.Workspaces.CommitOfBranch(context.Background(), branch)
	if commit == "" {
		return nil, nil
	}
	return plainjson.Marshal(BranchOutput{Branch: branch, Commit: commit})
}

// branchRun is one run of a skill in a throw-away checkout.
type branchRun struct {
	*Skills
	current *config.Config
	call    capability.Call
	x       execution.Execution
	output  BranchOutput
}

func (r *branchRun) run(ctx context.Context, f file, agent *config.Command, in BranchInput) (*BranchOutput, error) {
	prompt, err := r.promptOf(f, in.Instructions)
	if err != nil {
		return nil, err
	}
	subject := r.x.Title
	if in.Issue != "" {
		issue, err := r.claim(ctx, in.Issue)
		if err != nil {
			return nil, err
		}
		prompt, subject = prompt+issue.prompt, issue.subject
	}
	message := r.call.Masker().String(fmt.Sprintf("%s\n\nAn agent's work in %s (%s).\n", oneLine(subject, maxTitle), r.x.ID, r.x.Capability))
	keeping := git.Keeping{Branch: branchOf(r.x), Base: r.x.Revision.Commit, Author: r.x.Actor.Name, Message: message}
	if err := r.Workspaces.Protect(ctx, r.x.Checkout, keeping); err != nil {
		return nil, err
	}
	failure := r.runAgent(ctx, agent, prompt)

	commit, err := r.Workspaces.Keep(context.WithoutCancel(ctx), r.x.Checkout)
	if err != nil {
		return &r.output, cmp.Or[error](failure, fault.New(fault.Unavailable, "%v", err).Suggest("That folder stays. Mend it there, and the server's next start commits it."))
	}
	if in.Issue != "" {
		r.reopenUnlessKept(context.WithoutCancel(ctx), in.Issue, commit)
	}
	if commit == "" {
		return &r.output, failure
	}
	r.output.Branch, r.output.Commit = keeping.Branch, commit
	// The push comes last, so that a forge finds the checks run, and does not run them again.
	if failure == nil {
		r.verify(ctx)
		failure = context.Cause(ctx)
	}
	if r.current.Skills.Push {
		r.push(ctx)
	}
	return &r.output, failure
}

// promptOf takes the skill from the run's own checkout, and from the served one if the commit lacks it.
func (r *branchRun) promptOf(f file, instructions string) (string, error) {
	const workspace = "\nThis checkout is yours alone. What you leave in it is committed to a new branch, so you need not commit, and must not push.\n"
	if f.isBuiltIn() {
		return prompt(f.name, "", issueSkillText, instructions) + workspace, nil
	}
	root := r.x.Checkout
	if !f.isIn(root) {
		root = r.root
	}
	text, err := config.ReadText(root, f.path)
	return prompt(f.name, f.folderIn(root), text, instructions) + workspace, err
}

// runAgent runs the agent under the skill's timeout. The checks that follow have their own.
func (r *branchRun) runAgent(ctx context.Context, agent *config.Command, prompt string) error {
	timeout := r.current.Skills.Timeout
	limited, cancel := context.WithTimeoutCause(ctx, timeout, envelope.TimedOut(r.x.Capability, timeout))
	defer cancel()
	runner := command.Runner{Root: r.x.Checkout, Config: r.current, Environ: r.environ, CallbackEnv: r.call.ChildEnv(), Stdin: prompt}
	output, err := runner.Run(limited, r.call, agent, nil)
	if output != nil {
		r.output.ExitCode = &output.ExitCode
	}
	if fault.Is(err, fault.Timeout) {
		children, _ := r.Store.View(ctx).Children(r.x.ID) // each can be cancelled by its own id too
		for _, child := range children {
			_, _ = r.Engine.Cancel(ctx, child.ID)
		}
	}
	return err
}

// verify runs the checks on the new commit. They are children of the skill's run, and so wait for no slot.
func (r *branchRun) verify(ctx context.Context) {
	x, err := r.runChild(ctx, verified.RunID, verified.RunInput{Ref: r.output.Commit})
	if err == nil {
		err = r.refuseRedefined(x.Output)
	}
	r.output.Verification, r.output.Verified = x.ID, new(err == nil)
	if err != nil {
		r.warn("not_verified", "The branch is not verified: "+err.Error(), fault.From(err).Suggestion)
	}
}

// refuseRedefined says no to a pass that the agent got by changing the check, though the gate may let that count.
func (r *branchRun) refuseRedefined(output json.RawMessage) error {
	var answer evidence.Answer
	if err := json.Unmarshal(output, &answer); err != nil {
		return err
	}
	for _, check := range answer.Commands {
		if check.Redefined && !check.Accepted {
			return fault.New(fault.Unmet, "it redefines the check %s", check.Name).Suggest("Review its change to %s.", config.FileName)
		}
	}
	return nil
}

func (r *branchRun) push(ctx context.Context) {
	// A server that is stopping does not wait for a remote.
	if !fault.Is(context.Cause(ctx), fault.Interrupted) {
		ctx = context.WithoutCancel(ctx)
	}
	remote, err := git.NewBranch(r.root).Remote(context.WithoutCancel(ctx))
	if err == nil {
		err = remote.Push(ctx, r.output.Branch, r.output.Commit)
	}
	if err != nil {
		r.warn("not_pushed", "The branch is in the served repository, but was not pushed: "+err.Error(),
			fmt.Sprintf("Mend that, and run `git push %s %s` in %s.", cmp.Or(remote.Name, "origin"), r.output.Branch, r.root))
		return
	}
	r.output.PushedTo = remote.Name
}

func (r *branchRun) warn(code, summary, suggestion string) {
	r.call.Diagnose(execution.Diagnostic{Severity: execution.SeverityWarning, Code: code, Summary: summary, Suggestion: suggestion})
}

// runChild runs a capability as a child of the skill's run. It has at most an operator's rights, so the agent's code gets no command's secrets.
func (r *branchRun) runChild(ctx context.Context, id string, input any) (execution.Execution, error) {
	return r.execute(auth.WithCaller(context.WithoutCancel(ctx), auth.CallerFrom(ctx).AsChildOf(r.x.ID)), id, input)
}

func (s Server) execute(ctx context.Context, id string, input any) (execution.Execution, error) {
	encoded, err := plainjson.Marshal(input)
	if err != nil {
		return execution.Execution{}, err
	}
	x, err := s.Engine.Start(ctx, execution.Request{Capability: id, Input: encoded}, "")
	if err != nil {
		return x, err
	}
	return s.Engine.Result(ctx, x.ID)
}

package verified

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"math"
	"sync"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/envelope"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/command"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// RunID is the id of the capability that runs what lacks proof on the server.
const RunID = execution.VerifyCapability

// queuedAtOnce keeps one call from filling the queue. The server's slots decide how many run.
const queuedAtOnce = 64

// RunInput is the input of verify.run.
type RunInput struct {
	Ref     string   `json:"ref,omitempty"`
	Gate    string   `json:"gate,omitempty" jsonschema:"A gate of the server's majordomus.yaml. The default is its top-level keys."`
	Command []string `json:"command,omitempty" jsonschema:"The commands. The default is the gate's verify list."`
	Force   bool     `json:"force,omitempty" jsonschema:"Also run those that have proof."`
}

// Constrain implements capability.Constrainer.
func (RunInput) Constrain(properties map[string]*jsonschema.Schema) {
	ref := command.RefSchema()
	ref.Description = "The branch, tag or commit to verify, on which only isolated and queued commands run. The default is the served work tree."
	properties["ref"] = ref
}

// RunCapability returns verify.run.
func (m *Module) RunCapability() *capability.Capability {
	c := capability.New(capability.Descriptor{
		ID: RunID, Title: "Run what lacks proof", Effect: execution.StateMutation, Role: auth.Operator, Kind: capability.Builtin,
		Description: "Runs each check that lacks proof on the server, as a child, and returns how all then stand. It fails unless they are verified.",
	}, m.run)
	c.Situate = m.situationOfRun
	return c
}

// situationOfRun pins a ref to its commit, and refuses at once a question that has no answer.
func (m *Module) situationOfRun(ctx context.Context, input json.RawMessage) (situation capability.Situation, _ error) {
	var in RunInput
	if err := json.Unmarshal(input, &in); err != nil {
		return situation, err
	}
	if _, err := m.judge(ctx, in.Gate); err != nil || in.Ref == "" {
		return situation, err
	}
	revision, stale, err := m.Workspaces.Resolve(ctx, in.Ref)
	if err != nil {
		return situation, err
	}
	m.Workspaces.FetchTree(ctx, revision.Commit)
	listing, err := m.Stamper.List(ctx, revision.Commit, false)
	situation.Stamp = &execution.Repository{Commit: revision.Commit, Branch: revision.Branch, Content: listing.Content, Clean: new(true)}
	situation.Diagnostics = command.StaleRef(stale)
	return situation, err
}

// verification is one call of verify.run.
type verification struct {
	*Module
	call capability.Call
	in   RunInput
	// rev is empty for the served work tree.
	rev     string
	content *Content
	served  *config.Config
	series  envelope.Series

	mu sync.Mutex
	// ran has the commands whose child has ended, and notRun says why others have none.
	ran    map[string]bool
	notRun map[string]string
	// failed has the id of each child that failed, by its command.
	failed map[string]string
	total  int
}

func (m *Module) run(ctx context.Context, call capability.Call, in RunInput) (*evidence.Answer, error) {
	v := &verification{Module: m, call: call, in: in, ran: map[string]bool{}, notRun: map[string]string{}, failed: map[string]string{}}
	if in.Ref != "" {
		v.rev = call.Execution().Repository.Commit
	}
	answer, err := v.ask(ctx)
	if err != nil {
		return nil, err
	} else if v.content.FileErr != nil {
		return answer, fault.New(fault.Unmet, "no check can run, as the content's own %v", v.content.FileErr).Suggest("%s", fault.From(v.content.FileErr).Suggestion)
	}
	lacking, unrunnable := Lacking(answer, v.content.File, "", in.Force)
	if len(lacking) > 0 {
		if err := v.runAll(ctx, lacking); err != nil {
			return nil, err
		}
		if answer, err = v.ask(ctx); err != nil {
			return nil, err
		}
	}
	MarkRuns(answer, v.ran, unrunnable, v.notRun)
	v.refuseFailed(answer)
	return answer, answer.Require()
}

// refuseFailed says no to what this call saw fail, even if the gate does not trust that run, or it is no evidence.
func (v *verification) refuseFailed(answer *evidence.Answer) {
	for i, check := range answer.Commands {
		if !check.Verified || v.served.Command(NameOf(check.Name)) == nil {
			continue
		}
		for _, command := range v.served.WithNeeds(NameOf(check.Name)) {
			if id := v.failed[command.Name]; id != "" {
				answer.Refuse(i, evidence.Objection{Reason: command.Name + " failed in this call", Remedy: "Read `majordomus executions log " + id + "`."})
			}
		}
	}
}

func (v *verification) ask(ctx context.Context) (*evidence.Answer, error) {
	judge, err := v.judge(ctx, v.in.Gate)
	if err != nil {
		return nil, err
	}
	if v.content, err = Describe(ctx, v.Stamper, v.Root, v.rev); err != nil {
		return nil, err
	}
	v.served = judge.Policy()
	answer, err := v.content.Ask(ctx, Question{Checks: v.in.Command, Gate: v.in.Gate}, judge.Checks)
	if err != nil {
		return nil, err
	}
	for _, check := range answer.Commands {
		if check.Redefined && !check.Accepted && v.rev != "" && !v.runsAsServed(NameOf(check.Name)) {
			v.notRun[NameOf(check.Name)] = "it is redefined, and the server runs a new definition only after `majordomus evidence accept`"
		}
	}
	answer.Commit, answer.Diagnostics = v.rev, append(answer.Diagnostics, v.Lag(ctx)...)
	return answer, nil
}

// runsAsServed reports whether the content changes at most the inputs of a command.
func (v *verification) runsAsServed(name string) bool {
	return v.content.File != nil && v.served.Command(name) != nil && v.served.RunsTheSame(v.content.File, name)
}

// runAll runs isolated commands side by side, each with its own needs, and the others one at a time, so that all are watched.
func (v *verification) runAll(ctx context.Context, lacking []string) error {
	head, err := v.Stamper.List(ctx, cmp.Or(v.rev, "HEAD"), false)
	isCommitted := err == nil && head.Content == v.content.Content
	var isolated, here []string
	for _, name := range lacking {
		switch served := v.served.Command(name); {
		case v.notRun[name] != "":
		case served == nil:
			v.notRun[name] = "the served " + config.FileName + " does not declare it"
		case !served.Isolated && v.rev != "":
			v.notRun[name] = "on a ref the server runs only commands that are isolated or have a queue"
		case served.Isolated && !isCommitted:
			v.notRun[name] = "it is isolated, and the served work tree has uncommitted changes"
		case served.Isolated:
			isolated = append(isolated, name)
		default:
			here = append(here, name)
		}
	}
	apart := Schedule{Needs: func(string) []string { return nil }, Jobs: queuedAtOnce, Run: func(ctx context.Context, name string) bool {
		return v.runChild(ctx, v.Commands.AsDefinedBy(v.content.File, v.served, name), name, map[string]string{execution.RefParam: head.Commit})
	}}
	inTurn := Schedule{Needs: func(name string) []string { return v.served.Command(name).Needs }, Jobs: 1, Run: func(ctx context.Context, name string) bool {
		return v.runChild(ctx, v.Commands.InSeries(v.served, name, &v.series), name, map[string]string{})
	}}
	v.total = len(isolated) + len(inTurn.Order(here))
	var schedules sync.WaitGroup
	schedules.Go(func() { apart.Do(ctx, isolated) })
	skipped := inTurn.Do(ctx, here)
	schedules.Wait()
	maps.Copy(v.notRun, skipped)
	return context.Cause(ctx)
}

func (v *verification) runChild(ctx context.Context, c *capability.Capability, name string, input map[string]string) (passed bool) {
	encoded, _ := plainjson.Marshal(input) // strings always encode
	x, err := v.Engine.StartOwn(ctx, v.call.Execution().ID, c, encoded)
	if err == nil {
		end := v.call.Step(name)
		x, err = v.Engine.Wait(ctx, x.ID, math.MaxInt64)
		if x.State.Final() {
			end(x.State)
		}
	}
	if x.StartedChecks {
		v.series.Repeat(name)
	}
	v.mu.Lock()
	defer v.mu.Unlock()
	v.ran[name] = x.StartedAt != nil
	if !v.ran[name] {
		v.notRun[name] = cmp.Or(err, x.Failure()).Error()
	}
	if x.State == execution.Failed && v.ran[name] {
		v.failed[name] = x.ID
	}
	v.call.Progress(execution.Progress{Current: int64(len(v.ran)), Total: int64(v.total), Message: name + " " + string(cmp.Or(x.State, "could not start"))})
	return x.State == execution.Succeeded
}

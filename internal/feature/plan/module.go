// Package plan reads milestones, issues and intents from their files, derives
// their status from stamps, evidence and dependencies, and records moves.
package plan

import (
	"context"
	"time"

	"github.com/majordomus/majordomus/internal/evidence"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/command"
	"github.com/majordomus/majordomus/internal/feature/record"
	"github.com/majordomus/majordomus/internal/store"
)

// EvidenceID is the id of the capability that records evidence.
const EvidenceID = "plan.evidence"

const (
	transitionID = "plan.transition"
	releaseID    = "plan.release"
)

// Service is the plan of the served checkout.
type Service struct {
	Judges *evidence.Judges
	Store  *store.Store
	Now    func() time.Time
	Host   string
	Writer *record.Writer
	Folder *Folder

	memory trunkMemory
}

// Capabilities returns those of the modules "plan" and "intent".
func (s *Service) Capabilities() []*capability.Capability {
	return []*capability.Capability{
		view(s, "plan.status", "Plan status", "Returns the milestones with their progress, and the next issue.", (*Plan).overview),
		lookUp(s, "plan.list", "List issues", "Lists the plan's issues by wave, priority and id, with who holds each.", s.list),
		view(s, "plan.ready", "List ready issues", "Lists the issues that can be started.", listing(Ready)),
		view(s, "plan.blocked", "List blocked issues", "Lists the issues that wait, and for what.", listing(Blocked)),
		lookUp(s, "plan.waves", "Plan waves", "Groups the issues by how deep their dependencies go.", s.waves),
		view(s, "plan.graph", "Plan graph", "Draws the issues and their dependencies as a Mermaid flowchart.", (*Plan).graph),
		view(s, "plan.next", "Next issue", "Names the READY issue to take up next. It changes nothing; plan.claim also starts it.",
			func(p *Plan, _ struct{}) (*Next, error) { return p.Next(), nil }),
		view(s, "plan.validate", "Validate the plan", "Checks every file of the plan, and how they fit together. Look at `valid`.",
			func(p *Plan, _ struct{}) (*Validation, error) { return p.Validate(), nil }),
		lookUp(s, "intent.list", "List intents", "Lists the plan's intents, each with the execution that proposed it and the milestones that serve it.", s.intents),
		polled(capability.NewDirect(capability.Descriptor{
			ID: "plan.show", Title: "Show an issue", Effect: execution.Read, Role: auth.Viewer,
			Description: "Returns an issue or a milestone with its status, its evidence, and the moves that are allowed.",
		}, s.show)),
		lookUp(s, "plan.proofs", "List possible proofs", "Lists the runs that plan.evidence would accept for a record, newest first, each with the tokens that it would cover.", s.proofs),
		change(s, "plan.create", "Create an issue or a milestone", "Adds an issue or a milestone.", s.create),
		change(s, "plan.edit", "Edit an issue or a milestone", "Changes some keys of a record, and keeps all other bytes of its file.", s.editRecord),
		change(s, "plan.cancel", "Cancel an issue or a milestone", "Marks a record as cancelled. What depends on it stays BLOCKED.", s.cancel),
		change(s, "plan.reopen", "Reopen an issue", "Makes a cancelled or completed issue unstarted again. A completed one loses its evidence.", s.reopen),
		change(s, releaseID, "Release an issue", "Gives up a started issue, so that anyone can start it. Its evidence stays.", s.release),
		change(s, "plan.assign", "Assign an issue", "Sets an issue's owner, who then also holds it if it has been started.", s.assign),
		s.confirmCapability(),
		change(s, transitionID, "Move an issue", "Stamps an issue as started, verified or completed, if its status allows that.", s.transition),
		change(s, "plan.claim", "Start the next issue", "Starts the issue that plan.next names, in one step, so that no two callers get the same one.", s.claim),
		s.openToReporters(change(s, EvidenceID, "Record evidence", "Adds evidence for tokens that an issue or a milestone requires: an execution, a command or an artifact.", s.addEvidence)),
		change(s, "intent.propose", "Propose an intent", "Adds an intent: something that should be true of the product.", s.propose),
		capability.New(capability.Descriptor{
			ID: execution.ProveCapability, Title: "Prove an issue", Effect: execution.Read, Role: auth.Reporter, Kind: capability.Process, Route: "POST /reports",
			Description: "What `majordomus plan prove` records: an issue's validation commands, run in the caller's checkout.",
		}, func(context.Context, capability.Call, ProveInput) (*command.Output, error) {
			return nil, fault.New(fault.Refused, "the server runs no validation").Suggest("Use `majordomus plan prove ID`.")
		}),
	}
}

func view[In, Out any](s *Service, id, title, description string, answer func(*Plan, In) (*Out, error)) *capability.Capability {
	return lookUp(s, id, title, description, func(_ context.Context, p *Plan, in In) (*Out, error) { return answer(p, in) })
}

// lookUp makes a capability that reads the plan. Unlike view, it passes a context on, for an answer that needs the store too.
func lookUp[In, Out any](s *Service, id, title, description string, answer func(context.Context, *Plan, In) (*Out, error)) *capability.Capability {
	descriptor := capability.Descriptor{ID: id, Title: title, Description: description, Effect: execution.Read, Role: auth.Viewer}
	return polled(capability.NewDirect(descriptor, func(ctx context.Context, in In) (*Out, error) {
		p, err := s.Folder.Plan()
		if err != nil {
			return nil, err
		}
		return answer(ctx, p, in)
	}))
}

// polled tells clients to ask again from time to time, since an edit of the plan's files by hand sends no notice.
func polled(c *capability.Capability) *capability.Capability {
	c.Polled = true
	return c
}

// change makes a capability that writes the plan. It holds the checkout's turn, so no other run changes the plan meanwhile.
func change[In, Out any](s *Service, id, title, description string, do func(context.Context, capability.Call, *Plan, In) (*Out, error)) *capability.Capability {
	return capability.NewMasked(capability.Descriptor{
		ID: id, Title: title, Effect: execution.RepositoryMutation, Role: auth.Operator, Kind: capability.Builtin,
		Description: description + " It writes the served checkout's plan, whichever checkout the caller is in.",
	}, func(ctx context.Context, call capability.Call, in In) (*Out, error) {
		p, err := s.Folder.Plan()
		if err != nil {
			return nil, err
		}
		return do(ctx, call, p, in)
	})
}

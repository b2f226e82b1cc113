package plan

import (
	"context"
	"slices"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/plan/planfile"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/text/shell"
)

// ReasonInput is the input of plan.cancel, plan.reopen and plan.release.
type ReasonInput struct {
	ID  string `json:"id" jsonschema:"The issue's id. A milestone can be cancelled and reopened too."`
	Why string `json:"why,omitempty" jsonschema:"The reason, which the ledger keeps."`
}

func (s *Service) cancel(ctx context.Context, call capability.Call, p *Plan, in ReasonInput) (*Written, error) {
	n, err := p.find(in.ID)
	if err != nil {
		return nil, err
	}
	if n.status.finished() {
		return nil, fault.New(fault.Refused, "%s is %s", n.ID, n.status).Suggest("`majordomus plan reopen %s` takes it up again.", shell.Quote(n.ID))
	}
	var waiting []string
	for _, dependent := range n.dependents {
		if !dependent.status.finished() {
			waiting = append(waiting, dependent.ID)
		}
	}
	if len(waiting) > 0 {
		call.Diagnose(execution.Diagnostic{
			Severity: execution.SeverityWarning, Code: "dependents_blocked",
			Summary: "These depend on it, and stay BLOCKED: " + some(waiting) + ".", Suggestion: "Change their depends_on with `majordomus plan edit`.",
		})
	}
	return s.editWithReason(ctx, call, n, in, ledgerline.PlanCancelled, "Cancel", func(file *planfile.Editor) {
		file.Put(planfile.Key{Name: "cancelled", Target: new(new(true))}, evidenceKey)
	})
}

func (s *Service) reopen(ctx context.Context, call capability.Call, p *Plan, in ReasonInput) (*Written, error) {
	n, err := p.find(in.ID)
	switch {
	case err != nil:
		return nil, err
	case n.Kind == Milestone && !n.isCancelled():
		return nil, fault.New(fault.Refused, "%s is not cancelled", n.ID).Suggest("A milestone follows its issues: reopen one, or add one.")
	case !n.isCancelled() && n.CompletedAt == "":
		return nil, fault.New(fault.Refused, "%s is %s, and so is open", n.ID, n.status).Suggest("`majordomus plan release` gives up one that was started.")
	}
	return s.editWithReason(ctx, call, n, in, ledgerline.PlanReopened, "Reopen", func(file *planfile.Editor) {
		file.Remove("cancelled")
		removeStamps(file)
		// The old evidence goes, or it would complete the issue again with no new work. Git's history keeps it.
		if n.CompletedAt != "" {
			file.Put(texts(evidenceKey, &[]string{}), evidenceKey)
		}
	})
}

func (s *Service) release(ctx context.Context, call capability.Call, p *Plan, in ReasonInput) (*Written, error) {
	n, err := p.findOf(Issue, in.ID)
	switch {
	case err != nil:
		return nil, err
	case n.CompletedAt != "", n.isCancelled():
		return nil, fault.New(fault.Refused, "%s is %s, and nobody holds it", n.ID, n.status).Suggest("`majordomus plan reopen %s` takes it up again.", shell.Quote(n.ID))
	case !slices.Contains([]Status{Active, Verifying}, n.status):
		return nil, fault.New(fault.Refused, "%s is %s, and nobody holds it", n.ID, n.status).Suggest("`majordomus plan assign` changes its owner.")
	}
	return s.editWithReason(ctx, call, n, in, ledgerline.PlanReleased, "Release", removeStamps)
}

func removeStamps(file *planfile.Editor) {
	for _, move := range Moves {
		file.Remove(stamps[move].key, stamps[move].sealKey)
	}
	file.Remove("unsealed_stamps")
}

// editWithReason edits a record's file, and writes the event to the ledger with the caller's reason.
func (s *Service) editWithReason(ctx context.Context, call capability.Call, n *node, in ReasonInput, event, verb string, change func(*planfile.Editor)) (*Written, error) {
	written, err := s.edit(ctx, call, n, verb+" "+n.ID+": "+n.Title, func(file *planfile.Editor) {
		change(file)
		file.Set("updated_at", s.now(), evidenceKey)
	})
	if err != nil {
		return nil, err
	}
	payload := map[string]string{string(n.Kind): n.ID}
	if in.Why != "" {
		payload["why"] = in.Why
	}
	call.Record(entry(call, event, payload))
	return written, nil
}

package plan

import (
	"cmp"
	"context"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/shell"
)

// ConfirmInput is the input of plan.confirm.
type ConfirmInput struct {
	ID     string `json:"id" jsonschema:"The issue's id."`
	Commit string `json:"commit" jsonschema:"The commit on the default branch that brought its work in."`
	Why    string `json:"why,omitempty" jsonschema:"The reason, which the ledger keeps."`
}

// Constrain implements capability.Constrainer.
func (ConfirmInput) Constrain(properties map[string]*jsonschema.Schema) {
	properties["commit"].Pattern = `^[0-9a-f]{7,64}$`
}

func (s *Service) confirmCapability() *capability.Capability {
	c := change(s, "plan.confirm", "Confirm where work landed", "", s.confirm)
	c.Description = "Puts on the record that a commit on the default branch brought an issue's proven work in, though the merge altered its files."
	c.PeopleOnly = true
	return c
}

// confirm marks the issue's current proofs as landed in a commit. A proof that is recorded later is not covered.
func (s *Service) confirm(ctx context.Context, call capability.Call, p *Plan, in ConfirmInput) (*Written, error) {
	n, err := p.findOf(Issue, in.ID)
	if err != nil {
		return nil, err
	}
	commit := s.branch().TipOf(ctx, in.Commit).Commit
	runs, err := s.confirmable(ctx, n, cmp.Or(commit, in.Commit))
	if err != nil {
		return nil, err
	}
	payload := map[string]string{"issue": n.ID, "commit": commit, "executions": strings.Join(runs, ",")}
	if in.Why != "" {
		payload["why"] = in.Why
	}
	call.Record(entry(call, ledgerline.PlanConfirmed, payload))
	actor := call.Execution().Actor.Name
	call.Commit(func(tx *store.Tx) error { return tx.ConfirmLanding(n.ID, runs, commit, actor) })
	return &Written{n.summary(), s.location(n.Path)}, nil
}

// confirmable returns the runs whose work has not landed, and that a commit could have brought in.
func (s *Service) confirmable(ctx context.Context, n *node, commit string) (runs []string, _ error) {
	entries, err := s.weighed(ctx, n.Record)
	if err != nil {
		return nil, err
	}
	l, err := s.look(ctx)
	if err != nil {
		return nil, err
	}
	defer l.close()
	if l.trunk.Arrival(commit) < 0 {
		return nil, fault.New(fault.Unmet, "%.7s is not on the default branch", commit).
			Suggest("Name the commit that merged the work. If that is new, run `majordomus sync` first.")
	}
	proofs, err := l.deciding(ctx, n, entries)
	if err != nil {
		return nil, err
	} else if len(proofs) == 0 {
		return nil, refuseUnlanded(n.ID, nil)
	}
	for _, proof := range proofs {
		switch {
		case proof.State == Landed:
		case proof.search == nil:
			return nil, refuseUnlanded(n.ID, &proof.Landing)
		case !proof.search.IsLater(commit):
			return nil, fault.New(fault.Unmet, "%.7s is from before the work on %s", commit, n.ID).Suggest("Name the commit that merged the work.")
		default:
			runs = append(runs, proof.executionID)
		}
	}
	if len(runs) == 0 {
		return nil, fault.New(fault.Refused, "%s has landed already", n.ID).Suggest("`majordomus plan show %s` says where.", shell.Quote(n.ID))
	}
	return distinct(runs), nil
}

package plan

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/shell"
)

// recentProofs is how many runs of `plan prove` are searched for a record's newest.
const recentProofs = 1000

// doubt says what speaks against calling a record done, though its tokens are
// covered. Where only proof is recorded, a known failure refuses.
func (s *Service) doubt(ctx context.Context, call capability.Call, r *Record) error {
	claimed, against := slices.Clone(r.EvidenceRequired), ""
	for _, entry := range r.Evidence {
		if err := s.weigh(ctx, r, &entry); err != nil {
			return err
		} else if entry.Standing == Proven {
			claimed = slices.DeleteFunc(claimed, func(token string) bool { return token == entry.Covers })
		}
		against = cmp.Or(entry.NotProven, against)
	}
	if len(claimed) == 0 {
		against = "" // a later proof has made up for it
	}
	runs, err := s.Store.Executions(ctx, store.Filter{Capability: execution.ProveCapability, Limit: recentProofs})
	if err != nil {
		return err
	}
	newest := slices.IndexFunc(runs.Items, func(x execution.Execution) bool { return x.Evidence && gjson.GetBytes(x.Input, "id").Str == r.ID })
	if newest >= 0 && runs.Items[newest].State == execution.Failed {
		against = fmt.Sprintf("the newest run of the validation of %s failed, in %s", r.ID, runs.Items[newest].ID)
	}
	warning := execution.Diagnostic{Severity: execution.SeverityWarning, Suggestion: "Run `majordomus plan prove " + shell.Quote(r.ID) + "`."}
	switch file, err := s.Writer.Config.Current(); {
	case against != "" && (err != nil || file.Plan.Evidence == config.ProvenEvidence):
		return fault.New(fault.Unmet, "%s", against).Suggest("%s", warning.Suggestion)
	case against != "":
		warning.Code, warning.Summary = "proof_in_doubt", "It is done by its files, but "+against+"."
	case len(claimed) > 0:
		warning.Code, warning.Summary = "only_claimed", "It is done on claims alone for: "+some(claimed)+"."
	default:
		return nil
	}
	call.Diagnose(warning)
	return nil
}

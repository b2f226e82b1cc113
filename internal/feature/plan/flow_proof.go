package plan

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/task"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/shell"
)

// findProof looks for a trusted pass of an issue's validation on a content. It sets issue.Proof, or else issue.Reason and Remedy.
func (s *Service) findProof(ctx context.Context, n *node, content string, issue *task.Issue) error {
	if content == "" {
		return nil
	}
	issue.Remedy = "`majordomus finish` runs it in your checkout, as does `majordomus plan prove " + shell.Quote(n.ID) + "`. The server runs no validation."
	w, err := s.scaleFor(ctx, n.Record)
	if err != nil {
		issue.Reason, issue.Remedy = fmt.Sprintf("the proof of %s cannot be judged: %v", n.ID, err), fault.From(err).Suggestion
		return nil
	}
	if failed, err := w.judge.FailedValidation(n.ID); err != nil {
		return err
	} else if failed != nil {
		issue.Reason, issue.Remedy = failed.Reason, failed.Remedy+" "+issue.Remedy
		return nil
	}
	runs, err := w.validationRuns(content)
	if err != nil {
		return err
	}
	for _, id := range runs {
		tokens, err := s.tokensProvedBy(ctx, w, id)
		if fault.Is(err, fault.Unmet) {
			if issue.Reason == "" {
				issue.Reason, issue.Remedy = fault.From(err).Message, fault.From(err).Suggestion
			}
			continue
		} else if err != nil {
			return err
		}
		if unrecorded := n.unrecorded(tokens, id); issue.Proof == "" || len(unrecorded) == 0 {
			issue.Proof, issue.Unrecorded = id, unrecorded
		}
	}
	if issue.Proof != "" {
		issue.Reason, issue.Remedy = "", ""
	} else if issue.Reason == "" {
		issue.Reason = fmt.Sprintf("the validation of %s has not passed on content %.7s", n.ID, content)
	}
	return nil
}

// tellOfDone is findProof for an issue that its task has completed. That needs no new proof, though one may
// be what verifies the task. So it gets a reason only if its validation has failed since.
func (s *Service) tellOfDone(ctx context.Context, n *node, content string, issue *task.Issue) (err error) {
	if err := s.findProof(ctx, n, content, issue); err != nil {
		return err
	}
	issue.Done, issue.Remedy = true, ""
	if issue.Reason, err = s.failedValidation(ctx, n.ID); issue.Reason != "" {
		issue.Remedy = "Mend the cause, and run `majordomus plan prove " + shell.Quote(n.ID) + "`."
	}
	return err
}

// tokensProvedBy returns the tokens that plan.evidence would record a run for, or its refusal.
func (s *Service) tokensProvedBy(ctx context.Context, w *scale, id string) ([]string, error) {
	if _, _, err := w.proofOf(id); err != nil {
		return nil, err
	}
	return s.tokensToRecord(ctx, quiet{}, w.record, id, distinct(slices.Clone(w.record.EvidenceRequired)))
}

// unrecorded returns the tokens for which the record's evidence does not name this execution yet.
func (r *Record) unrecorded(tokens []string, id string) []string {
	return slices.DeleteFunc(tokens, func(token string) bool {
		return slices.ContainsFunc(r.Evidence, func(e Evidence) bool { return e.Covers == token && e.Artifact == executionPrefix+id })
	})
}

// validationRuns returns the ids of the runs of a record's whole validation on a content, newest first.
func (w *scale) validationRuns(content string) (ids []string, _ error) {
	checks, err := w.view.FingerprintsOn(content)
	if err != nil {
		return nil, err
	}
	var all []store.Verdict
	for check := range checks {
		verdicts, err := w.view.Verdicts(content, check, "")
		if err != nil {
			return nil, err
		}
		all = append(all, verdicts...)
	}
	slices.SortFunc(all, func(a, b store.Verdict) int { return b.At.Compare(a.At) })
	for _, verdict := range all {
		row, err := w.view.Execution(verdict.ExecutionID)
		if fault.Is(err, fault.NotFound) {
			continue
		} else if err != nil {
			return nil, err
		}
		if w.isValidation(row.Execution) {
			ids = append(ids, verdict.ExecutionID)
		}
	}
	return ids, nil
}

// isValidation reports whether x ran the record's whole validation: by `plan prove`, or as the one declared command that the validation consists of.
func (w *scale) isValidation(x execution.Execution) bool {
	r := w.record
	name, declared := x.CommandName()
	if !declared {
		var proved ProveInput
		if x.Capability != execution.ProveCapability || json.Unmarshal(x.Input, &proved) != nil {
			return false
		}
		return proved.ID == r.ID && slices.Equal(proved.Validation, r.Validation)
	}
	for _, verb := range []string{"exec", "run", "verify"} {
		if slices.Equal(r.Validation, []string{"majordomus " + verb + " " + name}) {
			return true
		}
	}
	// The run's own definition is compared, since a checkout may define the command otherwise than the server.
	sameLine := func(step execution.DefinedStep, line string) bool { return step.Dir == "" && step.Run == line }
	return len(r.Validation) > 0 && slices.EqualFunc(x.Definition, r.Validation, sameLine)
}

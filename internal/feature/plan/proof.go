package plan

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/shell"
)

// judge returns the judge under the plan's gate.
func (s *Service) judge(ctx context.Context) (evidence.Judge, error) {
	judge, err := s.Judges.For(ctx, s.Store.View(ctx))
	if err != nil {
		return judge, err
	}
	return judge.Under(judge.Policy().Plan.Gate)
}

// proofOf returns what an execution proves of a record. If it proves nothing, the error is NotFound or Unmet, and says why.
func (w *scale) proofOf(id string) (store.Row, *Proof, error) {
	row, err := w.view.Execution(id)
	if err != nil {
		return row, nil, err
	}
	x, r := row.Execution, w.record
	command, why := whatRan(x, r)
	remedy := "Name a passing run of a declared command, or run " + w.prove() + "."
	var terms evidence.Terms
	isValidation := x.Capability == execution.ProveCapability && why == ""
	if isValidation || slices.Contains(w.named, command) {
		terms.Beside = w.named
	}
	objection, err := w.judge.Cite(x, terms)
	if err != nil {
		return row, nil, err
	}
	if objection != nil {
		why = objection.Reason
		if isValidation || terms.Beside != nil {
			remedy = objection.Remedy + " " + w.prove() + " runs the validation again."
		}
	}
	if why != "" {
		return row, nil, fault.New(fault.Unmet, "%s is no evidence for %s: it %s", x.ID, r.ID, why).Suggest("%s", remedy)
	}
	stamp := x.Repository
	return row, &Proof{ExecutionID: x.ID, Command: command, Commit: stamp.Commit, Clean: stamp.Clean != nil && *stamp.Clean, Content: stamp.Content}, nil
}

// proofOfToken is proofOf for one token. A run that does not prove the token is refused under `evidence: strict`, and otherwise gets a warning.
func (w *scale) proofOfToken(ctx context.Context, id, token string) (*Proof, error) {
	row, proof, err := w.proofOf(id)
	if err != nil {
		return nil, err
	}
	c, err := w.coverageOf(ctx, row, []string{token})
	switch shortfall := c.shortfall(id); {
	case err != nil:
		return nil, err
	case shortfall != nil && w.strict():
		return nil, shortfall
	case shortfall != nil:
		proof.Warning = shortfall.Message
	}
	return proof, nil
}

// whatRan returns the command that x ran. If x is a validation, but not r's as it is now, whyNot says so in a clause that follows "it".
func whatRan(x execution.Execution, r *Record) (command, whyNot string) {
	if name, declared := x.CommandName(); declared {
		return name, ""
	}
	var proved ProveInput
	switch err := json.Unmarshal(x.Input, &proved); {
	case err != nil || proved.ID != r.ID:
		return "", fmt.Sprintf("ran the validation of %.80q", proved.ID)
	case len(r.Validation) == 0 || !slices.Equal(proved.Validation, r.Validation):
		return "", "ran other commands than its validation now lists"
	default:
		return strings.Join(proved.Validation, " && "), ""
	}
}

// weighed returns a record's evidence, each entry marked as proven or claimed. The judge decides that, whatever the file says.
func (s *Service) weighed(ctx context.Context, r *Record) ([]Evidence, error) {
	w, noJudge := s.scaleFor(ctx, r)
	entries := append([]Evidence{}, r.Evidence...)
	for i := range entries {
		e := &entries[i]
		e.Standing = Claimed
		id, named := strings.CutPrefix(e.Artifact, executionPrefix)
		if !named {
			continue
		} else if noJudge != nil {
			e.NotProven = id + " cannot be judged: " + noJudge.Error()
			continue
		}
		switch proof, err := w.proofOfToken(ctx, id, e.Covers); {
		case err == nil:
			e.Standing, e.Proof = Proven, proof
		case fault.Is(err, fault.NotFound), fault.Is(err, fault.Unmet):
			e.NotProven = err.Error()
		default:
			return nil, err
		}
	}
	return entries, nil
}

// failedValidation returns a reason if the newest run of a record's validation failed. It is "" otherwise, and while the policy cannot be read.
func (s *Service) failedValidation(ctx context.Context, id string) (string, error) {
	judge, noJudge := s.judge(ctx)
	if noJudge != nil {
		return "", nil
	}
	failed, err := judge.FailedValidation(id)
	if failed == nil {
		return "", err
	}
	return failed.Reason, nil
}

// checkDone looks for what speaks against completing a record whose tokens are covered: a failed validation, a proof that
// no longer holds, or mere claims. By the policy's `plan.evidence`, it refuses or only warns.
func (s *Service) checkDone(ctx context.Context, call capability.Call, r *Record) error {
	judge, err := s.judge(ctx)
	if err != nil {
		return fault.New(fault.Unmet, "the evidence of %s cannot be judged: %v", r.ID, err).Suggest("%s", fault.From(err).Suggestion).Because(fault.NoJudge)
	}
	entries, err := s.weighed(ctx, r)
	if err != nil {
		return err
	}
	claimed, against := onlyClaimed(r.EvidenceRequired, entries)
	failed, err := s.failedValidation(ctx, r.ID)
	if err != nil {
		return err
	}
	against = cmp.Or(failed, against)
	warning := execution.Diagnostic{Severity: execution.SeverityWarning, Suggestion: "Run `majordomus plan prove " + shell.Quote(r.ID) + "`."}
	if summary := proofWarning(r.EvidenceRequired, entries); summary != "" {
		call.Diagnose(bearingWarning(summary, ""))
	}
	switch {
	case against == "" && len(claimed) > 0 && judge.Policy().Plan.Evidence == config.StrictEvidence:
		return fault.New(fault.Unmet, "%s has only claims for %s, and %s asks for proof", r.ID, some(claimed), config.FileName).Suggest("%s", warning.Suggestion)
	case against != "" && judge.Policy().Plan.NeedsProof():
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

// proofWarning finds the first required token whose proofs all have a warning, and returns that warning, or "".
func proofWarning(required []string, entries []Evidence) string {
	for _, e := range entries {
		if e.Proof == nil || e.Proof.Warning == "" || !slices.Contains(required, e.Covers) {
			continue
		}
		bears := func(other Evidence) bool {
			return other.Covers == e.Covers && other.Proof != nil && other.Proof.Warning == ""
		}
		if !slices.ContainsFunc(entries, bears) {
			return e.Proof.Warning
		}
	}
	return ""
}

// onlyClaimed returns the tokens that no proof covers. If an entry for one of them names a run, whyNotProven says why that is no proof.
func onlyClaimed(required []string, entries []Evidence) (tokens []string, whyNotProven string) {
	tokens = slices.DeleteFunc(slices.Clone(required), func(token string) bool {
		return slices.ContainsFunc(entries, func(e Evidence) bool { return e.Covers == token && e.Standing == Proven })
	})
	for _, e := range entries {
		if e.NotProven != "" && slices.Contains(tokens, e.Covers) {
			whyNotProven = e.NotProven
		}
	}
	return tokens, whyNotProven
}

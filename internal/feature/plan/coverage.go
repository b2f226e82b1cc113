package plan

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/shell"
)

// coverage splits some tokens into those that one run proves and those that it misses.
type coverage struct {
	covered, missed []string
	// gaps has one for each missed token.
	gaps []gap
}

func (w *scale) coverageOf(ctx context.Context, row store.Row, tokens []string) (c coverage, _ error) {
	for _, token := range tokens {
		switch found, err := w.gapOf(ctx, row, token); {
		case err != nil:
			return c, err
		case found == nil:
			c.covered = append(c.covered, token)
		default:
			c.missed = append(c.missed, token)
			c.gaps = append(c.gaps, *found)
		}
	}
	return c, nil
}

// shortfall says which tokens the run with an id misses, why, and what to do. It is nil if there are none.
func (c coverage) shortfall(id string) *fault.Error {
	if len(c.missed) == 0 {
		return nil
	}
	const mostReasons = 5
	var reasons, remedies []string
	for _, found := range c.gaps[:min(len(c.gaps), mostReasons)] {
		reasons = append(reasons, found.reason)
		remedies = append(remedies, found.remedy)
	}
	return fault.New(fault.Unmet, "%s does not prove %s: it %s", id, some(c.missed), strings.Join(distinct(reasons), "; it ")).
		Suggest("%s", strings.Join(distinct(remedies), " "))
}

func bearingWarning(summary, remedy string) execution.Diagnostic {
	return execution.Diagnostic{Severity: execution.SeverityWarning, Code: "proof_does_not_bear", Summary: summary + ".", Suggestion: remedy}
}

// tokensToRecord returns the tokens that a run may be recorded for. Under `evidence: strict`, one missed token
// refuses the whole call, unless the run says nothing about that token and another run has proved it.
func (s *Service) tokensToRecord(ctx context.Context, call capability.Call, r *Record, id string, tokens []string) ([]string, error) {
	w, err := s.scaleFor(ctx, r)
	if err != nil {
		return nil, err
	}
	row, err := w.view.Execution(id)
	if err != nil {
		return nil, err
	}
	c, err := w.coverageOf(ctx, row, tokens)
	shortfall := c.shortfall(id)
	switch {
	case err != nil || shortfall == nil:
		return tokens, err
	case !w.strict():
		call.Diagnose(bearingWarning(shortfall.Message, shortfall.Suggestion))
		return tokens, nil
	case len(c.covered) == 0:
		return nil, shortfall
	}
	entries, err := s.weighed(ctx, r)
	if err != nil {
		return nil, err
	}
	unproven, _ := onlyClaimed(c.missed, entries)
	speaksAgainst := slices.ContainsFunc(c.gaps, func(g gap) bool { return !g.silent })
	if len(unproven) > 0 || speaksAgainst {
		rest := shell.Quote("majordomus", "plan", "evidence", r.ID, "--covers", strings.Join(c.covered, ","), "--execution", id)
		return nil, shortfall.Suggest("%s Nothing was recorded; `%s` records the rest.", shortfall.Suggestion, rest)
	}
	call.Diagnose(bearingWarning(fmt.Sprintf("%s does not cover %s, so the earlier proof of that stays", id, some(c.missed)), ""))
	return c.covered, nil
}

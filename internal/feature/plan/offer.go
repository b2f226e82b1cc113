package plan

import (
	"context"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
)

// ProofsInput is the input of plan.proofs.
type ProofsInput struct {
	ID string `json:"id" jsonschema:"The id of an issue or a milestone."`
	capability.Page
}

// Offer is a run that plan.evidence would accept.
type Offer struct {
	Proof
	// The tokens that it would cover.
	Covers []string `json:"covers"`
	Branch string   `json:"branch,omitempty"`
	// Who ran it.
	Actor      string          `json:"actor"`
	FinishedAt *execution.Time `json:"finished_at,omitempty" format:"date-time"`
} // @name PlanOffer

// Offers is a page of runs, newest first.
type Offers struct {
	Items []Offer `json:"items"`
	// Absent on the last page. Where many runs had to be passed over, a page may be short or empty and still have one.
	NextCursor string `json:"next_cursor,omitempty"`
} // @name PlanOffers

// One page judges at most this many runs, and for at most this long.
const (
	maxWeighed  = 1000
	maxWeighing = 3 * time.Second
)

func (s *Service) proofs(ctx context.Context, p *Plan, in ProofsInput) (*Offers, error) {
	n, err := p.find(in.ID)
	if err != nil {
		return nil, err
	}
	w, err := s.scaleFor(ctx, n.Record)
	if err != nil {
		return nil, err
	}
	capabilities, err := w.promisingCommands()
	if err != nil {
		return nil, err
	}
	candidates, err := w.view.Passes(capabilities, n.ID, in.Cursor, maxWeighed+1)
	if err != nil {
		return nil, err
	}
	page := &Offers{Items: []Offer{}}
	deadline := s.Now().Add(maxWeighing)
	for i, candidate := range candidates {
		if len(page.Items) == in.Size() || i == maxWeighed || (i > 0 && s.Now().After(deadline)) {
			page.NextCursor = strconv.FormatInt(candidates[i-1].Position, 10)
			break
		}
		if offer, err := w.offer(ctx, candidate); err != nil {
			return nil, err
		} else if offer != nil {
			page.Items = append(page.Items, *offer)
		}
	}
	return page, nil
}

// promisingCommands returns the capabilities of the declared commands whose runs could cover a token.
func (w *scale) promisingCommands() (promising []string, _ error) {
	ran, err := w.view.CommandsRun()
	if err != nil || !w.strict() {
		return ran, err
	}
	for _, id := range ran {
		bears := slices.Contains(w.named, strings.TrimPrefix(id, commandPrefix))
		for _, token := range w.record.EvidenceRequired {
			if bears {
				break
			}
			names, err := w.tests.nameIDs(id, token)
			if err != nil {
				return nil, err
			}
			bears = len(names) > 0
		}
		if bears {
			promising = append(promising, id)
		}
	}
	return promising, nil
}

// offer returns nil for a run that would be refused.
func (w *scale) offer(ctx context.Context, candidate store.Pass) (*Offer, error) {
	row, proof, err := w.proofOf(candidate.ID)
	if fault.Is(err, fault.Unmet) {
		return nil, nil
	} else if err != nil {
		return nil, err
	}
	tokens := distinct(w.record.EvidenceRequired)
	c, err := w.coverageOf(ctx, row, tokens)
	if err != nil {
		return nil, err
	}
	if shortfall := c.shortfall(candidate.ID); w.strict() {
		tokens = c.covered
	} else if shortfall != nil {
		proof.Warning = shortfall.Message
	}
	if len(tokens) == 0 {
		return nil, nil
	}
	x := row.Execution
	return &Offer{Proof: *proof, Covers: tokens, Branch: x.Repository.Branch, Actor: x.Actor.Name, FinishedAt: x.FinishedAt}, nil
}

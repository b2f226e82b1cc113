package config

// What plan.evidence may ask for.
const (
	ClaimedEvidence = "claimed"
	ProvenEvidence  = "proven"
)

// Plan says how the plan is kept.
type Plan struct {
	// Evidence is the least that may be recorded. Empty is ClaimedEvidence.
	Evidence string
}

func readPlan(v value) (p Plan, err error) {
	err = v.fields(field{"evidence", into(&p.Evidence, oneOf(ClaimedEvidence, ProvenEvidence))})
	return p, err
}

package config

// What plan.evidence may ask for.
const (
	ClaimedEvidence = "claimed"
	ProvenEvidence  = "proven"
	// StrictEvidence is proof that bears on the issue.
	StrictEvidence = "strict"
)

// What plan.done may ask for.
const (
	DoneWhenCovered = "covered"
	DoneWhenLanded  = "landed"
)

// Plan says how the plan is kept.
type Plan struct {
	// Evidence is the least that may be recorded. Empty is ClaimedEvidence.
	Evidence string
	// Done is what completing an issue takes. Empty is DoneWhenCovered.
	Done string
	// Gate judges its proofs. Empty is the top-level keys.
	Gate string
}

// NeedsProof reports whether a claim is refused.
func (p Plan) NeedsProof() bool { return p.Evidence == ProvenEvidence || p.Evidence == StrictEvidence }

func (c *Config) readPlan(v value) (p Plan, err error) {
	if err := refuseEmpty(v, "done", "gate"); err != nil {
		return p, err
	}
	err = v.fields(
		field{"evidence", into(&p.Evidence, oneOf(ClaimedEvidence, ProvenEvidence, StrictEvidence))},
		field{"done", into(&p.Done, oneOf(DoneWhenCovered, DoneWhenLanded))},
		field{"gate", into(&p.Gate, c.readGateName)},
	)
	return p, err
}

// Tasks says how tasks are judged.
type Tasks struct {
	// Gate is what a task must pass to be completed. Empty is the top-level keys.
	Gate string
}

func (c *Config) readTasks(v value) (t Tasks, err error) {
	if err := refuseEmpty(v, "gate"); err != nil {
		return t, err
	}
	err = v.fields(field{"gate", into(&t.Gate, c.readGateName)})
	return t, err
}

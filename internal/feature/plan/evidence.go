package plan

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/plan/planfile"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/text/shell"
)

// Standing says how far an entry of evidence can be trusted.
type Standing string // @name PlanStanding

const (
	// Proven evidence names a passing run that this server has on record.
	Proven Standing = "proven"
	// Claimed evidence is somebody's word.
	Claimed Standing = "claimed"
)

// Proof is what the server's own record of a run says.
type Proof struct {
	ExecutionID string `json:"execution_id"`
	// The declared command's name, or the validation commands.
	Command string `json:"command"`
	Commit  string `json:"commit,omitempty"`
	// Whether the checkout had no changes beyond that commit.
	Clean   bool   `json:"clean"`
	Content string `json:"content"`
	// Why it does not bear on the token. Under evidence: strict, such a run is no proof.
	Warning string `json:"warning,omitempty"`
} // @name PlanProof

// ProveInput is the input of plan.prove.
type ProveInput struct {
	ID         string   `json:"id" jsonschema:"The id of the issue or milestone."`
	Validation []string `json:"validation" jsonschema:"The commands that ran, each as a step."`
}

// EvidenceInput is the input of plan.evidence.
type EvidenceInput struct {
	ID        string   `json:"id" jsonschema:"The id of an issue or a milestone."`
	Covers    []string `json:"covers" jsonschema:"The tokens that it covers, from the record's evidence_required."`
	Execution string   `json:"execution,omitempty" jsonschema:"The id of a passing run of a declared command, or of plan prove for this record. That is proof; all else is a claim."`
	Command   string   `json:"command,omitempty" jsonschema:"A command that was run."`
	Artifact  string   `json:"artifact,omitempty" jsonschema:"A file or a link that shows it."`
	Result    string   `json:"result,omitempty" jsonschema:"What came out. Alone, it is no evidence."`
	Type      string   `json:"type,omitempty" jsonschema:"The default is artifact for an artifact, and otherwise test."`
	URL       string   `json:"url,omitempty" jsonschema:"Where to read more."`
	Commit    string   `json:"commit,omitempty" jsonschema:"The commit that a claim is about."`
	Work      *Work    `json:"work,omitempty" jsonschema:"The files that the execution's content has changed, which the CLI and majordomus mcp fill in."`
}

// Constrain implements capability.Constrainer.
func (EvidenceInput) Constrain(properties map[string]*jsonschema.Schema) {
	properties["covers"].MinItems = new(1)
	properties["type"].Enum = capability.Enum("test", "build", "ci", "artifact", "manual")
	properties["commit"].Pattern = `^[0-9a-f]{7,64}$`
	properties["url"].Pattern = `^https?://`
}

const executionPrefix = "execution:"

func (s *Service) addEvidence(ctx context.Context, call capability.Call, p *Plan, in EvidenceInput) (*Written, error) {
	n, err := p.find(in.ID)
	if err != nil {
		return nil, err
	}
	tokens := distinct(in.Covers)
	for _, token := range tokens {
		if !slices.Contains(n.EvidenceRequired, token) {
			return nil, fault.New(fault.InvalidInput, "%s does not require the token %.80q", n.ID, token).
				Suggest("Its evidence_required has: %s.", cmp.Or(some(n.EvidenceRequired), "nothing"))
		}
	}
	added, err := s.evidenceOf(ctx, n.Record, in)
	if err != nil {
		return nil, err
	}
	if id, named := strings.CutPrefix(added.Artifact, executionPrefix); named {
		if tokens, err = s.tokensToRecord(ctx, call, n.Record, id, tokens); err != nil {
			return nil, err
		}
	}
	if err := s.keepWork(ctx, call, n, added, in.Work); err != nil {
		return nil, err
	}
	covers := strings.Join(tokens, ",")
	written, err := s.edit(ctx, call, n, "Record evidence of "+covers+" for "+n.ID, func(file *planfile.Editor) {
		file.Set("updated_at", added.RecordedAt, evidenceKey)
		for _, token := range tokens {
			added.Covers = token
			file.Append(evidenceKey, added.keys()...)
		}
	})
	if err == nil {
		call.Record(entry(call, ledgerline.PlanEvidence, map[string]string{"issue": n.ID, "covers": covers, "type": added.Type, "standing": string(added.Standing)}))
	}
	return written, err
}

func (s *Service) evidenceOf(ctx context.Context, r *Record, in EvidenceInput) (*Evidence, error) {
	e := &Evidence{
		Type: in.Type, Command: strings.TrimSpace(in.Command), Artifact: strings.TrimSpace(in.Artifact), Result: in.Result,
		URL: in.URL, Commit: in.Commit, RecordedAt: s.now(), Standing: Claimed,
	}
	if id, named := strings.CutPrefix(e.Artifact, executionPrefix); named && in.Execution == "" {
		in.Execution, e.Artifact = id, ""
	}
	if in.Execution == "" {
		if e.Artifact != "" && e.Command == "" {
			e.Type = cmp.Or(e.Type, "artifact")
		}
		e.Type = cmp.Or(e.Type, "test")
		return e, s.checkClaim(ctx, r, e)
	}
	if e.Command+e.Artifact+e.Commit != "" {
		return nil, fault.New(fault.InvalidInput, "an execution has its own command, artifact and commit").Suggest("Leave those out.")
	}
	w, err := s.scaleFor(ctx, r)
	if err != nil {
		return nil, err
	}
	_, proof, err := w.proofOf(in.Execution)
	if err != nil {
		return nil, err
	}
	e.Standing, e.Type = Proven, cmp.Or(e.Type, "test")
	e.Command, e.Commit = proof.Command, proof.Commit
	e.Artifact = executionPrefix + proof.ExecutionID
	result := "passed"
	if !proof.Clean {
		result += ", with uncommitted changes"
	}
	e.Result = cmp.Or(e.Result, result)
	return e, nil
}

func (s *Service) checkClaim(ctx context.Context, r *Record, e *Evidence) error {
	prove := "Run `majordomus plan prove " + shell.Quote(r.ID) + "`, or name a passing execution"
	if e.Command == "" && e.Artifact == "" {
		return fault.New(fault.Unmet, "a narrative alone is no evidence").Suggest("%s, a command or an artifact.", prove)
	}
	judge, err := s.judge(ctx)
	if err == nil && judge.Policy().Plan.NeedsProof() {
		return fault.New(fault.Unmet, "%s asks for proven evidence, and this is a claim", config.FileName).Suggest("%s.", prove)
	}
	return err
}

// Validation returns the id and the validation commands of a record, as this folder has them.
func (f *Folder) Validation(id string) (ProveInput, error) {
	p, err := f.Plan()
	if err != nil {
		return ProveInput{}, err
	}
	n, err := p.find(id)
	if err != nil {
		return ProveInput{}, err
	}
	return ProveInput{ID: n.ID, Validation: n.Validation}, nil
}

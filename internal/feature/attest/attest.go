// Package attest signs that a commit has passed a gate, and keeps what it signed.
package attest

import (
	"context"
	"crypto/sha256"
	"fmt"
	"reflect"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/majordomus/majordomus/internal/attestation"
	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/audit"
	"github.com/majordomus/majordomus/internal/feature/keys"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/signing"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/plainjson"
	"github.com/majordomus/majordomus/internal/version"
)

// The ids of the capabilities.
const (
	CreateID = "attestations.create"
	ListID   = "attestations.list"
	GetID    = "attestations.get"
)

// Module attests for one server.
type Module struct {
	Store    *store.Store
	Verifier *verified.Module
	Audit    *audit.Module
	Keys     *keys.Keys
	// IsOpen reports whether the server asks for no tokens.
	IsOpen func() bool
	Now    func() time.Time
}

// Capabilities returns those of the module "attestations".
func (m *Module) Capabilities() []*capability.Capability {
	return []*capability.Capability{
		capability.New(capability.Descriptor{
			ID: CreateID, Title: "Attest a commit", Effect: execution.StateMutation, Kind: capability.Builtin, Role: auth.Operator,
			Description: "Signs an in-toto statement that a commit passes a gate, with the runs and ledger proofs that it rests on, and keeps it. A commit that is not verified gets none.",
		}, m.create),
		capability.NewDirect(capability.Descriptor{
			ID: ListID, Title: "List attestations", Effect: execution.Read, Role: auth.Viewer,
			Description: "The attestations that were issued, newest first. Each tells how a commit stood then, and not how it stands now.",
		}, m.list),
		capability.NewDirect(capability.Descriptor{
			ID: GetID, Title: "Get an attestation", Effect: execution.Read, Role: auth.Viewer,
			Description: "One attestation, with its statement. `majordomus attest get ID` and GET /attestations/{id}/envelope give the signed file.",
		}, m.get),
	}
}

// Input is the input of attestations.create.
type Input struct {
	Rev  string `json:"rev" jsonschema:"A commit, branch or tag that the server's checkout knows. Not HEAD, which means something else in every checkout."`
	Gate string `json:"gate,omitempty" jsonschema:"A gate of the server's majordomus.yaml. The default is its top-level keys."`
}

// Constrain implements capability.Constrainer.
func (Input) Constrain(properties map[string]*jsonschema.Schema) {
	capability.NotBlank(properties["rev"])
	capability.NotBlank(properties["gate"]) // an unset variable must not ask for an easier gate
}

// Attestation sums one up.
type Attestation struct {
	// Also that of the execution which issued it.
	ID     string `json:"id"`
	Commit string `json:"commit"`
	// Absent for the top-level one.
	Gate        string         `json:"gate,omitempty"`
	IssuedAt    execution.Time `json:"issued_at" format:"date-time"`
	RequestedBy string         `json:"requested_by"`
	KeyID       string         `json:"key_id"`
	// Of the envelope's bytes, in hex.
	SHA256 string `json:"sha256"`
	// How many checks passed, and how many files are subjects.
	Checks    int `json:"checks"`
	Artifacts int `json:"artifacts"`
	// How many runs had failed or been retracted.
	Setbacks int `json:"setbacks"`
} // @name Attestation

func (m *Module) create(ctx context.Context, call capability.Call, in Input) (*Attestation, error) {
	commit, err := m.Verifier.Commit(ctx, strings.TrimSpace(in.Rev))
	if err != nil {
		return nil, err
	}
	x := call.Execution()
	predicate := attestation.Predicate{
		ID: x.ID, RequestedBy: x.Actor, RequestedIn: x.ParentID, Issuer: attestation.Issuer{Version: version.String(), Open: m.IsOpen()},
	}
	if stamp := x.Repository; stamp != nil {
		predicate.Repository = attestation.Repository{Name: stamp.Name, RootCommit: stamp.ID}
	}
	if err := m.prove(ctx, &predicate, in.Gate, commit); err != nil {
		return nil, err
	}
	envelope, opened, err := m.seal(ctx, attestation.NewStatement(predicate))
	if err != nil {
		return nil, err
	}
	tellOfGaps(call, &predicate.Findings)
	return keep(call, opened, envelope)
}

// prove fills in a predicate's findings, its time and the ledger's head. It judges the commit before and after it takes
// the head, and tries again unless both agree. So the findings leave out no failure or ruling that the head covers.
func (m *Module) prove(ctx context.Context, p *attestation.Predicate, gate, commit string) error {
	const attempts = 5
	before, err := m.find(ctx, gate, commit)
	if err != nil {
		return err
	}
	for range attempts {
		head, proofs, err := m.Audit.Prove(ctx, citedIn(&before))
		if err != nil {
			return err
		}
		p.LedgerHead, p.IssuedAt = head, execution.At(m.Now())
		if p.Findings, err = m.find(ctx, gate, commit); err != nil {
			return err
		} else if reflect.DeepEqual(before, p.Findings) {
			addProofs(&p.Findings, proofs)
			return nil
		}
		before = p.Findings
	}
	return fault.New(fault.Unavailable, "runs on the content of %.7s kept ending while it was being attested", commit).
		Suggest("Attest it again once they have ended.")
}

// seal signs a statement, and opens it as a reader would, so that none is issued which does not hold.
func (m *Module) seal(ctx context.Context, statement attestation.Statement) ([]byte, *attestation.Opened, error) {
	key, err := m.Keys.Signer(ctx)
	if err != nil {
		return nil, nil, err
	}
	envelope, err := attestation.Seal(ctx, statement, key)
	if err != nil {
		return nil, nil, err
	}
	opened, err := attestation.Open(ctx, envelope, []signing.PublicKey{key.Public()})
	return append(envelope, '\n'), opened, err
}

// tellOfGaps passes the attestation's warnings and unattested artifacts on to the caller, who can still mend them.
func tellOfGaps(call capability.Call, findings *attestation.Findings) {
	for _, warning := range findings.Warnings {
		call.Diagnose(warning)
	}
	for _, pass := range findings.Passes() {
		if len(pass.Unattested) == 0 {
			continue
		}
		what := pass.Unattested[0].Path
		if more := len(pass.Unattested) - 1; more > 0 {
			what += fmt.Sprintf(", like %d more,", more)
		}
		why, remedy := pass.WhyUnattested()
		call.Diagnose(execution.Diagnostic{
			Severity: execution.SeverityWarning, Code: "artifact_not_attested", Summary: what + " is not attested: " + why + ".", Suggestion: remedy,
		})
	}
}

func keep(call capability.Call, opened *attestation.Opened, envelope []byte) (*Attestation, error) {
	p := &opened.Predicate
	issued := &Attestation{
		ID: p.ID, Commit: p.Commit, Gate: p.Gate.Name, IssuedAt: p.IssuedAt, RequestedBy: p.RequestedBy.Name,
		KeyID: opened.KeyID, SHA256: fmt.Sprintf("%x", sha256.Sum256(envelope)),
		Checks: len(p.Checks), Artifacts: len(opened.Artifacts()), Setbacks: len(p.Setbacks) + p.SetbacksOmitted,
	}
	summary, err := plainjson.Marshal(issued)
	if err != nil {
		return nil, err
	}
	// The output is filled in inside the final transaction, so that a run which fails or is cancelled names no attestation.
	output := new(Attestation)
	call.Commit(func(tx *store.Tx) error {
		*output = *issued
		call.Record(ledgerline.Entry{Event: ledgerline.AttestationIssued, TaskID: call.Execution().TaskID, Verbatim: true, Payload: struct {
			Commit string `json:"commit"`
			Gate   string `json:"gate,omitempty"`
			KeyID  string `json:"key_id"`
			SHA256 string `json:"envelope_sha256"`
		}{issued.Commit, issued.Gate, issued.KeyID, issued.SHA256}})
		return tx.AddAttestation(store.Attestation{ID: issued.ID, Commit: issued.Commit, Summary: string(summary), Envelope: envelope})
	})
	return output, nil
}

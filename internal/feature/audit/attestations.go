package audit

import (
	"crypto/sha256"
	"fmt"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/attestation"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
)

// compareAttestation compares a stored attestation with the ledger line and the execution that issued it.
func (r *recordCheck) compareAttestation(c claim, issuer store.Sealed) error {
	kept, err := r.view.Attestation(c.ExecutionID)
	if fault.Is(err, fault.NotFound) {
		r.find(RecordMissing, c, "issued an attestation that is not in the database")
		return nil
	} else if err != nil {
		return err
	}
	digest := fmt.Sprintf("%x", sha256.Sum256(kept.Envelope))
	if digest != c.Envelope || !filedAsSigned(kept, digest, issuer.Record.Get("output")) {
		r.find(RecordChanged, c, "issued another attestation than the database has")
	}
	return nil
}

// filedAsSigned reports whether the stored summary, which lists show, matches what was issued. Its counts are compared with
// the execution's output. Its names are compared with the envelope, since masking may have changed them in the output.
func filedAsSigned(kept store.Attestation, digest string, output gjson.Result) bool {
	statement, err := attestation.Payload(kept.Envelope)
	signed, listed := gjson.GetBytes(statement, "predicate"), gjson.Parse(kept.Summary)
	for name, path := range map[string]string{"id": "id", "commit": "commit", "gate": "gate.name", "issued_at": "issued_at", "requested_by": "requested_by.name"} {
		if listed.Get(name).Str != signed.Get(path).Str {
			return false
		}
	}
	for _, name := range []string{"checks", "artifacts", "setbacks"} {
		if listed.Get(name).Raw != output.Get(name).Raw {
			return false
		}
	}
	keyID := gjson.GetBytes(kept.Envelope, "signatures.0.keyid").Str
	return err == nil && kept.Commit == signed.Get("commit").Str && listed.Get("sha256").Str == digest && listed.Get("key_id").Str == keyID
}

// addUnissued adds a finding for each stored attestation that has no ledger line.
func (r *recordCheck) addUnissued(kept []string) {
	for _, id := range kept {
		if !r.issued[id] {
			r.found.add(Finding{Code: RecordInserted, ExecutionID: id, Message: fmt.Sprintf("the attestation %.80s is in the database, and no line tells of it", id)})
		}
	}
}

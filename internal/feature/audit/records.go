package audit

import (
	"bytes"
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"math"
	"slices"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/ledger"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/store"
)

// claim is what a line says of its execution.
type claim struct {
	number      int64
	Event       string `json:"event"`
	ExecutionID string `json:"execution_id"`
	Actor       string `json:"actor"`
	ledgerline.Seal

	// These are on execution.finished.
	Capability string          `json:"capability"`
	State      execution.State `json:"state"`
	Content    string          `json:"content"`
	// These are on rulings.
	Run     string `json:"run"`
	Command string `json:"command"`
	Digest  string `json:"digest"`
	Why     string `json:"why"`
	// This is on attestation.issued.
	Envelope string `json:"envelope_sha256"`
}

// claimsOf parses the lines that name an execution, less those that were imported from another ledger.
func claimsOf(lines []store.NumberedLine, ledgerID string) (claims []claim) {
	for _, line := range lines {
		if !bytes.Contains(line.Bytes, []byte(`"execution_id":`)) {
			continue
		}
		c := claim{number: line.Arrival}
		_ = json.Unmarshal(line.Bytes, &c) // other events use some of these names for other types, and the rest is still read
		if c.ExecutionID != "" && (c.Ledger == "" || c.Ledger == ledgerID) {
			claims = append(claims, c)
		}
	}
	return claims
}

// sealed reports whether a line has digests. One without is old, and may have been imported, so its execution need not exist here.
func (c claim) sealed() bool { return c.Ledger != "" }

// recordCheck compares executions with their lines, in both directions.
type recordCheck struct {
	view     store.View
	ledgerID string
	found    Report
	// named are the positions of the executions that have a line.
	named   []int64
	rulings rulings
	// issued are the ids of the attestations that have a line.
	issued map[string]bool
}

func newRecordCheck(view store.View, ledgerID string) *recordCheck {
	return &recordCheck{view: view, ledgerID: ledgerID, rulings: newRulings(), issued: map[string]bool{}}
}

func (r *recordCheck) find(code Code, c claim, clause string) {
	r.found.add(Finding{Code: code, Line: c.number, LastLine: c.number, ExecutionID: c.ExecutionID, Message: fmt.Sprintf("line %d: %.80s %s", c.number, c.ExecutionID, clause)})
}

// lookUp returns the stored executions of the claims, by id.
func (r *recordCheck) lookUp(claims []claim) (map[string]store.Sealed, error) {
	ids := make([]string, len(claims))
	for i, c := range claims {
		ids[i] = c.ExecutionID
		if c.Event == ledgerline.AttestationIssued && c.sealed() {
			r.issued[c.ExecutionID] = true
		}
	}
	stored := map[string]store.Sealed{}
	return stored, r.view.EachSealed(ids, func(id string, one store.Sealed) {
		stored[id] = one
		r.named = append(r.named, one.Position)
	})
}

// recordsAtOnce bounds the memory that records take, which may be far larger than their lines.
const recordsAtOnce = 64

func (r *recordCheck) check(lines []store.NumberedLine) error {
	for claims := range slices.Chunk(claimsOf(lines, r.ledgerID), recordsAtOnce) {
		stored, err := r.lookUp(claims)
		if err != nil {
			return err
		}
		for _, c := range claims {
			if record, exists := stored[c.ExecutionID]; exists {
				err = r.compare(c, record)
			} else if c.sealed() {
				r.find(RecordMissing, c, "is not in the database")
			}
			if err != nil {
				return err
			}
		}
	}
	return nil
}

func (r *recordCheck) compare(c claim, stored store.Sealed) error {
	r.rulings.written(c)
	if !r.rulings.applied(c, stored) {
		r.find(RulingMismatched, c, "and its verdict disagree on whether it is retracted")
	}
	if !c.sealed() {
		r.found.Unsealed++
		if !sameResult(c, stored) {
			r.find(RecordChanged, c, "has another result than its line says")
		}
		return nil
	}
	r.found.Executions++
	if stored.Digest != c.Record {
		r.find(RecordChanged, c, "was changed after it ended")
	}
	if c.Event == ledgerline.AttestationIssued {
		if err := r.compareAttestation(c, stored); err != nil {
			return err
		}
	}
	return r.compareLog(c, stored)
}

// sameResult compares an old line, which has no digests, with its execution: by capability, state and content.
func sameResult(c claim, stored store.Sealed) bool {
	if c.Event != ledgerline.ExecutionFinished {
		return true
	}
	said := func(path string) string { return stored.Record.Get(path).Str }
	return said("capability") == c.Capability && said("state") == string(c.State) &&
		(c.Content == "" || said("repository.content") == c.Content) && (stored.Passes == 0 || c.State == execution.Succeeded)
}

// emptyLog is the SHA-256 of nothing.
var emptyLog = fmt.Sprintf("%x", sha256.Sum256(nil))

func (r *recordCheck) compareLog(c claim, stored store.Sealed) error {
	digest, err := r.view.LogDigest(stored.Position)
	if err != nil || digest == c.Log {
		return err
	}
	// It is read again, since the log may have been pruned a moment ago.
	pruned := false
	err = r.view.EachSealed([]string{c.ExecutionID}, func(_ string, now store.Sealed) { pruned = now.Record.Get("log_pruned").Bool() })
	if pruned && digest == emptyLog {
		r.found.PrunedLogs++
	} else {
		r.find(LogChanged, c, "has another log than it ended with")
	}
	return err
}

// findUnaccounted finds the executions, rulings and attestations that have no ledger line. checked is the last line that was audited.
func (r *recordCheck) findUnaccounted(checked int64) error {
	slices.Sort(r.named)
	unnamed := map[int64]bool{}
	err := r.view.EachEnded(ledger.Imports, func(position int64) {
		if _, named := slices.BinarySearch(r.named, position); !named {
			unnamed[position] = true
		}
	})
	if err != nil {
		return err
	}
	if err := r.rulings.readStored(r.view); err != nil {
		return err
	}
	attestations, err := r.view.AttestationIDs()
	if err != nil {
		return err
	}
	// What was stored while the audit ran has its line among the newer ones.
	err = eachPage(r.view, checked, math.MaxInt64, func(lines []store.NumberedLine) error {
		claims := claimsOf(lines, r.ledgerID)
		stored, err := r.lookUp(claims)
		for _, c := range claims {
			delete(unnamed, stored[c.ExecutionID].Position)
			r.rulings.writtenSince(c)
		}
		return err
	})
	if err != nil {
		return err
	}
	for _, position := range slices.Sorted(maps.Keys(unnamed)) {
		id, err := r.view.ExecutionAt(position)
		if err != nil {
			return err
		}
		r.found.add(Finding{Code: RecordInserted, ExecutionID: id, Message: fmt.Sprintf("%.80s is in the database, and no line tells of it", cmp.Or(id, "a verdict"))})
	}
	r.addUnissued(attestations)
	r.rulings.addMismatches(&r.found)
	return nil
}

func (r *recordCheck) addTo(report *Report) {
	for _, finding := range r.found.Findings {
		report.add(finding)
	}
	report.Unlisted += r.found.Unlisted
	report.Executions, report.Unsealed, report.PrunedLogs = r.found.Executions, r.found.Unsealed, r.found.PrunedLogs
}

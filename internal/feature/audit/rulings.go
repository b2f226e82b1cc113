package audit

import (
	"cmp"
	"fmt"
	"maps"
	"slices"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/store"
)

// rulings compares the retractions and accepted definitions that lines tell of with those in the database.
// They change a record after its line was written, so its digest cannot cover them.
type rulings struct {
	// onLines has the rulings in the audited lines. since has those in lines that arrived during the audit.
	onLines, since map[ruling]bool
	// stored has the rulings that the judge reads. marked has the acceptances that are noted on runs' records.
	stored, marked map[ruling]bool
}

// ruling has the fields of a retraction or an acceptance that both the ledger and the database keep.
type ruling struct {
	// what names it in a finding, as in "the retraction of ID".
	what, by, why, executionID string
}

func storedRuling(what string, stored gjson.Result) ruling {
	return ruling{what, stored.Get("by").Str, stored.Get("why").Str, stored.Get("execution_id").Str}
}

func inOrder(set map[ruling]bool) []ruling {
	return slices.SortedFunc(maps.Keys(set), func(a, b ruling) int { return cmp.Compare(a.what, b.what) })
}

func newRulings() rulings {
	return rulings{onLines: map[ruling]bool{}, since: map[ruling]bool{}, stored: map[ruling]bool{}, marked: map[ruling]bool{}}
}

func retraction(run string) string { return fmt.Sprintf("the retraction of %.80s", run) }

func acceptance(command, definition string) string {
	return fmt.Sprintf("the acceptance of the definition %.64s of %.80s", definition, command)
}

// ruling returns the one that a line tells of, if it does.
func (c claim) ruling() (_ ruling, tells bool) {
	switch c.Event {
	case ledgerline.EvidenceRetracted:
		return ruling{retraction(c.Run), c.Actor, c.Why, c.ExecutionID}, true
	case ledgerline.EvidenceAccepted:
		return ruling{acceptance(c.Command, c.Digest), c.Actor, c.Why, c.ExecutionID}, true
	}
	return ruling{}, false
}

func (r *rulings) written(c claim) {
	if ruling, tells := c.ruling(); tells {
		r.onLines[ruling] = true
	}
}

func (r *rulings) writtenSince(c claim) {
	if ruling, tells := c.ruling(); tells {
		r.since[ruling] = true
	}
}

// applied notes the rulings on a run's record, and reports whether its verdicts agree with that.
func (r *rulings) applied(c claim, run store.Sealed) bool {
	if accepted := run.Record.Get("accepted"); accepted.Exists() {
		name, _ := execution.Execution{Capability: run.Record.Get("capability").Str}.CommandName()
		r.marked[storedRuling(acceptance(name, run.Record.Get("definition_digest").Str), accepted)] = true
	}
	retracted := run.Record.Get("retracted")
	if !retracted.IsObject() {
		return run.Retracted == 0
	}
	r.stored[storedRuling(retraction(c.ExecutionID), retracted)] = true
	return run.Retracted == run.Verdicts
}

func (r *rulings) readStored(view store.View) error {
	return view.EachAccepted(func(command, definition, ruling string) {
		r.stored[storedRuling(acceptance(command, definition), gjson.Parse(ruling))] = true
	})
}

func (r *rulings) addMismatches(report *Report) {
	for _, ruling := range inOrder(r.onLines) {
		if !r.stored[ruling] {
			report.add(Finding{Code: RulingMismatched, Message: ruling.what + " is in the ledger, and was undone or changed in the database"})
		}
	}
	maps.Copy(r.stored, r.marked)
	for _, ruling := range inOrder(r.stored) {
		if !r.onLines[ruling] && !r.since[ruling] {
			report.add(Finding{Code: RulingMismatched, Message: ruling.what + " is in the database, and no line tells of it in those words"})
		}
	}
}

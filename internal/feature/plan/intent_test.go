package plan

import (
	"reflect"
	"regexp"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/capability"
)

func TestAnIntentOfTheShellToolIsReadWhole(t *testing.T) {
	p := planIn(t, folderOf(t, map[string]string{"intents/quick.yaml": `id: quick
title: The till is quick
statement: Nobody waits.
satisfaction:
  - id: scan
    criterion: A scan is quick; so is a refund
    evidence: command
    ref: make bench
    optional: true
  - {id: print, criterion: So is a receipt}
  - Mornings: no queue
guards:
  - id: sums
    invariant: Prices add up
    evidence: test
    ref: sum_test.go
governance:
  - adr:adr-0007
non_goals:
  - A new till
cancelled: true
superseded_by: instant
`}))
	page, _ := p.intents(capability.Page{})
	want := []Intent{{
		ID: "quick", Title: "The till is quick", Statement: "Nobody waits.", Invariants: []string{}, Milestones: []string{},
		Satisfaction: []string{
			"id: scan; criterion: A scan is quick; so is a refund; evidence: command; ref: make bench; optional: true",
			"{id: print, criterion: So is a receipt}", "Mornings: no queue",
		},
		Criteria: []Criterion{
			{ID: "scan", Criterion: "A scan is quick; so is a refund", Evidence: "command", Ref: "make bench", Optional: new(true)},
			{ID: "print", Criterion: "So is a receipt"},
			{Criterion: "Mornings: no queue"},
		},
		Guards:     []Guard{{ID: "sums", Invariant: "Prices add up", Evidence: "test", Ref: "sum_test.go"}},
		Governance: []string{"adr:adr-0007"}, NonGoals: []string{"A new till"}, Cancelled: new(true), SupersededBy: "instant",
		Path: "intents/quick.yaml",
	}}
	if !reflect.DeepEqual(page.Items, want) {
		t.Errorf("got %+v, want %+v", page.Items, want)
	}
	for _, f := range p.files {
		if len(f.findings) > 0 {
			t.Errorf("got findings %v", f.findings)
		}
	}
}

func TestDifferentStatementsGetDifferentIDs(t *testing.T) {
	const alike = "Every page of the shop loads within one second for a customer who is on "
	p := planIn(t, folderOf(t, map[string]string{"intents/c-builds.yaml": "id: c-builds\nstatement: C builds\n"}))
	seen := map[string]string{}
	for statement, want := range map[string]string{
		"C builds":         `c-builds`,
		"C++ builds":       `c-builds-[0-9a-f]{8}`,
		"C# builds":        `c-builds-[0-9a-f]{8}`,
		"The café's open":  `the-cafes-open`,
		"2 tills work":     `intent-2-tills-work`,
		alike + "a phone":  `every-page-[a-z-]+-[0-9a-f]{8}`,
		alike + "a laptop": `every-page-[a-z-]+-[0-9a-f]{8}`,
		"API は速い":          `api-[0-9a-f]{8}`,
		"API は安全":          `api-[0-9a-f]{8}`,
		"Ответ за 1 с":     `intent-1-[0-9a-f]{8}`,
		"Цены верны":       `intent-[0-9a-f]{8}`,
		"?":                `intent-[0-9a-f]{8}`,
	} {
		id := p.intentID(statement)
		if !regexp.MustCompile("^"+want+"$").MatchString(id) || seen[id] != "" {
			t.Errorf("%q: got %s, want %s and not that of %q", statement, id, want, seen[id])
		}
		seen[id] = statement
	}
}

func TestATimeIsReadWithAnyFormOfZone(t *testing.T) {
	want := time.Date(2026, time.September, 1, 0, 0, 0, 0, time.UTC)
	for _, text := range []string{
		"2026-09-01T00:00:00Z", "2026-09-01t00:00:00z", "2026-09-01T00:00:00+0000", "2026-09-01T05:30:00+0530", "2026-09-01T02:00:00+02:00",
		"2026-08-31T19:00:00.000-05", "2026-09-01 02:00:00 +0200", "2026-09-01 00:00:00", "2026-09-01T00:00:00", "2026-09-01",
	} {
		if got, _ := parseTime(text); !got.Equal(want) {
			t.Errorf("%s: got %s", text, got)
		}
		if flaw := stamps[Start].flaw("A", text, ""); flaw != "" {
			t.Errorf("%s is from before seals, yet %s", text, flaw)
		}
	}
	if stamps[Start].flaw("A", "2026-09-30T23:00:00-0200", "") == "" {
		t.Error("a time that its zone puts after seals began counts without one")
	}
}

package plan

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/ledgerline"
)

// Move is a step in an issue's life.
type Move string // @name PlanMove

// The moves.
const (
	Start  Move = "start"
	Verify Move = "verify"
	Finish Move = "done"
)

// Moves lists them in order.
var Moves = []Move{Start, Verify, Finish}

// stamp is what a move writes into an issue's file: a time under key, and under sealKey a hash of the event, the id and that time.
type stamp struct {
	key, sealKey, event, label string
	of                         func(*Record) *string
}

var stamps = map[Move]stamp{
	Start:  {"started_at", "started_event", ledgerline.PlanStart, "started", func(r *Record) *string { return &r.StartedAt }},
	Verify: {"verified_at", "verified_event", ledgerline.PlanVerify, "verified", func(r *Record) *string { return &r.VerifiedAt }},
	Finish: {"completed_at", "completed_event", ledgerline.PlanDone, "completed", func(r *Record) *string { return &r.CompletedAt }},
}

// sealsBegan is when seals were introduced. An earlier stamp needs none.
var sealsBegan = time.Date(2026, time.October, 1, 0, 0, 0, 0, time.UTC)

func (s stamp) seal(id, at string) string {
	return fmt.Sprintf("sha256:%x", sha256.Sum256([]byte("majordomus.plan-event/v1\n"+s.event+"\n"+id+"\n"+at+"\n")))
}

// flaw says why a stamp does not count, if it does not.
func (s stamp) flaw(id, at, seal string) string {
	switch {
	case at == "" && seal != "":
		return s.sealKey + " has no " + s.key
	case seal != "" && !strings.EqualFold(seal, s.seal(id, at)):
		return s.key + " does not match its seal, so it is ignored"
	case at == "" || seal != "":
		return ""
	}
	if moment, ok := parseTime(at); !ok || !moment.Before(sealsBegan) {
		return s.key + " has no seal, so it is ignored"
	}
	return ""
}

// zones are the ways in which `date`, git and people end a time. With none it is UTC.
var zones = []string{"Z07:00", "Z0700", "Z07", " Z07:00", " Z0700", " Z07", ""}

func parseTime(text string) (time.Time, bool) {
	text = strings.Replace(strings.ToUpper(text), "T", " ", 1)
	for _, zone := range zones {
		if moment, err := time.Parse(time.DateTime+zone, text); err == nil {
			return moment, true
		}
	}
	moment, err := time.Parse(time.DateOnly, text)
	return moment, err == nil
}

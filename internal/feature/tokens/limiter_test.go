package tokens

import (
	"strconv"
	"testing"
	"time"
)

func TestALimiterBoundsAndForgetsItsAddresses(t *testing.T) {
	l, now := newLimiter(1, time.Second), time.Date(2026, 9, 3, 12, 0, 0, 0, time.UTC)
	for n := range maxAddresses {
		l.allow(strconv.Itoa(n), true, now)
	}
	if !l.allow("one more", true, now) || l.allow("and another", true, now) {
		t.Error("the addresses past the bound should share one attempt")
	}
	if !l.allow("and another", true, now.Add(2*time.Minute)) || len(l.byAddress) != 1 {
		t.Errorf("after a rest it holds %d addresses, want only the latest", len(l.byAddress))
	}
}

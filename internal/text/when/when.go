// Package when reads times and spans of time as people type them.
package when

import (
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/fault"
)

const day = 24 * time.Hour

var longUnits = map[string]time.Duration{"d": day, "w": 7 * day}

// Span reads a span that is not negative: 45s, 90m, 1h30m, 7d or 2w.
func Span(text string) (time.Duration, bool) {
	text = strings.ToLower(strings.TrimSpace(text))
	for suffix, unit := range longUnits {
		if digits, ok := strings.CutSuffix(text, suffix); ok {
			count, err := strconv.ParseUint(digits, 10, 64)
			if err != nil || count > uint64(math.MaxInt64/unit) {
				return 0, false
			}
			return time.Duration(count) * unit, true
		}
	}
	span, err := time.ParseDuration(text)
	return span, err == nil && span >= 0
}

var layouts = []string{
	time.RFC3339, "2006-01-02T15:04:05Z0700", "2006-01-02T15:04:05Z07", "2006-01-02T15:04:05",
	"2006-01-02T15:04Z07:00", "2006-01-02T15:04", time.DateOnly,
}

// Instant reads a date or an ISO 8601 time. One without an offset is in UTC.
func Instant(text string) (time.Time, bool) {
	if instant, err := time.Parse(time.RFC3339, text); err == nil {
		return instant, true
	}
	text = strings.ToUpper(strings.TrimSpace(text))
	if date := len(time.DateOnly); len(text) > date && text[date] == ' ' {
		text = text[:date] + "T" + text[date+1:]
	}
	for _, layout := range layouts {
		if instant, err := time.Parse(layout, text); err == nil {
			return instant, true
		}
	}
	return time.Time{}, false
}

// Since reads the value of a `since` filter: a span back from now, or an
// instant. The empty text is the zero time.
func Since(text string, now time.Time) (time.Time, error) {
	if text == "" {
		return time.Time{}, nil
	}
	return bound("since", text, now)
}

// Until reads the value of an `until` filter as Since does, but a date takes
// in its whole day. The empty text is nil.
func Until(text string, now time.Time) (*time.Time, error) {
	if text == "" {
		return nil, nil
	}
	if date, err := time.Parse(time.DateOnly, strings.TrimSpace(text)); err == nil {
		return new(date.Add(day - time.Nanosecond)), nil
	}
	until, err := bound("until", text, now)
	return &until, err
}

func bound(filter, text string, now time.Time) (time.Time, error) {
	if span, ok := Span(text); ok {
		return now.Add(-span), nil
	}
	if instant, ok := Instant(text); ok {
		return instant, nil
	}
	return time.Time{}, fault.New(fault.InvalidInput, "%s: %.80q is neither a span nor a time", filter, text).
		Suggest("Use 45s, 90m, 2h, 7d, 2w, a date such as 2026-09-03, or a time such as 2026-09-03T19:30:00Z. In a URL, write + as %%2B.")
}

package execution

import "time"

// Time is an instant that is always written in UTC with three decimals, so
// that times sort as text.
type Time struct{ time.Time }

// At returns t at the precision that is stored.
func At(t time.Time) Time { return Time{t.UTC().Truncate(time.Millisecond)} }

// MarshalJSON implements json.Marshaler.
func (t Time) MarshalJSON() ([]byte, error) {
	return t.UTC().AppendFormat(nil, `"2006-01-02T15:04:05.000Z"`), nil
}

package ledger

import (
	"slices"
	"strings"
	"testing"
	"time"
)

func TestUntilKeepsItsOwnTimeAndADatesWholeDay(t *testing.T) {
	times := []string{"2020-01-04T23:59:59Z", "2020-01-05T00:00:00Z", "2020-01-05T23:59:59Z", "2020-01-06T00:00:00Z"}
	var file string
	for _, at := range times {
		file += `{"ts":"` + at + `","event":"plan_start","issue":"I1"}` + "\n"
	}
	now := time.Date(2020, 1, 7, 0, 0, 0, 0, time.UTC)
	for until, want := range map[string][]string{
		"2020-01-05": times[:3], "2020-01-05T00:00:00Z": times[:2], "2d": times[:2], "0001-01-01T00:00:00Z": nil,
	} {
		selection, err := SelectFromFile(strings.NewReader(file), "old.jsonl", Filter{Until: until}, now, nil)
		if err != nil {
			t.Fatal(err)
		}
		var got []string
		err = selection.Each(t.Context(), func(line []byte) error {
			got = append(got, FieldsOf(line).Text("ts"))
			return nil
		})
		if err != nil || !slices.Equal(got, want) {
			t.Errorf("until %s: got %q and %v, want %q", until, got, err, want)
		}
	}
}

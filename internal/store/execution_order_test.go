package store

import (
	"database/sql"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
)

func TestExecutionsAreListedByTheirEnd(t *testing.T) {
	s := open(t)
	minute := func(n int) execution.Time { return execution.At(time.Date(2026, 1, 5, 10, n, 0, 0, time.UTC)) }
	for created, run := range []struct {
		id  string
		end execution.EventType
		at  int
	}{
		{"long", execution.EventFailed, 30},
		{"short", execution.EventFailed, 10},
		{"tied", execution.EventCompleted, 10},
		{"unended", execution.EventCancelling, 0},
	} {
		x := execution.Execution{ID: run.id, State: execution.Queued, CreatedAt: minute(created)}
		must(t, s.Write(t.Context(), func(tx *Tx) error {
			row, err := tx.InsertExecution(x, Admission{})
			if err != nil {
				return err
			}
			_, err = tx.Advance(row, execution.Event{Type: run.end, Timestamp: minute(run.at)})
			return err
		}))
	}

	for state, want := range map[string][]string{"": {"long", "tied", "short"}, "failed": {"long", "short"}} {
		var got []string
		for filter := (Filter{ByEnd: true, State: state, Limit: 1}); ; {
			page, err := s.Executions(t.Context(), filter)
			must(t, err)
			for _, x := range page.Items {
				got = append(got, x.ID)
			}
			if filter.Cursor = page.NextCursor; filter.Cursor == "" {
				break
			}
		}
		if !slices.Equal(got, want) {
			t.Errorf("with the state %q: got %v, want %v", state, got, want)
		}
	}
}

func TestAListByEndIsNotSorted(t *testing.T) {
	s := open(t)
	for _, state := range []string{"", "failed"} {
		list, err := s.listQuery(t.Context(), Filter{ByEnd: true, State: state, Limit: 5})
		must(t, err)
		var plan string
		must(t, s.View(t.Context()).each(func(rows *sql.Rows) error {
			var step string
			err := rows.Scan(new(int), new(int), new(int), &step)
			plan += step + "\n"
			return err
		}, "EXPLAIN QUERY PLAN "+list.text, list.args...))
		if !strings.Contains(plan, "_end") || strings.Contains(plan, "TEMP B-TREE") {
			t.Errorf("with the state %q, the plan is:\n%s", state, plan)
		}
	}
}

package store

import (
	"context"
	"database/sql"
	"fmt"
	"hash/crc32"
	"math"
	"time"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/ledgerline"
)

// AppendLine adds a line to the ledger, and returns its number in the order of arrival.
func (t *Tx) AppendLine(line ledgerline.Line) (arrival int64, err error) {
	arrival, err = t.insert(`INSERT INTO ledger (at, checksum, event, task_id, line) VALUES (?, ?, ?, ?, ?)`,
		line.At.UnixMicro(), crc32.ChecksumIEEE(line.Bytes), line.Event, orNull(line.TaskID), line.Bytes)
	if err == nil {
		t.appended = append(t.appended, NumberedLine{arrival, line})
	}
	return arrival, err
}

// NumberedLine is a line with its number in the order of arrival, from 1.
type NumberedLine struct {
	Arrival int64
	ledgerline.Line
}

// LinesAfter returns a page of the lines that arrived after one and up to another.
func (v View) LinesAfter(after, upTo int64) ([]NumberedLine, error) {
	return v.numberedLines(`WHERE arrival > ? AND arrival <= ? ORDER BY arrival`, after, upTo)
}

const numberedColumns = `arrival, at, event, coalesce(task_id, ''), line`

func (v View) numberedLines(selection string, args ...any) ([]NumberedLine, error) {
	return v.linesOf(query{`SELECT ` + numberedColumns + ` FROM ledger ` + selection, args})
}

// linesOf returns the first page of a query for numberedColumns.
func (v View) linesOf(q query) (page []NumberedLine, err error) {
	size := 0
	err = v.each(func(rows *sql.Rows) error {
		var line NumberedLine
		var at int64
		if err := rows.Scan(&line.Arrival, &at, &line.Event, &line.TaskID, &line.Bytes); err != nil {
			return err
		}
		line.At = time.UnixMicro(at)
		if page, size = append(page, line), size+len(line.Bytes); size > maxPageBytes {
			return errEnough
		}
		return nil
	}, q.text, q.args...)
	return page, err
}

// EqualLine returns the first arrival after another of a line with the same bytes, or 0.
func (v View) EqualLine(line ledgerline.Line, after int64) (int64, error) {
	// With a bare parameter, SQLite plans the query again for each value, in case a partial index fits it.
	return v.number(`SELECT arrival FROM ledger INDEXED BY ledger_by_content
		WHERE at = +? AND checksum = +? AND arrival > ? AND line = +? ORDER BY arrival LIMIT 1`,
		line.At.UnixMicro(), crc32.ChecksumIEEE(line.Bytes), after, line.Bytes)
}

// LedgerSize returns the number of lines, which is also the newest arrival.
func (v View) LedgerSize() (int64, error) {
	return v.number(`SELECT coalesce(max(arrival), 0) FROM ledger`)
}

// LedgerEvents returns up to limit of the events that the ledger holds, sorted.
func (v View) LedgerEvents(limit int) (events []string, err error) {
	// One probe of the index for each event, where DISTINCT would read every line.
	err = v.each(func(rows *sql.Rows) error {
		events = append(events, "")
		return rows.Scan(&events[len(events)-1])
	}, `WITH RECURSIVE found (event) AS (
			SELECT min(event) FROM ledger
			UNION ALL
			SELECT (SELECT min(event) FROM ledger WHERE event > found.event) FROM found WHERE event IS NOT NULL)
		SELECT event FROM found WHERE event IS NOT NULL LIMIT ?`, limit)
	return events, err
}

// HasEvent reports whether any line is of the event.
func (v View) HasEvent(name string) (bool, error) {
	found, err := v.number(`SELECT 1 FROM ledger WHERE event = ? LIMIT 1`, name)
	return found == 1, err
}

// Bookmark is where a line stands in the story: by time, and then by arrival.
type Bookmark struct{ At, Arrival int64 }

// The bookmarks before and after every line.
var (
	Beginning = Bookmark{math.MinInt64, 0}
	End       = Bookmark{math.MaxInt64, 0}
)

// JustBefore returns the bookmark before every line of that time or later.
func JustBefore(t time.Time) Bookmark { return Bookmark{At: t.UnixMicro()} }

// JustAfter returns the bookmark after every line of that time or earlier.
func JustAfter(t time.Time) Bookmark { return Bookmark{At: t.UnixMicro() + 1} }

// FirstLaterThan returns the bookmark of the oldest line that is later than t, or End.
func (v View) FirstLaterThan(t time.Time) (Bookmark, error) {
	first := End
	err := v.each(func(rows *sql.Rows) error { return rows.Scan(&first.At, &first.Arrival) },
		`SELECT at, arrival FROM ledger INDEXED BY ledger_by_time WHERE at > ? ORDER BY at, arrival LIMIT 1`, t.UnixMicro())
	return first, err
}

// Cursor writes the bookmark for a caller to hand back.
func (b Bookmark) Cursor() string { return fmt.Sprintf("%d_%d", b.At, b.Arrival) }

// ParseBookmark reads a Cursor.
func ParseBookmark(cursor string) (b Bookmark, err error) {
	if _, err := fmt.Sscanf(cursor, "%d_%d", &b.At, &b.Arrival); err != nil || b.Cursor() != cursor {
		return b, errCursor(cursor)
	}
	return b, nil
}

// Story selects the lines that stand between two bookmarks.
type Story struct {
	TaskID, Event string
	After, Before Bookmark
	// UpTo is the newest arrival to see, so that several reads agree.
	UpTo int64
}

func (s Story) query(columns, order string, more ...any) query {
	var where conditions
	where.equal(`task_id`, s.TaskID)
	where.equal(`event`, s.Event)
	where.add(`(at, arrival) > (?, ?) AND (at, arrival) < (?, ?) AND +arrival <= ?`,
		s.After.At, s.After.Arrival, s.Before.At, s.Before.Arrival, s.UpTo)
	index := `ledger_by_time`
	if s.TaskID != "" {
		index = `ledger_by_task`
	} else if s.Event != "" {
		index = `ledger_by_event`
	}
	return query{`SELECT ` + columns + ` FROM ledger INDEXED BY ` + index + where.clause() + ` ORDER BY ` + order, append(where.args, more...)}
}

// BookmarkFromEnd returns the bookmark of the line that has skip lines after it in the story.
func (v View) BookmarkFromEnd(story Story, skip int) (bookmark Bookmark, found bool, err error) {
	q := story.query(`at, arrival`, `at DESC, arrival DESC LIMIT 1 OFFSET ?`, skip)
	err = v.each(func(rows *sql.Rows) error {
		found = true
		return rows.Scan(&bookmark.At, &bookmark.Arrival)
	}, q.text, q.args...)
	return bookmark, found, err
}

// EachInStory calls visit with each line of the story, oldest first.
func (s *Store) EachInStory(ctx context.Context, story Story, visit func(line []byte) error) error {
	return eachLine(visit, story.After, func(last Bookmark) ([]NumberedLine, error) {
		story.After = last
		return s.View(ctx).linesOf(story.query(numberedColumns, `at, arrival`))
	})
}

// EachArrival calls visit with each line up to an arrival, in that order.
func (s *Store) EachArrival(ctx context.Context, upTo int64, visit func(line []byte) error) error {
	return eachLine(visit, Beginning, func(last Bookmark) ([]NumberedLine, error) {
		return s.View(ctx).LinesAfter(last.Arrival, upTo)
	})
}

// eachLine reads a page at a time and visits it with the connection put back,
// so that a slow reader holds neither that nor the write-ahead log.
func eachLine(visit func([]byte) error, last Bookmark, pageAfter func(Bookmark) ([]NumberedLine, error)) error {
	for {
		page, err := pageAfter(last)
		if err != nil || len(page) == 0 {
			return err
		}
		for _, line := range page {
			if err := visit(line.Bytes); err != nil {
				return err
			}
			last = Bookmark{line.At.UnixMicro(), line.Arrival}
		}
	}
}

func errCursor(cursor string) error {
	return fault.New(fault.InvalidInput, "%.80q is not a cursor", cursor).Suggest("Pass on the next_cursor of the page before, unchanged.")
}

package store

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
)

// View reads: what is committed, or inside a transaction, what that has made so far.
type View struct {
	// each runs a query and calls scan for each row, until scan returns errEnough.
	each      func(scan func(*sql.Rows) error, query string, args ...any) error
	committed bool
}

// Committed reports whether all that the view shows is durable.
func (v View) Committed() bool { return v.committed }

// View returns a view of what is committed.
func (s *Store) View(ctx context.Context) View {
	return View{committed: true, each: func(scan func(*sql.Rows) error, query string, args ...any) error {
		if err := cmp.Or(ctx.Err(), s.Check()); err != nil {
			return err
		}
		// Queries are short, and the driver pays dearly on each row for a context that can end.
		rows, err := s.readers.QueryContext(context.WithoutCancel(ctx), query, args...)
		return s.explain(scanRows(rows, err, scan))
	}}
}

// number returns the one integer that a query selects, or 0 if it has no row.
func (v View) number(query string, args ...any) (n int64, err error) {
	err = v.each(func(rows *sql.Rows) error { return rows.Scan(&n) }, query, args...)
	return n, err
}

var errEnough = errors.New("enough rows")

func scanRows(rows *sql.Rows, err error, scan func(*sql.Rows) error) error {
	if err != nil {
		return err
	}
	defer rows.Close()
	for rows.Next() {
		if err := scan(rows); errors.Is(err, errEnough) {
			return nil
		} else if err != nil {
			return err
		}
	}
	return rows.Err()
}

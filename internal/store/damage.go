package store

import (
	"database/sql"
	"hash/crc32"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/ledgerline"
)

// KeepDamage stores a damaged line, and returns its id.
func (t *Tx) KeepDamage(d ledgerline.Damage) (int64, error) {
	return t.insert(`INSERT INTO damaged_lines (checksum, source, line_number, reason, size, line) VALUES (?, ?, ?, ?, ?, ?)`,
		crc32.ChecksumIEEE(d.Bytes), d.Source, d.LineNumber, d.Reason, d.Size, d.Bytes)
}

// EqualDamage returns the first id after another of a damaged line with the same bytes, or 0.
func (v View) EqualDamage(d ledgerline.Damage, after int64) (int64, error) {
	return v.number(`SELECT id FROM damaged_lines INDEXED BY damaged_lines_by_content
		WHERE checksum = ? AND id > ? AND size = ? AND line = ? ORDER BY id LIMIT 1`,
		crc32.ChecksumIEEE(d.Bytes), after, d.Size, d.Bytes)
}

// DamageCount returns how many damaged lines nobody has acknowledged.
func (v View) DamageCount() (int64, error) {
	return v.number(`SELECT count(*) FROM damaged_lines WHERE NOT acknowledged`)
}

// AcknowledgeDamage quiets every damaged line that is there now.
func (t *Tx) AcknowledgeDamage() error {
	return t.exec(`UPDATE damaged_lines SET acknowledged = 1 WHERE NOT acknowledged`)
}

// Damage returns up to limit damaged lines after an id, without their bytes.
func (v View) Damage(acknowledgedToo bool, after int64, limit int) ([]ledgerline.Damage, error) {
	only := ` AND NOT acknowledged`
	if acknowledgedToo {
		only = ``
	}
	all := []ledgerline.Damage{}
	err := v.each(func(rows *sql.Rows) error {
		var d ledgerline.Damage
		err := rows.Scan(&d.ID, &d.Source, &d.LineNumber, &d.Reason, &d.Size, &d.Acknowledged)
		all = append(all, d)
		return err
	}, `SELECT id, source, line_number, reason, size, acknowledged FROM damaged_lines WHERE id > ?`+only+` ORDER BY id LIMIT ?`, after, limit)
	return all, err
}

// DamagedBytes returns what was kept of a damaged line.
func (v View) DamagedBytes(id int64) (line []byte, err error) {
	err = v.each(func(rows *sql.Rows) error { return rows.Scan(&line) }, `SELECT line FROM damaged_lines WHERE id = ?`, id)
	if err == nil && line == nil {
		err = fault.New(fault.NotFound, "there is no damaged line %d", id).Suggest("GET /ledger/damaged lists them.")
	}
	return line, err
}

package store

import (
	"database/sql"
	"time"
)

// StoredToken is an access token, of which only the hash is kept.
type StoredToken struct {
	Hash    []byte
	Name    string
	Revoked bool
	Record  []byte
}

// Tokens returns every token that was ever made.
func (v View) Tokens() (all []StoredToken, err error) {
	err = v.each(func(rows *sql.Rows) error {
		var t StoredToken
		err := rows.Scan(&t.Hash, &t.Name, &t.Revoked, &t.Record)
		all = append(all, t)
		return err
	}, `SELECT hash, name, revoked, record FROM tokens`)
	return all, err
}

// InsertToken stores a new token.
func (t *Tx) InsertToken(token StoredToken) error {
	return t.exec(`INSERT INTO tokens (hash, name, record) VALUES (?, ?, ?)`, token.Hash, token.Name, string(token.Record))
}

// RevokeToken revokes the token with the name, if there is one.
func (t *Tx) RevokeToken(name string) error {
	return t.exec(`UPDATE tokens SET revoked = 1 WHERE name = ? COLLATE NOCASE AND NOT revoked`, name)
}

// InsertSession stores a sign-in, and forgets those that have expired.
func (t *Tx) InsertSession(proof []byte, now, expires time.Time) error {
	if err := t.exec(`DELETE FROM sessions WHERE expires_at <= ?`, now.UnixMicro()); err != nil {
		return err
	}
	return t.exec(`INSERT INTO sessions (proof, expires_at) VALUES (?, ?)`, proof, expires.UnixMicro())
}

// SessionExpiry returns when a sign-in ends. For an unknown one that is long past.
func (v View) SessionExpiry(proof []byte) (time.Time, error) {
	expires, err := v.number(`SELECT expires_at FROM sessions WHERE proof = ?`, proof)
	return time.UnixMicro(expires), err
}

// DeleteSession ends a sign-in.
func (t *Tx) DeleteSession(proof []byte) error {
	return t.exec(`DELETE FROM sessions WHERE proof = ?`, proof)
}

package store

import (
	"database/sql"
	"time"
)

// AdvisorCall is one call to an advisor that has ended.
type AdvisorCall struct {
	At                              time.Time
	ExecutionID, Status, Diagnostic string
}

// AdvisorCallsSince counts the calls to an advisor, ended or not.
func (v View) AdvisorCallsSince(advisor string, since time.Time) (int64, error) {
	return v.number(`SELECT count(*) FROM advisor_calls WHERE advisor = ? AND at >= ?`, advisor, since.UnixMicro())
}

// OpenAdvisorCall counts a call that is about to be made, and returns its id.
func (t *Tx) OpenAdvisorCall(advisor, executionID string, at time.Time) (int64, error) {
	return t.insert(`INSERT INTO advisor_calls (advisor, at, execution_id) VALUES (?, ?, ?)`, advisor, at.UnixMicro(), executionID)
}

// CloseAdvisorCall stores how a call went.
func (t *Tx) CloseAdvisorCall(id int64, status, diagnostic string, consultation []byte) error {
	return t.exec(`UPDATE advisor_calls SET status = ?, diagnostic = ?, consultation = ? WHERE id = ?`, status, diagnostic, string(consultation), id)
}

// AdvisorReply is what one advisor gave an execution.
type AdvisorReply struct {
	Advisor string
	// Consultation is JSON, and empty if the call never ended.
	Consultation []byte
}

// AdvisorReplies returns one for each call that an execution made, by advisor.
func (v View) AdvisorReplies(executionID string) (replies []AdvisorReply, err error) {
	err = v.each(func(rows *sql.Rows) error {
		var reply AdvisorReply
		err := rows.Scan(&reply.Advisor, &reply.Consultation)
		replies = append(replies, reply)
		return err
	}, `SELECT advisor, consultation FROM advisor_calls WHERE execution_id = ? ORDER BY advisor`, executionID)
	return replies, err
}

// LastAdvisorCall returns the newest call that has ended, or nil.
func (v View) LastAdvisorCall(advisor string) (last *AdvisorCall, err error) {
	err = v.each(func(rows *sql.Rows) error {
		var at int64
		last = &AdvisorCall{}
		err := rows.Scan(&at, &last.ExecutionID, &last.Status, &last.Diagnostic)
		last.At = time.UnixMicro(at)
		return err
	}, `SELECT at, execution_id, status, diagnostic FROM advisor_calls WHERE advisor = ? AND status IS NOT NULL ORDER BY at DESC LIMIT 1`, advisor)
	return last, err
}

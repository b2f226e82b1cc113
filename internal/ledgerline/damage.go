package ledgerline

// Damage is a line of a ledger file that could not be read.
type Damage struct {
	// Absent for a file that was read without a server.
	ID int64 `json:"id,omitempty"`
	// The file that it came from.
	Source string `json:"source"`
	// Counts from 1, blank lines included.
	LineNumber int64  `json:"line_number"`
	Reason     string `json:"reason"`
	// In bytes.
	Size         int64 `json:"size"`
	Acknowledged bool  `json:"acknowledged"`
	// Bytes are the line, or the start of a very long one.
	Bytes []byte `json:"-"`
} // @name Damage

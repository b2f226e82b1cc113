package execution

// Identity says what a run of a declared command ran, so that its result can be matched on other content.
type Identity struct {
	// Equal wherever the command has the same definition and the same inputs. Absent for a command with no inputs.
	Fingerprint string `json:"fingerprint,omitempty"`
	// The digest of the command's definition, with its needs'.
	DefinitionDigest string `json:"definition_digest,omitempty"`
	// The digest of its input patterns. An undeclared read is remembered for as long as that stays.
	InputsDigest string `json:"inputs_digest,omitempty"`
}

// MaxUndeclaredReads is how many paths a record names.
const MaxUndeclaredReads = 200

// Reads is what the watch saw of a run that has a fingerprint.
type Reads struct {
	// Every file that it opened was seen.
	Watched *bool `json:"watched,omitempty"`
	// The first 200 files of the content that were opened outside its inputs. With any, its pass does not carry.
	UndeclaredReads []string `json:"undeclared_reads,omitempty"`
	UndeclaredCount int      `json:"undeclared_count,omitempty"`
}

// Undeclared returns how many files were opened outside the inputs.
func (r Reads) Undeclared() int { return max(r.UndeclaredCount, len(r.UndeclaredReads)) }

// Ruling is an admin's word on a run or a definition.
type Ruling struct {
	By  string `json:"by"`
	At  Time   `json:"at" format:"date-time"`
	Why string `json:"why,omitempty"`
	// The execution that recorded it.
	ExecutionID string `json:"execution_id"`
} // @name Ruling

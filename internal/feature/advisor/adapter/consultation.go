package adapter

// Status is how a consultation ended.
type Status string // @name ConsultationStatus

// The statuses. Only Completed comes with an answer.
const (
	Completed   Status = "completed"
	Empty       Status = "empty"
	Malformed   Status = "malformed"
	Timeout     Status = "timeout"
	Cancelled   Status = "cancelled"
	RateLimited Status = "rate_limited"
	AuthFailed  Status = "auth_failed"
	Unavailable Status = "unavailable"
	Error       Status = "error"
)

// Consultation is one call to one advisor.
type Consultation struct {
	Advisor string  `json:"advisor"`
	Status  Status  `json:"status"`
	Answer  *Answer `json:"answer,omitempty"`
	// Diagnostic says in one line why there is no answer.
	Diagnostic string `json:"diagnostic,omitempty"`
	DurationMS int64  `json:"duration_ms"`
	Usage      *Usage `json:"usage,omitempty"`
} // @name Consultation

// Usage is the tokens that a call took, as its client counts them.
type Usage struct {
	InputTokens  int64 `json:"input_tokens"`
	OutputTokens int64 `json:"output_tokens"`
} // @name ConsultationUsage

package auth

import "github.com/majordomus/majordomus/internal/execution"

// The variables by which a CI job proves who it is.
const (
	IDTokenVariable            = "MAJORDOMUS_ID_TOKEN"
	GitHubRequestURLVariable   = "ACTIONS_ID_TOKEN_REQUEST_URL"
	GitHubRequestTokenVariable = "ACTIONS_ID_TOKEN_REQUEST_TOKEN"
)

// Job is what a forge has signed about the CI job that calls.
type Job struct {
	URL     string `json:"url"`
	PR      int    `json:"pr,omitempty"`
	Attempt int    `json:"attempt,omitempty"`
	// ForRequest says that it runs for a pull or merge request, whose number GitLab does not sign.
	ForRequest bool `json:"for_request,omitempty"`
}

// IsJob reports whether an actor is a CI job that came in by its ID token. Its subject then names that one job.
func IsJob(actor execution.Actor) bool { return actor.Issuer != "" && IsPlainName(actor.Name) }

// SameJob reports whether two actors of one name are also the same job, if either is one.
func SameJob(a, b execution.Actor) bool {
	if !IsJob(a) && !IsJob(b) {
		return true
	}
	return a.Issuer == b.Issuer && a.Subject == b.Subject
}

// CIOf returns the job to record for the caller's report. Only the server can call it signed.
func (c Caller) CIOf(opening execution.Report) *execution.CI {
	// A forwarded report ran in another job than the one that sends it.
	if c.Job != nil && !opening.Forwarded {
		signed := &execution.CI{URL: c.Job.URL, PR: c.Job.PR, Attempt: c.Job.Attempt, Signed: true}
		if c.Job.ForRequest && opening.CI != nil {
			signed.HeadCommit = opening.CI.HeadCommit
		}
		return signed
	}
	if opening.CI == nil {
		return nil
	}
	told := *opening.CI
	told.Signed = false
	return &told
}

package execution

import "strings"

// A reporter cuts what it sends to the server's limits, since a long text must not cost the record of a run.

func clip(text string) string {
	const mark = "…"
	if len(text) <= MaxReportedText {
		return text
	}
	return strings.ToValidUTF8(text[:MaxReportedText-len(mark)], "") + mark
}

// Clipped returns the opening with each text within its limit.
func (r Report) Clipped() Report {
	r.Title, r.Repository.Branch = clip(r.Title), clip(r.Repository.Branch)
	return r
}

// Clipped returns the event with each text within its limit.
func (e ReportedEvent) Clipped() ReportedEvent {
	e.Data = e.Data.MapTexts(clip)
	return e
}

// Clipped returns the path within its limit.
func (p ChangedPath) Clipped() ChangedPath { return ChangedPath{clip(p.Path), p.Change} }

// Clipped returns the end with each text within its limit.
func (r ReportEnd) Clipped() ReportEnd {
	if r.Error != nil {
		r.Error = new(*r.Error)
		r.Error.Message, r.Error.Suggestion = clip(r.Error.Message), clip(r.Error.Suggestion)
	}
	return r
}

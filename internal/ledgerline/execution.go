package ledgerline

import "github.com/majordomus/majordomus/internal/execution"

const (
	maxPaths = 100
	// maxPathBytes keeps a line under its limit even if every byte is escaped.
	maxPathBytes = 128 << 10
)

// Finished returns the entry that sums up an execution.
func Finished(x execution.Execution) Entry {
	payload := struct {
		Capability string           `json:"capability"`
		State      execution.State  `json:"state"`
		Exit       *int             `json:"exit,omitempty"`
		Clean      *bool            `json:"clean,omitempty"`
		EndHead    string           `json:"end_head,omitempty"`
		Changed    *int             `json:"changed,omitempty"`
		Paths      []string         `json:"paths,omitempty"`
		Content    string           `json:"content,omitempty"`
		Variant    string           `json:"variant,omitempty"`
		Source     execution.Source `json:"source"`
		CIURL      string           `json:"ci_url,omitempty"`
	}{Capability: x.Capability, State: x.State, Variant: x.Variant, Source: x.Source}

	if x.CI != nil {
		payload.CIURL = x.CI.URL
	}
	if code, ok := x.ExitCode(); ok {
		payload.Exit = &code
	}
	if stamp := x.Repository; stamp != nil {
		payload.Clean, payload.Content = stamp.Clean, stamp.Content
		payload.EndHead, payload.Changed = stamp.EndCommit, stamp.ChangedCount
		size := 0
		for _, changed := range stamp.ChangedPaths {
			size += len(changed.Path)
			if size > maxPathBytes || len(payload.Paths) == maxPaths {
				break
			}
			payload.Paths = append(payload.Paths, changed.Path)
		}
	}
	return Entry{Event: ExecutionFinished, TaskID: x.TaskID, Payload: payload}
}

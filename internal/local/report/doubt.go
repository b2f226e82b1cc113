package report

import (
	"cmp"
	"strings"

	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/command"
)

// Doubt takes back a yes for each command whose failure on that content still waits here, unheard by the server.
func (r *Reporter) Doubt(answer *evidence.Answer) (doubted bool) {
	for _, failed := range waitingFailures(r.Folder, answer.Content) {
		for i, asked := range answer.Commands {
			if name, _, _ := strings.Cut(asked.Name, "@"); asked.Verified && failed.Capability == command.Module+"."+name && !failed.CustomInput {
				asked.Verified, answer.Verified, doubted = false, false, true
				asked.Reason, asked.Suggestion = "a run that failed on this content has not reached the server", "Send it with `majordomus exec --flush`, and ask again."
				answer.Commands[i] = asked
			}
		}
	}
	return doubted
}

// FailureWaits reports whether a folder holds the report of a run that failed on a content.
func FailureWaits(folder, content string) bool {
	return content != "" && waitingFailures(folder, content) != nil
}

func waitingFailures(folder, content string) (failed []execution.Execution) {
	for _, path := range Waiting(folder) {
		waiting, _ := claimSpool(path) // Flush tells of a damaged one
		if waiting == nil {
			continue
		}
		if waiting.Report.Repository.Content == content && cmp.Or(waiting.end(), &execution.ReportEnd{}).State == execution.Failed {
			failed = append(failed, waiting.Report.Execution())
		}
		waiting.release()
	}
	return failed
}

package cli

import (
	"fmt"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/execution"
)

// summaryPaths is how many changed paths a summary lists.
const summaryPaths = 30

// summarize answers on stderr: did it pass, on what, and what changed?
func (r *run) summarize(x execution.Execution) {
	headline := []terminal.Span{stateBadge(x.State)}
	if x.DurationMS != nil {
		headline = append(headline, terminal.Plain.Of(" in "+duration(*x.DurationMS)))
	} else if x.StartedAt == nil {
		headline = append(headline, terminal.Plain.Of(" before it started"))
	}
	if r.err.IsTerminal() {
		r.note()
	}
	r.note(append(headline, terminal.Plain.Of(": "), terminal.Bold.Of(x.Title))...)

	if stamp := x.Repository; stamp != nil {
		r.fact("commit", terminal.Plain.Of(shortCommit(stamp.Commit)), aside(stamp.Subject))
		r.fact("tree", cleanliness(*stamp))
		if stamp.EndCommit != "" && stamp.EndCommit != stamp.Commit {
			r.fact("ended on", terminal.Plain.Of(shortCommit(stamp.EndCommit)))
		}
		if x.Effect == execution.RepositoryMutation {
			r.listChanges(x)
		}
	}
	r.fact("details", terminal.Cyan.Of(r.server.CockpitURL(x.ID)))

	for _, diagnostic := range x.Diagnostics {
		r.printDiagnostic(diagnostic)
	}
	if x.Error != nil {
		r.printProblem(terminal.Red.Of("error: "), x.Error.Message, x.Error.Suggestion)
	}
}

func (r *run) fact(label string, value ...terminal.Span) {
	r.note(append([]terminal.Span{terminal.Dim.Of(fmt.Sprintf("  %-10s", label))}, value...)...)
}

func aside(text string) terminal.Span {
	if text == "" {
		return terminal.Span{}
	}
	return terminal.Dim.Of(" " + text)
}

func (r *run) listChanges(x execution.Execution) {
	switch count := x.Repository.ChangedCount; {
	case count == nil:
		r.fact("changed", terminal.Yellow.Of(unknown))
		return
	case *count == 0:
		r.fact("changed", terminal.Plain.Of("nothing"))
	case *count == 1:
		r.fact("changed", terminal.Plain.Of("1 path"))
	default:
		r.fact("changed", terminal.Plain.Of(fmt.Sprintf("%d paths", *count)))
	}

	styles := map[execution.Change]terminal.Style{
		execution.Added: terminal.Green, execution.Modified: terminal.Yellow, execution.Deleted: terminal.Red,
	}
	shown := x.Repository.ChangedPaths[:min(len(x.Repository.ChangedPaths), summaryPaths)]
	for _, changed := range shown {
		r.fact("", styles[changed.Change].Of(fmt.Sprintf("%-10s", changed.Change)), terminal.Plain.Of(changed.Path))
	}
	if more := *x.Repository.ChangedCount - len(shown); more > 0 {
		r.fact("", terminal.Dim.Of(fmt.Sprintf("%d not shown: `majordomus executions show %s`", more, x.ID)))
	}
}

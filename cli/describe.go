package cli

import (
	"fmt"
	"time"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/execution"
)

// unknown is shown wherever git could not answer.
const unknown = "unknown"

// stateBadge gives a state an icon and a word besides its colour.
func stateBadge(state execution.State) terminal.Span {
	switch state {
	case execution.Succeeded:
		return terminal.Green.Of("✓ succeeded")
	case execution.Failed:
		return terminal.Red.Of("✗ failed")
	case execution.Cancelled:
		return terminal.Yellow.Of("⊘ cancelled")
	case execution.Queued:
		return terminal.Dim.Of("○ queued")
	default:
		return terminal.Cyan.Of("● " + string(state))
	}
}

func cleanliness(r execution.Repository) terminal.Span {
	switch {
	case r.Clean == nil:
		return terminal.Yellow.Of(unknown)
	case *r.Clean:
		return terminal.Plain.Of("clean")
	default:
		return terminal.Yellow.Of("dirty")
	}
}

func shortCommit(id string) string {
	if id == "" {
		return unknown
	}
	return id[:min(len(id), 7)]
}

// revision reads like "1a2b3c4 (main, clean)".
func revision(r execution.Repository) string {
	commit, state := shortCommit(r.Commit), cleanliness(r).Text
	if r.Commit == "" {
		commit = "an unknown commit"
	}
	if r.Clean == nil {
		state = "clean or dirty unknown"
	}
	if r.Branch != "" {
		state = r.Branch + ", " + state
	}
	return commit + " (" + state + ")"
}

func duration(ms int64) string {
	d := time.Duration(ms) * time.Millisecond
	switch {
	case d >= time.Minute:
		d = d.Round(time.Second)
	case d >= time.Second:
		d = d.Round(100 * time.Millisecond)
	}
	return d.String()
}

func ago(t time.Time) string {
	const day = 24 * time.Hour
	switch age := time.Since(t); {
	case age < time.Minute:
		return "just now"
	case age < time.Hour:
		return fmt.Sprintf("%dm ago", age/time.Minute)
	case age < 2*day:
		return fmt.Sprintf("%dh ago", age/time.Hour)
	default:
		return fmt.Sprintf("%dd ago", age/day)
	}
}

func (a *app) printDiagnostic(d execution.Diagnostic) {
	style := map[execution.Severity]terminal.Style{
		execution.SeverityInfo: terminal.Dim, execution.SeverityWarning: terminal.Yellow, execution.SeverityError: terminal.Red,
	}[d.Severity]
	a.printProblem(style.Of(string(d.Severity)+": "), d.Summary, d.Suggestion)
}

// timestamp writes a time as the API does.
func timestamp(t execution.Time) string { return t.UTC().Format("2006-01-02T15:04:05.000Z") }

func actorName(actor execution.Actor) string {
	if actor.Agent != "" {
		return actor.Name + " (" + actor.Agent + ")"
	}
	return actor.Name
}

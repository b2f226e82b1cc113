package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/git"

	"github.com/majordomus/majordomus/internal/local/checkout"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
)

// queueGrace is how long an execution is queued before the user is told. Every
// execution is queued for a moment.
const queueGrace = 500 * time.Millisecond

// watch shows an execution's events until its last, and returns it as they leave it.
func (r *run) watch(ctx context.Context, x execution.Execution) (execution.Execution, error) {
	queued := fmt.Sprintf("Queued as %s on %s, waiting for its turn.", x.ID, r.server.URL())
	waiting := time.AfterFunc(queueGrace, func() { r.note(terminal.Dim.Of(queued)) })
	defer waiting.Stop()
	if x.State != execution.Queued || x.Awaiting != "" {
		waiting.Stop()
	}
	r.noteAwaiting(x)

	x.Steps, x.Diagnostics = nil, nil // the stream starts from the beginning
	err := r.server.Follow(ctx, x.ID, func(event client.Event) error {
		x = x.Apply(event.Value)
		data := event.Value.Data
		if event.Value.Type != execution.EventQueued {
			waiting.Stop()
		}
		switch event.Value.Type {
		case execution.EventStarted:
			served := execution.RepositoryStatus{Host: x.Host, Checkout: x.Checkout}
			if data.Repository != nil {
				served.Repository = *data.Repository
			}
			r.announce(ctx, "Running", x, served)
		case execution.EventDiagnostic:
			if data.Approval != nil && data.Approval.Approved != nil {
				r.note(terminal.Dim.Of(data.Diagnostic.Summary))
			} else if data.Diagnostic.ExplainsWait() && data.Diagnostic.Code != execution.NeedsApproval {
				r.printDiagnostic(*data.Diagnostic)
			}
		case execution.EventStepStarted:
			// A command without steps has one, which bears its name and needs no heading.
			if len(x.Steps) > 1 || commandPrefix+data.Step.Name != x.Capability {
				r.note(terminal.Cyan.Of("==> "), terminal.Bold.Of(data.Step.Name))
			}
		case execution.EventProgress:
			r.note(terminal.Dim.Of(progressText(*data.Progress)))
		case execution.EventLog:
			to := r.out
			if r.json || data.Stream == execution.Stderr {
				to = r.err
			}
			_, err := io.WriteString(to, data.Text)
			return cannotWrite(err)
		default: // the summary tells the rest
		}
		return nil
	})
	return x, err
}

// noteAwaiting says who must approve an execution, if it awaits approval.
func (r *run) noteAwaiting(x execution.Execution) {
	if x.Awaiting == "" {
		return
	}
	r.note(terminal.Yellow.Of(x.ID+" awaits approval"), terminal.Plain.Of(fmt.Sprintf(" by another person with the role %s, until %s.", x.Approval.Role, timestamp(x.Approval.ExpiresAt))))
	r.note(terminal.Dim.Of("They run `majordomus executions approve " + x.ID + "`, or open " + r.server.CockpitURL(x.ID)))
}

func progressText(p execution.Progress) string {
	if p.Total > 0 {
		return strings.TrimSpace(fmt.Sprintf("[%d/%d] %s", p.Current, p.Total, p.Message))
	}
	return strings.TrimSpace(fmt.Sprintf("[%d] %s", p.Current, p.Message))
}

// announce says where the run takes place, since that need not be where the caller stands.
func (r *run) announce(ctx context.Context, verb string, x execution.Execution, served execution.RepositoryStatus) {
	where := served.Checkout
	if x.Revision != nil {
		where = "a throw-away checkout"
		served.Repository = execution.Repository{Commit: x.Revision.Commit, Branch: x.Revision.Branch, Clean: new(true)}
		if x.Repository != nil {
			served.Content = x.Repository.Content
		}
	} else if r.ref != "" {
		where = "throw-away checkouts"
	}
	if x.Queue != "" {
		where += " of " + cmp.Or(x.Host, "a worker") + " (queue " + x.Queue + ")"
	}
	r.note(terminal.Dim.Of(verb+" "), terminal.Bold.Of(strings.TrimPrefix(r.capability.ID, commandPrefix)),
		terminal.Dim.Of(fmt.Sprintf(" on %s in %s at %s", r.server.URL(), where, revision(served.Repository))))
	switch {
	case x.Revision != nil && cmp.Or(x.Revision.Ref, "HEAD") == "HEAD" && served.Content != "":
		if content := contentOf(ctx, checkout.Here(ctx)); content != "" && content != served.Content {
			r.warn("it runs on the served HEAD as committed, whose content differs from yours", "Give ref=BRANCH, or use `majordomus exec`.")
		}
	case x.Revision == nil && r.capability.Kind == capability.Process:
		r.warnOfOtherContent(ctx, served)
	}
}

// warnOfOtherContent warns a caller whose checkout differs from the server's that the result is not about their work.
func (r *run) warnOfOtherContent(ctx context.Context, served execution.RepositoryStatus) {
	here := checkout.Here(ctx)
	if here.Root() == "" || here.Is(served) {
		return
	}
	const remedy = "The result will speak for the server's checkout. `majordomus exec` runs a command in yours."
	switch content := contentOf(ctx, here); {
	case content == "" || served.Content == "":
		r.warn("you are in another checkout, "+here.Root()+", whose content may differ from the server's", remedy)
	case content != served.Content:
		r.warn("you are in another checkout, "+here.Root()+", whose content differs from the server's", remedy)
	}
}

// contentOf returns the id of a checkout's content, or "" if it is unknown.
func contentOf(ctx context.Context, here checkout.Checkout) string {
	listing, _ := git.ListIn(ctx, cmp.Or(here.Root(), "."), "", false)
	return listing.Content
}

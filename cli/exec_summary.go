package cli

import (
	"context"
	"fmt"
	"strings"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/local/report"
)

// concludeExec says how a run here ended, where its report is, and whether it is evidence.
func (a *app) concludeExec(ctx context.Context, x execution.Execution, delivery report.Delivery) error {
	var page string
	if x.ID != "" {
		page = delivery.Server.CockpitURL(x.ID)
	}
	a.summarize(x, page)

	why := x.NotEvidence
	if delivery.Err == nil {
		why = delivery.Receipt.NotEvidence
	} else {
		cause := fault.From(delivery.Err)
		remedy := cause.Suggestion
		if delivery.Path != "" {
			remedy = strings.TrimSpace(remedy + "\nIt waits in " + delivery.Path + ", and goes up with the next exec or `majordomus exec --flush`.")
		}
		a.warn("the report was not delivered: "+cause.Message, remedy)
	}
	switch {
	case why != "":
		a.note(terminal.Yellow.Of("Not evidence"), terminal.Plain.Of(": it "+why+"."))
	case delivery.Err != nil:
		a.note(terminal.Yellow.Of("Not evidence yet"), terminal.Plain.Of(": the server does not have its report."))
	default:
		verb := "fails"
		if x.State == execution.Succeeded {
			verb = "passes"
		}
		name, _ := x.CommandName()
		if x.Variant != "" {
			name += "@" + x.Variant
		}
		a.note(terminal.Bold.Of("Evidence"), terminal.Plain.Of(fmt.Sprintf(" that %s %s on content %.7s.", name, verb, x.Repository.Content)))
	}
	if delivery.Err == nil {
		a.noteVanished(ctx, delivery.Server, x)
	}

	if !a.json {
		return nil
	}
	if delivery.Err == nil {
		if record, err := delivery.Server.Execution(ctx, x.ID); err == nil {
			return a.printJSON(record.JSON)
		}
	}
	x.Evidence = x.Evidence && delivery.Err == nil
	x.Counts = new(why == "" && delivery.Err == nil)
	return a.printValue(x)
}

func (a *app) flush(ctx context.Context, reporter *report.Reporter) error {
	flushed, err := reporter.Flush(ctx, requiredPatience)
	a.tellRejected(flushed.StillRejected)
	if err == nil || foundReports(flushed) {
		a.tellFlushed(flushed)
	}
	if err == nil && a.json {
		return a.printValue(flushed)
	}
	return err
}

func foundReports(flushed report.Flushed) bool {
	return len(flushed.Sent)+len(flushed.Rejected)+flushed.Waiting > 0
}

func (a *app) tellFlushed(flushed report.Flushed) {
	for _, id := range flushed.Sent {
		a.note(terminal.Plain.Of("Sent a report that waited: " + id))
	}
	a.tellRejected(flushed.Rejected)
	if flushed.Waiting > 0 {
		a.note(terminal.Yellow.Of(fmt.Sprintf("Reports that still wait: %d.", flushed.Waiting)))
	} else if len(flushed.Sent) == 0 {
		a.note(terminal.Plain.Of("No report waits."))
	}
}

func (a *app) tellRejected(reports []report.Rejected) {
	for _, rejected := range reports {
		a.warn("a report that waited cannot be used: "+rejected.Reason, "It is kept as "+rejected.Path+", and offered again at each flush. Delete it to give it up.")
	}
}

package report

import (
	"cmp"
	"time"

	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
)

// startedRecord returns the execution that an opening tells of, as this side knows it.
func startedRecord(opening execution.Report) execution.Execution {
	x := opening.Execution()
	x.CreatedAt = *cmp.Or(opening.StartedAt, &execution.Time{})
	return x.Apply(execution.Event{Type: execution.EventStarted, Timestamp: x.CreatedAt, Data: opening.Started()})
}

// endedRecord returns that execution after its end.
func endedRecord(x execution.Execution, end execution.ReportEnd, paths []execution.ChangedPath) execution.Execution {
	last, _ := end.Event(x, paths, execution.At(time.Now())) // without all its paths, its changes stay unknown
	last.Data.Finding = evidence.Find(x.Apply(last))
	return x.Apply(last)
}

package cli

import (
	"fmt"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
)

// printEvent prints an event on one line: in words on a terminal, and with all its data in a pipe.
func (a *app) printEvent(event client.Event) error {
	e := event.Value
	if a.out.IsTerminal() {
		a.out.Line(
			terminal.Dim.Of(fmt.Sprintf("%4d  %s  ", e.Sequence, e.Timestamp.Local().Format("15:04:05.000"))),
			terminal.Cyan.Of(fmt.Sprintf("%-16s", strings.TrimPrefix(string(e.Type), "execution."))),
			terminal.Plain.Of(gist(e.Data)),
		)
	} else {
		a.out.Fields(strconv.FormatInt(e.Sequence, 10), timestamp(e.Timestamp), string(e.Type), gjson.GetBytes(event.JSON, "data").Raw)
	}
	return cannotWrite(a.out.Err())
}

// gist is what matters most in an event's data.
func gist(data execution.EventData) string {
	switch {
	case data.Text != "":
		return fmt.Sprintf("%s: %s", data.Stream, data.Text)
	case data.Step != nil:
		return fmt.Sprintf("%s: %s", data.Step.Name, data.Step.State)
	case data.Progress != nil:
		return progressText(*data.Progress)
	case data.Diagnostic != nil:
		return fmt.Sprintf("%s: %s", data.Diagnostic.Severity, data.Diagnostic.Summary)
	case data.Error != nil:
		return data.Error.Message
	case data.Actor != nil:
		return "by " + actorName(*data.Actor)
	case data.Output != nil:
		return string(data.Output)
	case data.Repository != nil:
		return "at " + revision(*data.Repository)
	default:
		return ""
	}
}

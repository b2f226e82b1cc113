package cli

import (
	"bytes"
	"encoding/json"
	"fmt"
	"strings"
	"time"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// printJSON prints the API's JSON: as it came in a pipe, indented on a terminal.
func (a *app) printJSON(text json.RawMessage) error {
	var formatted bytes.Buffer
	if !a.out.IsTerminal() {
		formatted.Write(text)
	} else if err := json.Indent(&formatted, text, "", "  "); err != nil {
		return err
	}
	formatted.WriteByte('\n')
	_, err := a.out.Write(formatted.Bytes())
	return cannotWrite(err)
}

// printModel prints an answer of the API in the form that the flags ask for.
func (a *app) printModel(text json.RawMessage) error {
	if a.json {
		return a.printJSON(text)
	}
	a.out.Model(text)
	return nil
}

// printJSONLine prints one item of a stream.
func (a *app) printJSONLine(text json.RawMessage) error {
	_, err := fmt.Fprintf(a.out, "%s\n", text)
	return cannotWrite(err)
}

// printValue prints as JSON what did not come from the API.
func (a *app) printValue(value any) error {
	text, err := plainjson.Marshal(value)
	if err != nil {
		return err
	}
	return a.printJSON(text)
}

// printProblem prints a cause and its remedy on stderr. Lines after the first
// are indented, so that none can pass for a message of its own.
func (a *app) printProblem(label terminal.Span, message, suggestion string) {
	a.endLogLine()
	first, rest, _ := strings.Cut(strings.TrimSpace(message), "\n")
	a.err.Line(label, terminal.Plain.Of(first))
	for line := range strings.Lines(strings.TrimPrefix(rest+"\n"+suggestion, "\n")) {
		a.err.Linef("  %s", strings.TrimSuffix(line, "\n"))
	}
}

// note prints a line on stderr about what is going on.
func (a *app) note(spans ...terminal.Span) {
	a.endLogLine()
	a.err.Line(spans...)
}

// noteIfSlow prints a note in a second, unless its timer is stopped first.
func (a *app) noteIfSlow(text string) *time.Timer {
	return time.AfterFunc(time.Second, func() { a.note(terminal.Dim.Of(text)) })
}

// endLogLine ends a line that a log left open on the terminal, so that a message starts on its own line.
func (a *app) endLogLine() {
	if a.out.IsTerminal() {
		a.out.EndLine()
	}
}

// warn prints what is worth knowing but stops nothing.
func (a *app) warn(message, suggestion string) {
	a.printProblem(terminal.Yellow.Of("warning: "), message, suggestion)
}

func cannotWrite(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.Internal, "cannot write the output: %v", err)
}

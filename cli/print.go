package cli

import (
	"bytes"
	"encoding/json"
	"strings"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/fault"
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

// printValue prints as JSON what did not come from the API.
func (a *app) printValue(value any) error {
	text, err := json.Marshal(value)
	if err != nil {
		return err
	}
	return a.printJSON(text)
}

// printProblem prints a cause and its remedy on stderr. Lines after the first
// are indented, so that none can pass for a message of its own.
func (a *app) printProblem(label terminal.Span, message, suggestion string) {
	first, rest, _ := strings.Cut(strings.TrimSpace(message), "\n")
	a.err.Line(label, terminal.Plain.Of(first))
	for line := range strings.Lines(strings.TrimPrefix(rest+"\n"+suggestion, "\n")) {
		a.err.Linef("  %s", strings.TrimSuffix(line, "\n"))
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

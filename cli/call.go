package cli

import (
	"context"
	"encoding/json"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/text/decode"
)

// show makes a look-up, and prints it with render unless --json is given. A nil
// render walks the model.
func show[T any](ctx context.Context, a *app, request client.Request, render func(T)) error {
	server, err := a.connect(ctx)
	if err != nil {
		return err
	}
	reply, err := client.Call[T](ctx, server, request)
	if err != nil {
		return err
	}
	if a.json || render == nil {
		return a.printModel(reply.JSON)
	}
	render(reply.Value)
	return nil
}

// write makes a call that is an execution, and prints its output with render,
// or with --json the execution.
func write[Output any](ctx context.Context, a *app, path string, input any, render func(Output)) error {
	server, err := a.connect(ctx)
	if err != nil {
		return err
	}
	return writeTo(ctx, a, server, path, input, func(output Output) error {
		render(output)
		return nil
	})
}

// writeTo is write for a caller that is connected already, and whose render can fail.
func writeTo[Output any](ctx context.Context, a *app, server *client.Client, path string, input any, render func(Output) error) error {
	reply, err := server.Write(ctx, path, input)
	if err != nil {
		return err
	}
	for _, diagnostic := range reply.Value.Diagnostics {
		a.printDiagnostic(diagnostic)
	}
	if a.json {
		return a.printJSON(reply.JSON)
	}
	var output Output
	if err := json.Unmarshal(reply.Value.Output, &output); err != nil {
		return err
	}
	return render(output)
}

// textOrStdin returns an argument, or stdin if the argument is "-".
func textOrStdin(cmd *cobra.Command, argument string) (string, error) {
	if argument != stdinPath {
		return argument, nil
	}
	return readText("stdin", cmd.InOrStdin())
}

// readText reads text that is to be sent in a request, however it was saved.
func readText(name string, from io.Reader) (string, error) {
	return decode.ReadSmall(name, from, "Shorten it, and name files in place of quoting them.")
}

// printParagraph prints text of several lines on stdout, each behind indent.
func (a *app) printParagraph(indent, text string) {
	for line := range strings.Lines(text) {
		a.out.Linef("%s%s", indent, strings.ReplaceAll(strings.TrimRight(line, "\r\n"), "\t", "    "))
	}
}

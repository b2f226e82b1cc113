package cli

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"os"
	"strings"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/local/checkout"
	"github.com/majordomus/majordomus/internal/text/glob"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// taskCall is a call about a task, from the checkout that the caller stands in.
type taskCall struct {
	*app
	server *client.Client
	here   checkout.Checkout
}

func (a *app) beginTaskCall(ctx context.Context) (*taskCall, error) {
	server, err := a.connect(ctx)
	return &taskCall{app: a, server: server, here: checkout.Here(ctx)}, err
}

// do makes the call. It returns the output, which a refusal may have too, and the API's whole answer.
func (c *taskCall) do(ctx context.Context, id string, input any) (output, answer json.RawMessage, _ error) {
	described, err := c.server.Capability(ctx, id)
	if err != nil {
		return nil, nil, err
	}
	encoded, err := plainjson.Marshal(input)
	if err != nil {
		return nil, nil, err
	}
	if described.Value.Kind == capability.Direct {
		output, err := c.here.Invoke(ctx, c.server, described.Value, encoded)
		return output, output, err
	}
	reply, err := c.here.Run(ctx, c.server, described.Value, encoded, rand.Text())
	if err != nil {
		return nil, nil, err
	}
	for _, diagnostic := range reply.Value.Diagnostics {
		c.printDiagnostic(diagnostic)
	}
	return reply.Value.Output, reply.JSON, reply.Value.Failure()
}

// callTask makes a call about a task, and prints its output with render, or with --json the API's answer.
func callTask[Output any](ctx context.Context, a *app, id string, input any, render func(Output)) error {
	call, err := a.beginTaskCall(ctx)
	if err != nil {
		return err
	}
	output, answer, err := call.do(ctx, id, input)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(answer)
	}
	var decoded Output
	if err := json.Unmarshal(output, &decoded); err != nil {
		return err
	}
	render(decoded)
	return nil
}

func taskFlag(cmd *cobra.Command, id *string) {
	cmd.Flags().StringVar(id, "task", "", "the task's `ID` (default: this worktree's active task)")
}

// readBody reads a note from a file, or with - from stdin. With neither, it reads a stdin that is no terminal.
func readBody(cmd *cobra.Command, path string) (string, error) {
	if path == "" && terminal.New(os.Stdin).IsTerminal() {
		return "", nil
	} else if path == "" || path == stdinPath {
		return readText("stdin", cmd.InOrStdin())
	}
	file, err := os.Open(path)
	if err != nil {
		return "", fault.New(fault.InvalidInput, "the note cannot be read: %v", err).Suggest("Name a Markdown file, or - for stdin.")
	}
	defer file.Close()
	return readText(path, file)
}

// scopeFlag collects comma-separated paths and globs.
type scopeFlag []string

func (s *scopeFlag) Type() string   { return "A,B" }
func (s *scopeFlag) String() string { return strings.Join(*s, ",") }

func (s *scopeFlag) Set(list string) error {
	*s = append(*s, glob.Split(list)...)
	return nil
}

package cli

import (
	"context"
	"errors"
	"os"
	"os/signal"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	application "github.com/majordomus/majordomus/internal/app"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/local/checkout"
	"github.com/majordomus/majordomus/internal/local/verify"
	"github.com/majordomus/majordomus/internal/mcp"
)

// mcpPatience is how long a call waits for a lost server: enough for a restart, yet an agent soon hears that it is down.
const mcpPatience = 3 * time.Second

func newMCPCommand(a *app) *cobra.Command {
	var tools string
	cmd := &cobra.Command{
		Use:   "mcp",
		Short: "Offer the capabilities to a coding agent, as MCP tools on stdio",
		Long: `Speak MCP on stdin and stdout, and pass each call on to the server. It starts
while the server is down, says so in its results, and recovers when it is back.

In a checkout that is not the served one, declared commands run here and are
reported, as with exec.`,
		Example: `  claude mcp add majordomus -- majordomus mcp --tools core`,
		Args:    needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			set, err := mcp.ParseSet(tools)
			if err != nil {
				return err
			}
			return a.serveMCP(cmd.Context(), set)
		},
	}
	cmd.Flags().StringVar(&tools, "tools", string(mcp.All), "the `SET` to offer: all, or core, a few with short results")
	return cmd
}

func (a *app) serveMCP(ctx context.Context, set mcp.Set) error {
	a.json = false // stdout is the protocol's
	ctx, stop := signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
	defer stop()
	reporter, err := a.reporter(ctx, execution.ViaMCP)
	if err != nil {
		return err
	}
	remote := &mcp.Remote{
		Offline: application.Catalogue(reporter.Root).List().Items,
		Connect: func(ctx context.Context) (*client.Client, error) {
			return a.connectAs(ctx, client.Options{Kind: execution.ViaMCP, Patience: mcpPatience})
		},
	}
	var backend mcp.Backend = remote
	// This holds even where git refuses to read the checkout: its commands must not run in the server's instead.
	if here := checkout.Here(ctx); here.Exists() {
		newVerifier := func(ctx context.Context) (*verify.Verifier, error) { return a.verifier(ctx, execution.ViaMCP) }
		local := (&mcp.Checkout{Remote: remote, Reporter: reporter, Here: here, NewVerifier: newVerifier}).Open()
		defer local.Close()
		backend = local
	}
	if err := mcp.New(ctx, backend, set).ServeStdio(ctx, os.Stdin, os.Stdout, os.Stderr); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

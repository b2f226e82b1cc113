package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"time"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/local/agenthook"
	"github.com/majordomus/majordomus/internal/local/scaffold"
)

// hookPatience limits a hook's time, so that it ends before the coding agent gives up on it.
const hookPatience = 20 * time.Second

type hookAnswer func(agenthook.Hook, context.Context) (*agenthook.Reply, error)

func newHookCommand(a *app) *cobra.Command {
	answers := map[string]hookAnswer{"start": agenthook.Hook.Start, "stop": agenthook.Hook.Stop}
	return &cobra.Command{
		Use:   "hook start|stop CLIENT",
		Short: "Answer a coding agent's hook",
		Long: `Read a hook's JSON from stdin. At a session's start, print the brief. When the
agent would stop with changes that are not verified, say once what to run.

` + "`majordomus init --agents`" + ` writes hooks that call this. It runs no check. When
it cannot tell, it says why on stderr and exits with 0, so the agent goes on.`,
		Args: needs("start|stop", "CLIENT"),
		RunE: func(cmd *cobra.Command, args []string) error {
			answer := answers[args[0]]
			if answer == nil {
				return usageError(cmd, "the hook must be start or stop")
			}
			reply, err := askHook(cmd.Context(), a, answer, args[1], cmd.InOrStdin())
			if err != nil {
				a.err.Linef("The hook has nothing to say: %v", err)
			}
			if reply == nil {
				return nil
			}
			return a.printValue(reply)
		},
	}
}

func askHook(ctx context.Context, a *app, answer hookAnswer, client string, stdin io.Reader) (_ *agenthook.Reply, err error) {
	ctx, cancel := context.WithTimeout(ctx, hookPatience)
	defer cancel()
	hook := agenthook.Hook{Client: client}
	if err := json.NewDecoder(stdin).Decode(&hook.Event); err != nil {
		return nil, fmt.Errorf("stdin is not a hook's JSON: %w", err)
	}
	// The agent may have moved to another worktree.
	if err := os.Chdir(cmp.Or(hook.Dir, ".")); err != nil {
		return nil, err
	}
	if hook.Here, err = git.Locate(ctx, "."); err != nil || !scaffold.Exists(hook.Here.Root) {
		return nil, err
	}
	reporter, err := a.reporter(ctx, execution.ViaCLI)
	if err != nil {
		return nil, err
	}
	hook.Record = &record{reporter: reporter, kind: execution.ViaCLI}
	return answer(hook, ctx)
}

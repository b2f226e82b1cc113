package cli

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/feature/task"
	"github.com/majordomus/majordomus/internal/git"
)

func newStartCommand(a *app) *cobra.Command {
	var input task.StartInput
	cmd := &cobra.Command{
		Use:   "start TITLE --scope A,B | start --issue ID | start --resume ID",
		Short: "Start a task in this checkout, or move one here",
		Long: `Start a task, and print its id. This worktree remembers it, and links what you
run to it. The scope is the paths and globs that the task may change, from the
repository's root. Files that are dirty already are not the task's.

With --issue, claim that issue of the plan, and take its title, scope and profile.`,
		Example: `  majordomus start "Fix the token's expiry" --scope lib/auth --profile debugging
  majordomus start --issue I0001
  majordomus start --resume t-20260903193012-a4f1`,
		RunE: func(cmd *cobra.Command, args []string) error {
			isOwn := input.Resume == "" && input.Issue == ""
			input.Title = strings.Join(args, " ")
			if isOwn && input.Title == "" {
				return usageError(cmd, "TITLE is missing")
			} else if isOwn && input.Scope == nil {
				return usageError(cmd, "--scope is missing: name the paths that the task may change, or . for all")
			}
			a.warnOfRelativeScope(cmd.Context(), input.Scope)
			return callTask(cmd.Context(), a, task.StartID, input, func(started task.Scoped) {
				a.out.Linef("%s", started.ID)
				a.note(terminal.Dim.Of(fmt.Sprintf("Active here, on commit %s: %s, with %s.", shortCommit(started.Commit), started.Profile, scopeInWords(started.Scope))))
			})
		},
	}
	cmd.Flags().Var((*scopeFlag)(&input.Scope), "scope", flagsFor[task.StartInput](cmd.Flags()).help("scope"))
	cmd.Flags().StringVar(&input.Profile, "profile", "", "its `PROFILE`: routine, implementation (the default), debugging or deep-work")
	cmd.Flags().StringVar(&input.Issue, "issue", "", "claim the issue `ID`, and work on that")
	cmd.Flags().StringVar(&input.Resume, "resume", "", "move the active task `ID` to this checkout")
	_ = cmd.RegisterFlagCompletionFunc("profile", cobra.FixedCompletions(task.Profiles, cobra.ShellCompDirectiveNoFileComp))
	return cmd
}

// scopeInWords spells out the scope ".", which would read as ".." at the end of a sentence.
func scopeInWords(scope []string) string {
	if slices.Contains(scope, ".") {
		return "the whole repository as its scope"
	}
	return "the scope " + strings.Join(scope, ", ")
}

// warnOfRelativeScope notices entries that were written from the current folder and not from the root.
func (a *app) warnOfRelativeScope(ctx context.Context, entries []string) {
	here, err := git.Locate(ctx, ".")
	if err != nil {
		return
	}
	for _, entry := range entries {
		_, errFromHere := os.Lstat(entry)
		_, errFromRoot := os.Lstat(filepath.Join(here.Root, entry))
		if errFromHere == nil && errFromRoot != nil && filepath.IsLocal(entry) {
			a.warn(fmt.Sprintf("%q is in this folder, but a scope is read from the repository's root", entry), "Add it as written from there with `majordomus tasks scope --add`.")
		}
	}
}

package cli

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/feature/task"
	"github.com/majordomus/majordomus/internal/git"
)

// noteSource lets a command take its note as an argument or as --file.
func (a *app) noteSource(cmd *cobra.Command) (read func(args []string) (string, error)) {
	file := cmd.Flags().String("file", "", "read the note from `FILE`, as the argument does")
	cmd.Args = cobra.MaximumNArgs(1)
	cmd.ValidArgsFunction = cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault)
	return func(args []string) (string, error) {
		if len(args) == 0 || args[0] == "" {
			return readBody(cmd, *file)
		}
		if *file != "" && *file != args[0] {
			a.warn("the note is read from "+args[0]+", and --file "+*file+" is left out", "Name one file.")
		}
		return readBody(cmd, args[0])
	}
}

func newCheckpointCommand(a *app) *cobra.Command {
	var input task.CheckpointInput
	cmd := &cobra.Command{
		Use:     "checkpoint [FILE]",
		Short:   "Record how the task stands",
		Long:    "Record how the task stands, on this commit, and print the note's name. The note is\nMarkdown from FILE or stdin, and may be empty.",
		Example: `  echo "The clock skew is the cause." | majordomus checkpoint`,
	}
	read := a.noteSource(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if input.Body, err = read(args); err != nil {
			return err
		}
		return callTask(cmd.Context(), a, "task.checkpoint", input, func(note task.Note) { a.out.Linef("%s", cmp.Or(note.Name, "(no body)")) })
	}
	taskFlag(cmd, &input.TaskID)
	return cmd
}

func newHandoverCommand(a *app) *cobra.Command {
	var input task.HandoverInput
	var resolve bool
	cmd := &cobra.Command{
		Use:   "handover [FILE] [--close] | handover --resolve",
		Short: "Leave a note from which someone else can go on, or read the newest",
		Long: `Keep a note from FILE or stdin, and print its name. It is Markdown with the
headings Objective, Current State and Next Action, none empty. Whoever goes on
runs ` + "`handover --resolve`" + ` on this branch, and then ` + "`start --resume ID`" + `.`,
		Example: `  majordomus handover handover.md
  majordomus handover --resolve`,
	}
	read := a.noteSource(cmd)
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if resolve && len(args) > 0 {
			return usageError(cmd, "--resolve takes no FILE")
		} else if resolve {
			return callTask(cmd.Context(), a, task.ResolveID, task.ResolveInput{}, a.printHandover)
		}
		if input.Body, err = read(args); err != nil {
			return err
		}
		return callTask(cmd.Context(), a, task.HandoverID, input, func(note task.Note) {
			a.out.Linef("%s", note.Name)
			if note.Closed {
				a.note(terminal.Dim.Of(note.TaskID + " is closed."))
			} else {
				a.note(terminal.Dim.Of("Push your work. Whoever goes on runs `majordomus start --resume " + note.TaskID + "`."))
			}
		})
	}
	flagsFor[task.HandoverInput](cmd.Flags()).toggle(&input.Close, "close")
	cmd.Flags().BoolVar(&resolve, "resolve", false, "print the newest handover for this branch, and how far HEAD has moved since")
	taskFlag(cmd, &input.TaskID)
	cmd.MarkFlagsMutuallyExclusive("close", "resolve")
	cmd.MarkFlagsMutuallyExclusive("task", "resolve")
	return cmd
}

func (a *app) printHandover(found task.Resolved) {
	field := func(label, value string) {
		a.out.Line(terminal.Dim.Of(fmt.Sprintf("%-10s", label)), terminal.Plain.Of(value))
	}
	written := ago(found.At.Time)
	if found.Actor != "" {
		written += " by " + found.Actor
	}
	field("handover", found.Name)
	field("written", written)
	field("commit", shortCommit(found.Commit))
	field("HEAD", describeMove(found.Moved))
	if t := found.Task; t != nil {
		field("task", strings.TrimSpace(t.ID+" "+t.Title)+" ("+taskEnding(*t)+")")
	}
	a.out.Line()
	a.printParagraph("", found.Body)
	if found.Missing {
		a.warn("the handover's text was not imported", "Run `majordomus ledger import` on the ledger that it lies beside.")
	}
	if found.Task != nil && found.Task.State == task.Active {
		a.note(terminal.Dim.Of("Go on with `majordomus start --resume " + found.Task.ID + "`."))
	}
}

func describeMove(moved *git.Distance) string {
	commits := func(n int) string { return countOf(int64(n), "commit") }
	switch {
	case moved == nil:
		return "unknown, as this checkout lacks that commit: fetch it"
	case moved.Ahead == 0 && moved.Behind == 0:
		return "has not moved since"
	case moved.Behind == 0:
		return commits(moved.Ahead) + " ahead of it"
	case moved.Ahead == 0:
		return commits(moved.Behind) + " behind it"
	default:
		return fmt.Sprintf("has diverged: %s ahead, %d behind", commits(moved.Ahead), moved.Behind)
	}
}

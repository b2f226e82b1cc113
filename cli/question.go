package cli

import (
	"cmp"
	"net/url"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/feature/task"
)

func newQuestionCommand(a *app) *cobra.Command {
	var input task.AskInput
	add := &cobra.Command{
		Use: "add TEXT", Short: "Open a question, which blocks its task, and print its id", Args: needs("TEXT"),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if input.Question, err = textOrStdin(cmd, args[0]); err != nil {
				return err
			}
			return callTask(cmd.Context(), a, "question.open", input, func(q task.Question) { a.out.Linef("%s", q.ID) })
		},
	}
	taskFlag(add, &input.TaskID)
	cmd := &cobra.Command{Use: "question", Short: "Open, answer and list questions"}
	cmd.AddCommand(add, newQuestionResolveCommand(a), newQuestionListCommand(a))
	return cmd
}

func newQuestionResolveCommand(a *app) *cobra.Command {
	var answer string
	cmd := &cobra.Command{
		Use: "resolve ID --answer TEXT", Short: "Answer a question", Args: needs("ID"),
		RunE: func(cmd *cobra.Command, args []string) error {
			text, err := textOrStdin(cmd, answer)
			if err != nil || text == "" {
				return cmp.Or[error](err, usageError(cmd, "--answer is missing"))
			}
			return callTask(cmd.Context(), a, "question.resolve", task.AnswerInput{ID: args[0], Answer: text}, func(q task.Question) { a.out.Linef("Answered %s.", q.ID) })
		},
	}
	cmd.Flags().StringVar(&answer, "answer", "", "the `TEXT` of the answer; - reads stdin")
	return cmd
}

func newQuestionListCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{Use: "list", Aliases: []string{"ls"}, Short: "List questions, newest first", Args: needs()}
	var in task.QuestionsInput
	flags := flagsFor[task.QuestionsInput](cmd.Flags())
	flags.text(&in.Task, "task", "ID")
	flags.toggle(&in.Open, "open")
	paged := pageFlags(cmd)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		request := client.Request{Path: "/questions", Query: paged(url.Values{"task": {in.Task}, "open": {strconv.FormatBool(in.Open)}})}
		return show(cmd.Context(), a, request, func(page task.Questions) {
			table := terminal.NewTable("ID", "TASK", "QUESTION", "ANSWER")
			for _, q := range page.Items {
				answer := terminal.Plain.Of(q.Answer)
				if q.Open {
					answer = terminal.Yellow.Of("(open)")
				}
				table.Row(terminal.Plain.Of(q.ID), terminal.Plain.Of(cmp.Or(q.TaskID, "-")), terminal.Bold.Of(q.Question), answer)
			}
			a.out.Table(table)
			a.endPage(len(page.Items), page.NextCursor, "No questions.")
		})
	}
	return cmd
}

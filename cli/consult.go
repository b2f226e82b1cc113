package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/advisor"
	"github.com/majordomus/majordomus/internal/feature/advisor/adapter"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

func newConsultCommand(a *app) *cobra.Command {
	var input advisor.ConsultInput
	cmd := &cobra.Command{
		Use:   "consult QUESTION",
		Short: "Ask the advisors for a second opinion",
		Long: `Ask the advisors of majordomus.yaml, side by side, to argue against a plan. It
succeeds if one of them answered. A QUESTION of - is read from stdin; put --
before one that starts with a hyphen.`,
		Example: `  majordomus consult "Should sessions move to Redis?" --fact "p99 is 40 ms"
  git diff | majordomus consult - --advisor codex`,
		Args: needs("QUESTION"),
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if input.Question, err = textOrStdin(cmd, args[0]); err != nil {
				return err
			}
			encoded, err := plainjson.Marshal(input)
			if err != nil {
				return err
			}
			server, err := a.connect(cmd.Context())
			if err != nil {
				return err
			}
			described, err := server.Capability(cmd.Context(), advisor.ConsultID)
			if err != nil {
				return err
			}
			r := a.newRun(server, described.Value)
			return r.attend(cmd.Context(), execution.Request{Capability: advisor.ConsultID, Input: encoded})
		},
	}
	flags := flagsFor[advisor.ConsultInput](cmd.Flags())
	flags.filling("advisors").commaList(&input.Advisors, "advisor", "NAME")
	flags.text(&input.Hypothesis, "hypothesis", "TEXT")
	flags.filling("facts").list(&input.Facts, "fact", "TEXT")
	flags.filling("assumptions").list(&input.Assumptions, "assumption", "TEXT")
	return cmd
}

func (a *app) printConsultations(text json.RawMessage) {
	var output advisor.ConsultOutput
	_ = json.Unmarshal(text, &output) // what cannot be read prints nothing, and --json has it
	for i, c := range output.Consultations {
		if i > 0 {
			a.out.Line()
		}
		name := terminal.Bold.Of(c.Advisor + ": ")
		if c.Answer == nil {
			a.out.Line(name, terminal.Red.Of(string(c.Status)))
			a.printParagraph("  ", c.Diagnostic)
			continue
		}
		a.out.Line(name, terminal.Cyan.Of(string(c.Answer.Stance)),
			terminal.Dim.Of(", confidence "+cmp.Or(string(c.Answer.Confidence), unknown)+", in "+duration(c.DurationMS)))
		a.printAnswer(c.Answer)
	}
}

func (a *app) printAnswer(answer *adapter.Answer) {
	a.printParagraph("  ", answer.Conclusion)
	list := func(heading string, items []string) {
		if len(items) > 0 {
			a.out.Line(terminal.Dim.Of("  " + heading))
		}
		for _, item := range items {
			a.out.Linef("    - %s", strings.Join(strings.Fields(item), " "))
		}
	}
	list("Assumptions", answer.Assumptions)
	list("Risks", answer.Risks)
	list("Actions", answer.Actions)
	list("It would be wrong if", answer.Falsifiers)
}

func newAdvisorsCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "advisors",
		Short: "List the advisors, and how their last calls went",
		Args:  needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			return show(cmd.Context(), a, client.Request{Path: "/advisors"}, func(list advisor.List) {
				table := terminal.NewTable("NAME", "ADAPTER", "PROGRAM", "CALLS TODAY", "LAST CALL")
				for _, item := range list.Items {
					program, last := terminal.Plain.Of(item.Program), "-"
					if !item.Installed {
						program = terminal.Red.Of(item.Program + " (not installed)")
					}
					if item.LastCall != nil {
						last = strings.TrimSpace(string(item.LastCall.Status) + " " + item.LastCall.Diagnostic)
					}
					table.Row(terminal.Bold.Of(item.Name), terminal.Plain.Of(item.Adapter), program,
						terminal.Plain.Of(fmt.Sprintf("%d/%d", item.CallsToday, item.MaxCallsPerDay)), terminal.Plain.Of(last))
				}
				a.out.Table(table)
				if len(list.Items) == 0 {
					a.note(terminal.Dim.Of("No advisor is declared. Add `advisors: {codex: {adapter: codex-exec}}` to majordomus.yaml."))
				}
			})
		},
	}
}

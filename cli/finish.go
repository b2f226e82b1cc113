package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/command"
	"github.com/majordomus/majordomus/internal/feature/task"
	"github.com/majordomus/majordomus/internal/local/report"
)

type finishOptions struct {
	input               task.FinishInput
	note, verifyCommand string
}

func (o *finishOptions) declare(cmd *cobra.Command, outcome task.Outcome) {
	flags := cmd.Flags()
	flags.StringVar((*string)(&o.input.Outcome), "outcome", string(outcome), "the `OUTCOME`: completed, partial, blocked, no_match or failed")
	flags.StringVar(&o.note, "note", "", "read the closing note from `FILE`; - is stdin (default: the newest handover)")
	flags.StringVarP(&o.input.Note, "message", "m", "", "the closing note as `TEXT`; with an issue, one line is enough")
	cmd.MarkFlagsMutuallyExclusive("note", "message")
	flagsFor[task.FinishInput](flags).text(&o.input.VerifyExecution, "verify-execution", "ID")
	taskFlag(cmd, &o.input.TaskID)
	_ = cmd.MarkFlagFilename("note")
}

func newCheckCommand(a *app) *cobra.Command {
	var opts finishOptions
	cmd := &cobra.Command{
		Use:   "check",
		Short: "Show how the task's contract stands",
		Long:  "Show how each rule of the contract stands, and write nothing. The exit code is 10\nif finish would refuse.",
		Args:  needs(),
		RunE:  func(cmd *cobra.Command, _ []string) error { return a.judge(cmd, task.CheckID, opts) },
	}
	opts.declare(cmd, task.Completed)
	return cmd
}

func newFinishCommand(a *app) *cobra.Command {
	var opts finishOptions
	cmd := &cobra.Command{
		Use:   "finish --outcome OUTCOME",
		Short: "End the task, if its contract is met",
		Long: `Judge every rule of the contract, and end the task. If a rule fails, the task
stays open and the exit code is 10.

completed needs a note or a handover with the headings Objective, Current State
and Next Action; partial and blocked need Next Action; no_match and failed, Reason.

For a task with an issue, one line is note enough. completed runs here what lacks
proof, records the issue's evidence, and moves it to DONE, or else to VERIFY.
Another outcome releases the issue.`,
		Example: `  majordomus finish --outcome completed -m "Passwords are hashed."
  majordomus finish --outcome completed --verify-command test --note ../done.md
  printf '# Reason\nIt was fixed upstream.\n' | majordomus finish --outcome no_match --note -`,
		Args: needs(),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.judge(cmd, task.FinishID, opts) },
	}
	opts.declare(cmd, "")
	cmd.Flags().StringVar(&opts.verifyCommand, "verify-command", "", "first run `CMD` here, a line of shell or a declared command's name, and cite it")
	cmd.MarkFlagsMutuallyExclusive("verify-command", "verify-execution")
	return cmd
}

func (a *app) judge(cmd *cobra.Command, id string, opts finishOptions) (err error) {
	ctx := cmd.Context()
	if !slices.Contains(task.Outcomes, opts.input.Outcome) {
		return usageError(cmd, "--outcome must be completed, partial, blocked, no_match or failed")
	}
	if opts.note != "" {
		if opts.input.Note, err = readBody(cmd, opts.note); err != nil {
			return err
		}
	}
	call, err := a.beginTaskCall(ctx)
	if err != nil {
		return err
	}
	if strings.TrimSpace(opts.verifyCommand) != "" {
		if opts.input.VerifyExecution, err = call.runVerifyCommand(ctx, opts); err != nil {
			return err
		}
	}
	if id == task.FinishID {
		recorded, err := call.prover(ctx).Prepare(ctx, opts.input)
		if err != nil {
			return err
		}
		a.printDiagnosticsOf(recorded)
	}
	output, answer, err := call.do(ctx, id, opts.input)
	var contract task.Contract
	if json.Unmarshal(output, &contract) != nil {
		return err
	}
	if a.json {
		if err := a.printJSON(answer); err != nil {
			return err
		}
	} else {
		a.printContract(contract, id == task.FinishID)
	}
	if !contract.Met {
		return exitUnmet
	}
	return err
}

// runVerifyCommand returns the id of the run, whatever its result: that is for the contract to judge.
func (c *taskCall) runVerifyCommand(ctx context.Context, opts finishOptions) (string, error) {
	if !c.here.Exists() {
		return "", fault.New(fault.InvalidInput, "--verify-command needs a checkout to run in").Suggest("Run finish in the task's checkout.")
	}
	// If the task is not this checkout's, finish will refuse, so the command is not run first.
	found, err := c.here.Find(ctx, c.server, opts.input.TaskID)
	if err != nil || found == nil || !c.here.Holds(found.Task) {
		return "", err
	}
	reporter, err := c.reporter(ctx, execution.ViaCLI)
	if err != nil {
		return "", err
	}
	job := report.Job{Capability: command.Module + "." + opts.verifyCommand}
	if _, err := reporter.Commands().Get(job.Capability); err != nil {
		if job, err = argvJob(reporter, "sh", "-c", opts.verifyCommand); err != nil {
			return "", err
		}
	}
	job.Caller = c.here.Caller(ctx, execution.ViaCLI)
	job.Caller.TaskID = found.ID
	x, delivery, err := c.runHere(ctx, reporter, job, true)
	if err != nil {
		return "", err
	}
	if delivery.Err != nil {
		return "", fault.From(delivery.Err).Suggest("The verifying run waits on disk, and the task stays open. Finish again when the server takes reports.")
	}
	c.summarize(x, delivery.Server.CockpitURL(x.ID))
	if x.State == execution.Cancelled {
		return "", exitCancelled
	}
	return x.ID, nil
}

func (a *app) printSettled(issue *task.Issue) {
	switch {
	case issue == nil:
	case issue.Reason == "":
		a.out.Linef("%s is %s.", issue.ID, issue.Status)
	case issue.Held:
		a.out.Linef("%s is %s, and not DONE: %s. %s", issue.ID, issue.Status, issue.Reason, issue.Remedy)
	default:
		a.out.Linef("%s is %s: %s.", issue.ID, cmp.Or(issue.Status, "unknown"), issue.Reason)
	}
}

func (a *app) printContract(contract task.Contract, finishing bool) {
	styles := map[task.Result]terminal.Style{task.Pass: terminal.Green, task.Fail: terminal.Red, task.Unknown: terminal.Yellow, task.Skipped: terminal.Dim}
	for _, rule := range contract.Rules {
		a.out.Line(styles[rule.Result].Of(fmt.Sprintf("%-8s", rule.Result)), terminal.Bold.Of(fmt.Sprintf("%-22s", rule.Rule)), terminal.Plain.Of(rule.Reason))
		a.printParagraph(strings.Repeat(" ", 30), rule.Remedy)
	}
	switch {
	case contract.Met && finishing:
		a.out.Line(terminal.Green.Of("Finished"), terminal.Plain.Of(fmt.Sprintf(" %s as %s.", contract.TaskID, contract.Outcome)))
		a.printSettled(contract.Issue)
	case contract.Met:
		a.out.Linef("%s can finish as %s.", contract.TaskID, contract.Outcome)
	case finishing:
		a.out.Line(terminal.Red.Of("Refused"), terminal.Plain.Of(fmt.Sprintf(": %s stays open.", contract.TaskID)))
	default:
		a.out.Linef("%s cannot finish as %s yet.", contract.TaskID, contract.Outcome)
	}
}

package task

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/shell"
)

// citedRun returns the execution that the claim cites, if any.
func (t *trial) citedRun() (*execution.Execution, error) {
	if t.claim.VerifyExecution == "" {
		return nil, nil
	}
	row, err := t.view.Execution(t.claim.VerifyExecution)
	if err != nil {
		return nil, err
	}
	x := &row.Execution
	if _, declared := x.CommandName(); !declared && x.Capability != execution.ExecCapability && x.Capability != execution.ProveCapability {
		return nil, fault.New(fault.InvalidInput, "%s is a run of %s, which verifies nothing", x.ID, x.Capability).Suggest("Cite a run of a declared command, or of `majordomus exec`.")
	}
	t.verified = verificationOf(*x)
	return x, nil
}

// verificationOf is nil for a run whose exit code would not tell its result.
func verificationOf(x execution.Execution) *Verification {
	code, known := x.ExitCode()
	if x.State != execution.Succeeded && (!known || code == 0) {
		return nil
	}
	v := &Verification{Exit: code, ExecutionID: x.ID}
	if x.DurationMS != nil {
		v.Seconds = (*x.DurationMS + 500) / 1000
	}
	var input struct{ Argv []string }
	_ = json.Unmarshal(x.Input, &input) // only exec has one
	switch name, declared := x.CommandName(); {
	case declared:
		v.Command = name
	case len(input.Argv) == 3 && input.Argv[0] == "sh" && input.Argv[1] == "-c":
		v.Command = input.Argv[2]
	default:
		v.Command = cmp.Or(shell.Quote(input.Argv...), x.Title)
	}
	return v
}

func (t *trial) verificationRan(cited *execution.Execution) Rule {
	file, err := t.verifier.Config.Current()
	switch {
	case cited == nil && t.task.Profile == Routine && t.here.Changed != nil && len(t.here.Changed) == 0:
		return Rule{Result: Skipped, Reason: "a routine task that changed nothing has nothing to verify"}
	case t.here.Content == "":
		return t.unknown("how the content stands")
	case err != nil:
		return Rule{Result: Unknown, Reason: "what must pass is unknown: " + err.Error(), Remedy: "Mend the server's " + config.FileName + "."}
	case cited == nil && len(file.Verify) == 0:
		return fail("no run is cited, and "+config.FileName+" has no verify list",
			"Finish with `--verify-command CMD`, or cite a passing run as verify_execution.")
	}
	checks, passed := slices.Clone(file.Verify), slices.Clone(file.Verify)
	if cited != nil {
		if rule := t.judgeCited(*cited, file); rule.Result != Pass {
			return rule
		}
		passed = append(passed, t.verified.Command)
		// A declared command must stand as `verified` has it, in its other variants too.
		if name, declared := cited.CommandName(); declared && cited.Evidence && file.Trusts(cited.Source, cited.Actor.Name) {
			checks = append(checks, name)
		}
	}
	if len(checks) > 0 {
		if rule := t.judgeChecks(checks); rule.Result != Pass {
			return rule
		}
	}
	rule := pass("passed on content %.7s: %s", t.here.Content, listed(slices.Compact(slices.Sorted(slices.Values(passed)))))
	if slices.Contains(pathsOf(t.here.Changed), config.FileName) {
		rule.Reason += ", as defined by a " + config.FileName + " that the task has changed"
	}
	return rule
}

func (t *trial) judgeCited(x execution.Execution, file *config.Config) Rule {
	const again = "Run it again on the final content, and change nothing before the finish."
	switch why := x.WhyNoVerdict(); {
	case why != "":
		return fail(fmt.Sprintf("the cited run %s %s", x.ID, why), again)
	case x.State != execution.Succeeded:
		return fail(fmt.Sprintf("the cited run %s failed", x.ID), "Read `majordomus executions log %s`, mend the cause, and finish again.", x.ID)
	case x.Repository.Content != t.here.Content:
		rule := fail(fmt.Sprintf("the content has changed since the cited run %s started", x.ID), again)
		var left []string
		for _, changed := range x.Repository.ChangedPaths {
			left = append(left, changed.Path)
		}
		if left != nil {
			rule.Remedy = fmt.Sprintf("The run itself left %s: have git ignore that. %s", listed(left), again)
		}
		return rule
	case len(file.Verify) == 0 && !file.Trusts(x.Source, x.Actor.Name):
		return fail(fmt.Sprintf("the cited run %s is by %s, whom verify_trust does not list", x.ID, x.Actor.Name), "Cite a run by one of: %s.", strings.Join(file.VerifyTrust, ", "))
	default:
		return t.judgeLaterRuns(x, file)
	}
}

// judgeLaterRuns keeps an earlier pass from being cited past a later failure.
func (t *trial) judgeLaterRuns(x execution.Execution, file *config.Config) Rule {
	id, err := t.view.FailedSince(x, file.Trusts)
	if t.failure = cmp.Or(t.failure, err); id != "" {
		return fail(fmt.Sprintf("the same command failed on this content after the cited run, in %s", id), "Read `majordomus executions log %s`, mend the cause, and run it again.", id)
	}
	return Rule{Result: Pass}
}

func (t *trial) judgeChecks(checks []string) Rule {
	answer, err := t.verifier.Judge(t.view, t.here.Content, checks)
	if err != nil {
		t.failure = err
		return Rule{Result: Unknown}
	}
	var reasons, remedies []string
	for _, command := range answer.Commands {
		if !command.Verified && !slices.Contains(reasons, command.Reason) {
			reasons, remedies = append(reasons, command.Reason), append(remedies, command.Suggestion)
		}
	}
	if !answer.Verified {
		return fail(strings.Join(reasons, "; "), "%s", strings.Join(remedies, " "))
	}
	if t.verified == nil {
		row, err := t.view.Execution(answer.Commands[0].ExecutionID)
		t.verified, t.failure = verificationOf(row.Execution), cmp.Or(t.failure, err)
	}
	return Rule{Result: Pass}
}

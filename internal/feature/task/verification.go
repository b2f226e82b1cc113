package task

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/evidence"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/shell"
)

// citedRun returns the execution that the claim cites, if any.
func (t *trial) citedRun() (*execution.Execution, error) {
	id := t.claim.VerifyExecution
	// With no checks to pass, an issue's validation is what verifies its task.
	if id == "" && t.issue != nil && t.noJudge == nil && len(t.judge.Gate().Verify) == 0 {
		id = t.issue.Proof
	}
	if id == "" {
		return nil, nil
	}
	row, err := t.view.Execution(id)
	if err != nil {
		return nil, err
	}
	x := &row.Execution
	if !evidence.IsCheck(*x) {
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
	case declared && x.CustomInput:
		v.Command = name + " " + assignments(x.Input)
	case declared:
		v.Command = name
	case len(input.Argv) == 3 && input.Argv[0] == "sh" && input.Argv[1] == "-c":
		v.Command = input.Argv[2]
	default:
		v.Command = cmp.Or(shell.Quote(input.Argv...), x.Title)
	}
	return v
}

// assignments writes a command's parameters as they would be typed.
func assignments(input json.RawMessage) string {
	var pairs []string
	gjson.ParseBytes(input).ForEach(func(name, value gjson.Result) bool {
		pairs = append(pairs, name.Str+"="+shell.Quote(value.String()))
		return true
	})
	return strings.Join(pairs, " ")
}

func (t *trial) verificationRan(cited *execution.Execution) Rule {
	switch {
	case cited == nil && t.task.Profile == Routine && t.here.Changed != nil && len(t.here.Changed) == 0:
		return Rule{Result: Skipped, Reason: "a routine task that changed nothing has nothing to verify"}
	case t.here.Content == "":
		return t.unknown("how the content stands")
	case t.noJudge != nil:
		return Rule{Result: Unknown, Reason: "what must pass is unknown: " + t.noJudge.Error(), Remedy: "Mend the server's " + config.FileName + "."}
	}
	checks := t.judge.Gate().Verify
	if cited == nil && len(checks) == 0 && t.issue != nil && t.issue.Held {
		return fail("the validation of "+t.issue.ID+" verifies the task, and is not proven", "%s", t.issue.Remedy)
	} else if cited == nil && len(checks) == 0 {
		return fail("no run is cited, and "+config.FileName+" has no verify list",
			"Finish with `--verify-command CMD`, or cite a passing run as verify_execution.")
	}
	objection, err := t.objection(cited, checks)
	if err != nil {
		t.failure = err
		return Rule{Result: Unknown}
	} else if objection != nil {
		return fail(objection.Reason, "%s", objection.Remedy)
	}
	rule := pass("%s", t.describeProof(cited))
	if slices.Contains(pathsOf(t.here.Changed), config.FileName) {
		rule.Reason += ", as defined by a " + config.FileName + " that the task has changed"
	}
	return rule
}

// describeProof keeps what passed on the content apart from what is carried to it.
func (t *trial) describeProof(cited *execution.Execution) string {
	var exact, carried, redefined, parts []string
	if cited != nil {
		exact = append(exact, t.verified.Command)
	}
	for _, check := range cmp.Or(t.answer, &evidence.Answer{}).Commands {
		if check.Basis == evidence.Inputs {
			carried = append(carried, check.Name)
		} else {
			exact = append(exact, check.Name)
		}
		if check.Redefined {
			redefined = append(redefined, check.Name)
		}
	}
	if exact != nil {
		parts = append(parts, fmt.Sprintf("passed on content %.7s: %s", t.here.Content, listed(slices.Compact(slices.Sorted(slices.Values(exact))))))
	}
	if carried != nil {
		parts = append(parts, "carried from other content with the same inputs: "+listed(carried))
	}
	if redefined != nil {
		parts = append(parts, "redefined: "+listed(redefined))
	}
	return strings.Join(parts, "; ")
}

// objection asks the judge about the cited run, if any, and then about the checks, if any.
func (t *trial) objection(cited *execution.Execution, checks []string) (*evidence.Objection, error) {
	if cited != nil {
		terms := evidence.Terms{Content: t.here.Content, Commands: t.here.Definitions, AnyCheck: true, AnyAuthor: len(checks) > 0}
		objection, err := t.judge.Cite(*cited, terms)
		if objection != nil {
			objection.Reason = "the cited run " + cited.ID + " " + objection.Reason
		}
		if objection != nil || err != nil || len(checks) == 0 {
			return objection, err
		}
	}
	answer, err := t.judge.Checks(evidence.Subject{Content: t.here.Content, Commands: t.here.Definitions, InCheckout: true}, checks)
	if err != nil {
		return nil, err
	}
	t.answer = answer
	if !answer.Verified {
		return answer.Objection(), nil
	}
	if cited == nil {
		row, err := t.view.Execution(answer.Commands[0].ExecutionID)
		if err != nil {
			return nil, err
		}
		t.verified = verificationOf(row.Execution)
	}
	for _, check := range answer.Commands {
		if check.Basis == evidence.Inputs {
			t.verified.Carried = append(t.verified.Carried, check.Name)
		}
	}
	return nil, nil
}

package evidence

import (
	"fmt"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/shell"
)

// maxChecks bounds the work of one question.
const maxChecks = 100

var errNothingToCheck = fault.New(fault.InvalidInput, "there is no command to check").
	Suggest("Name one, or list some under `verify` in the server's %s.", config.FileName).Because(fault.NothingToCheck)

// Checks says how checks, each name or name@variant, stand on a content. No checks are those under `verify`.
func (j Judge) Checks(content string, checks []string) (*Answer, error) {
	if len(checks) == 0 {
		checks = j.policy.Verify
	}
	switch {
	case len(checks) == 0:
		return nil, errNothingToCheck
	case len(checks) > maxChecks:
		return nil, fault.New(fault.TooLarge, "at most %d commands can be checked at once", maxChecks).Suggest("Ask in parts.")
	case j.policy.IsBlank():
		return nil, errNoPolicy
	}
	answer := &Answer{Verified: true, Content: content, Diagnostics: []execution.Diagnostic{}}
	for _, check := range checks {
		judged, err := j.check(content, strings.TrimPrefix(check, "command."))
		if err != nil {
			return nil, err
		}
		answer.Verified = answer.Verified && judged.Verified
		answer.Commands = append(answer.Commands, judged)
	}
	return answer, nil
}

func (j Judge) check(content, check string) (Command, error) {
	name, asked, hasVariant := strings.Cut(check, "@")
	if !config.IsName(name) || (hasVariant && !execution.IsVariant(asked)) {
		return Command{}, fault.New(fault.InvalidInput, "%.80q does not name a command", check).Suggest("Write it like test or test@linux.")
	}
	runs, err := j.view.Verdicts(content, name)
	if err != nil {
		return Command{}, err
	}
	judged := Command{Name: check, State: Unproven, Variants: latestByVariant(runs, j.trusts)}
	judged.Flaky = slices.ContainsFunc(judged.Variants, func(seen Variant) bool { return seen.Flaky })
	failed := firstFailing(judged.Variants)
	wanted := slices.IndexFunc(judged.Variants, func(seen Variant) bool { return !hasVariant || seen.Variant == asked })
	switch {
	case failed != nil:
		judged.State, judged.ExecutionID = Failed, failed.ExecutionID
		judged.Reason = fmt.Sprintf("the latest run of %s on this content failed", label(name, failed.Variant)) + aboutUndatedPass(runs, failed.Variant)
		judged.Suggestion = fmt.Sprintf("Read `majordomus executions log %s`. Then %s", failed.ExecutionID, j.howToRun(name, failed.Variant))
	case j.unheard.has(mark(content, name)):
		judged.State, judged.Reason, judged.Suggestion = Failed, unheardReason, unheardRemedy
	case wanted >= 0:
		judged.State, judged.Verified, judged.ExecutionID = Passed, true, judged.Variants[wanted].ExecutionID
	default:
		runs = slices.DeleteFunc(runs, func(run store.Verdict) bool { return hasVariant && run.Variant != asked })
		judged.Reason, err = j.whyNothingCounts(check, runs)
		judged.Suggestion = "To get evidence, " + j.howToRun(name, asked)
		if j.policy.Command(name) == nil && len(runs) == 0 {
			judged.Suggestion = "Check the name: the server's " + config.FileName + " does not declare it. " + judged.Suggestion
		}
	}
	return judged, err
}

func (j Judge) trusts(run store.Verdict) bool { return distrust(j.policy, run) == "" }

// latestByVariant takes runs newest first, and keeps that order.
func latestByVariant(runs []store.Verdict, counts func(store.Verdict) bool) []Variant {
	variants := []Variant{}
	index := map[string]int{}
	for _, run := range runs {
		if run.Passed == nil || !counts(run) {
			continue
		}
		if i, seen := index[run.Variant]; seen {
			variants[i].Flaky = variants[i].Flaky || variants[i].Passed != *run.Passed
			continue
		}
		index[run.Variant] = len(variants)
		variants = append(variants, Variant{Variant: run.Variant, Passed: *run.Passed, ExecutionID: run.ExecutionID})
	}
	return variants
}

func firstFailing(variants []Variant) *Variant {
	if i := slices.IndexFunc(variants, func(seen Variant) bool { return !seen.Passed }); i >= 0 {
		return &variants[i]
	}
	return nil
}

func aboutUndatedPass(runs []store.Verdict, variant string) string {
	for _, run := range runs {
		if run.Variant == variant && run.Passed != nil && run.At.Equal(undated) {
			return "; " + run.ExecutionID + " passed, but its reporter's clock cannot show that it came later"
		}
	}
	return ""
}

func (j Judge) whyNothingCounts(check string, runs []store.Verdict) (string, error) {
	if len(runs) == 0 {
		return fmt.Sprintf("no run of %s has ended on this content", check), nil
	}
	// Evidence that only lacks trust is the nearest miss.
	nearest := runs[max(0, slices.IndexFunc(runs, func(run store.Verdict) bool { return run.Passed != nil }))]
	why := distrust(j.policy, nearest)
	if nearest.Passed == nil {
		row, err := j.view.Execution(nearest.ExecutionID)
		if err != nil {
			return "", err
		}
		why = WhyNotEvidence(row.Execution)
	}
	return fmt.Sprintf("no run of %s on this content counts: %s %s", check, nearest.ExecutionID, why), nil
}

func (j Judge) howToRun(name, variant string) string {
	line := "majordomus exec " + name
	if variant != "" {
		line = fmt.Sprintf("majordomus exec --variant %s %s", shell.Quote(variant), name)
	}
	if !j.policy.TopGate().Trusts(execution.SourceReported, "") {
		return fmt.Sprintf("have it run by one whom verify_trust lists (%s), as with `%s`.", strings.Join(j.policy.VerifyTrust, ", "), line)
	}
	return fmt.Sprintf("run `%s` in a checkout with this content.", line)
}

func label(name, variant string) string {
	if variant == "" {
		return name
	}
	return name + "@" + variant
}

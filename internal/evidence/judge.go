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

func judge(view store.View, file *config.Config, content, check string) (Command, error) {
	name, asked, hasVariant := strings.Cut(check, "@")
	if !config.IsName(name) || (hasVariant && !execution.IsVariant(asked)) {
		return Command{}, fault.New(fault.InvalidInput, "%.80q does not name a command", check).Suggest("Write it like test or test@linux.")
	}
	runs, err := view.Verdicts(content, name)
	if err != nil {
		return Command{}, err
	}
	judged := Command{Name: check, Variants: latestByVariant(runs, file)}
	judged.Flaky = slices.ContainsFunc(judged.Variants, func(seen Variant) bool { return seen.Flaky })
	failing := slices.IndexFunc(judged.Variants, func(seen Variant) bool { return !seen.Passed })
	wanted := slices.IndexFunc(judged.Variants, func(seen Variant) bool { return !hasVariant || seen.Variant == asked })
	switch {
	case failing >= 0:
		failed := judged.Variants[failing]
		judged.ExecutionID = failed.ExecutionID
		judged.Reason = fmt.Sprintf("the latest run of %s on this content failed", label(name, failed.Variant))
		judged.Suggestion = fmt.Sprintf("Read `majordomus executions log %s`. Then %s", failed.ExecutionID, howToRun(file, name, failed.Variant))
	case wanted >= 0:
		judged.Verified, judged.ExecutionID = true, judged.Variants[wanted].ExecutionID
	default:
		runs = slices.DeleteFunc(runs, func(run store.Verdict) bool { return hasVariant && run.Variant != asked })
		judged.Reason, err = whyNothingCounts(view, check, runs)
		judged.Suggestion = "To get evidence, " + howToRun(file, name, asked)
		if file.Command(name) == nil && len(runs) == 0 {
			judged.Suggestion = "Check the name: the server's " + config.FileName + " does not declare it. " + judged.Suggestion
		}
	}
	return judged, err
}

// latestByVariant takes runs newest first, and keeps that order.
func latestByVariant(runs []store.Verdict, file *config.Config) []Variant {
	variants := []Variant{}
	place := map[string]int{}
	for _, run := range runs {
		if run.Passed == nil || !file.Trusts(run.Source, run.Actor) {
			continue
		}
		if i, seen := place[run.Variant]; seen {
			variants[i].Flaky = variants[i].Flaky || variants[i].Passed != *run.Passed
			continue
		}
		place[run.Variant] = len(variants)
		variants = append(variants, Variant{Variant: run.Variant, Passed: *run.Passed, ExecutionID: run.ExecutionID})
	}
	return variants
}

func whyNothingCounts(view store.View, check string, runs []store.Verdict) (string, error) {
	if len(runs) == 0 {
		return fmt.Sprintf("no run of %s has ended on this content", check), nil
	}
	// Evidence that only lacks trust is the nearest miss.
	latest := runs[max(0, slices.IndexFunc(runs, func(run store.Verdict) bool { return run.Passed != nil }))]
	why := fmt.Sprintf("is by %s (%s), whom verify_trust does not list", latest.Actor, latest.Source)
	if latest.Passed == nil {
		row, err := view.Execution(latest.ExecutionID)
		if err != nil {
			return "", err
		}
		why = row.Execution.WhyNotEvidence()
	}
	return fmt.Sprintf("no run of %s on this content counts: %s %s", check, latest.ExecutionID, why), nil
}

func howToRun(file *config.Config, name, variant string) string {
	line := "majordomus exec " + name
	if variant != "" {
		line = fmt.Sprintf("majordomus exec --variant %s %s", shell.Quote(variant), name)
	}
	if len(file.VerifyTrust) > 0 && !slices.Contains(file.VerifyTrust, string(execution.SourceReported)) {
		return fmt.Sprintf("have it run by one whom verify_trust lists (%s), as with `%s`.", strings.Join(file.VerifyTrust, ", "), line)
	}
	return fmt.Sprintf("run `%s` in a checkout with this content.", line)
}

func label(name, variant string) string {
	if variant == "" {
		return name
	}
	return name + "@" + variant
}

package why

import (
	"maps"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
)

const (
	namedDifferences = 8
	valueSize        = 120
)

// tellDifferences says what sets two runs apart, beside their files.
func tellDifferences(passed, failed execution.Execution, answer *Answer) {
	var all []Difference
	compare := func(what, then, now string) {
		if then != now {
			then, now = fromParting(then, now)
			all = append(all, Difference{What: clip(what, valueSize), Passed: then, Failed: now})
		}
	}
	compareEach := func(kind string, then, now map[string]string) {
		names := slices.AppendSeq(slices.Collect(maps.Keys(then)), maps.Keys(now))
		slices.Sort(names)
		for _, name := range slices.Compact(names) {
			compare(kind+" "+name, then[name], now[name])
		}
	}

	if len(passed.Definition) > 0 && len(failed.Definition) > 0 {
		compareEach("step", stepsOf(passed), stepsOf(failed))
	}
	if len(all) == 0 && passed.DefinitionDigest != "" && failed.DefinitionDigest != "" {
		compare("definition", clip(passed.DefinitionDigest, 12), clip(failed.DefinitionDigest, 12))
	}
	if passed.CustomInput != failed.CustomInput {
		compare("parameters", string(passed.Input), string(failed.Input))
	}
	compare("variant", passed.Variant, failed.Variant)
	if passed.Host != "" && failed.Host != "" {
		compare("host", passed.Host, failed.Host)
	}
	if passed.OS != "" && failed.OS != "" {
		compare("system", passed.OS+"/"+passed.Arch, failed.OS+"/"+failed.Arch)
		compareEach("fact", passed.Facts, failed.Facts)
	} else {
		answer.note("Whether their steps, systems and facts differ is unknown: one of the records does not say.")
	}

	answer.Differences = first(all, namedDifferences)
	if more := len(all) - namedDifferences; more > 0 {
		answer.note("Left out: %s.", count(more, "more difference"))
		answer.More = append(answer.More, "majordomus executions show "+passed.ID)
	}
}

func stepsOf(x execution.Execution) map[string]string {
	steps := map[string]string{}
	for _, step := range x.Definition {
		line := strings.TrimSpace(step.Run)
		if step.Dir != "" {
			line += " (in " + step.Dir + ")"
		}
		if earlier, repeated := steps[step.Name]; repeated {
			line = earlier + "; " + line
		}
		steps[step.Name] = line
	}
	return steps
}

// fromParting shortens two texts, and keeps their first difference in view.
func fromParting(a, b string) (string, string) {
	shared := 0
	for shared < min(len(a), len(b)) && a[shared] == b[shared] {
		shared++
	}
	if skipped := shared - valueSize/3; skipped > 0 && max(len(a), len(b)) > valueSize {
		a, b = gap+strings.ToValidUTF8(a[skipped:], ""), gap+strings.ToValidUTF8(b[skipped:], "")
	}
	return clip(a, valueSize), clip(b, valueSize)
}

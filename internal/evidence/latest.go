package evidence

import (
	"slices"

	"github.com/majordomus/majordomus/internal/store"
)

// Each function here takes the runs of one check, newest first.

func only(runs []store.Verdict, keep func(store.Verdict) bool) []store.Verdict {
	return slices.DeleteFunc(slices.Clone(runs), func(run store.Verdict) bool { return !keep(run) })
}

// counted keeps the runs that gave a result and that count. A retracted failure stays, as it hides earlier passes.
func counted(runs []store.Verdict, counts func(store.Verdict) bool) []store.Verdict {
	return only(runs, func(run store.Verdict) bool {
		return run.Passed != nil && counts(run) && (!run.Retracted || run.Failed())
	})
}

// latest returns the counted run that decides, if any. Withdrawing a failure revives no earlier pass.
func latest(runs []store.Verdict) *store.Verdict {
	i := slices.IndexFunc(runs, func(run store.Verdict) bool { return !run.Retracted })
	if i < 0 || (i > 0 && !runs[i].Failed()) {
		return nil
	}
	return &runs[i]
}

// groups splits runs by a key, with the group of the newest run first.
func groups[Key comparable](runs []store.Verdict, keyOf func(store.Verdict) Key) (all [][]store.Verdict) {
	index := map[Key]int{}
	for _, run := range runs {
		key := keyOf(run)
		i, seen := index[key]
		if !seen {
			i = len(all)
			index[key] = i
			all = append(all, nil)
		}
		all[i] = append(all[i], run)
	}
	return all
}

func isPass(run store.Verdict) bool { return run.Passed != nil && *run.Passed }

func byVariant(run store.Verdict) string { return run.Variant }

func byContentAndVariant(run store.Verdict) [2]string { return [2]string{run.Content, run.Variant} }

// currentFailures returns the counted failures that are the latest run of their group.
func currentFailures[Key comparable](runs []store.Verdict, keyOf func(store.Verdict) Key) (failures []store.Verdict) {
	for _, group := range groups(runs, keyOf) {
		if run := latest(group); run != nil && run.Failed() {
			failures = append(failures, *run)
		}
	}
	return failures
}

// currentFailure returns the first of currentFailures, or nil.
func currentFailure[Key comparable](runs []store.Verdict, keyOf func(store.Verdict) Key) *store.Verdict {
	if failures := currentFailures(runs, keyOf); len(failures) > 0 {
		return &failures[0]
	}
	return nil
}

// isFlaky reports whether counted runs have both passed and failed.
func isFlaky(runs []store.Verdict) bool {
	runs = only(runs, func(run store.Verdict) bool { return !run.Retracted })
	return slices.ContainsFunc(runs, store.Verdict.Failed) && slices.ContainsFunc(runs, isPass)
}

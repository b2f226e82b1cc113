package evidence

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/store"
)

// dependant is a check that has passed, and is still only as good as the runs of its needs.
type dependant struct {
	Judge
	// passes are its counted ones, newest first. variant is that of the pass which a yes would rest on.
	passes  []store.Verdict
	variant string
}

// needFault is what a need has against a dependant in one variant.
type needFault struct {
	// reason is a clause that follows the dependant's name.
	reason, variant string
	// remedy puts its advice around a clause that says how to run the dependant.
	remedy func(howToRun string) string
	// flaky says that no further run can lift it.
	flaky bool
}

// faultOn looks at what happened to a need on one content, which no pass on another can lift.
// runs are the need's, newest first, and may include those with its fingerprint.
func (d dependant) faultOn(content, need string, runs []store.Verdict) (*needFault, error) {
	isHere := func(run store.Verdict) bool { return run.Content == content }
	d.passes = only(d.passes, isHere)
	here := only(runs, isHere)
	if no, err := d.faultAmong(content, need, here); no != nil || err != nil {
		return no, err
	}
	// Each failure that is left was followed by a pass, of the need itself or as a step.
	if d.gate.RefuseFlaky && slices.ContainsFunc(counted(here, d.trusts), func(run store.Verdict) bool { return run.Failed() && !run.Retracted }) {
		no := d.flakyRefused("its need " + need)
		return &needFault{reason: "does not count: " + no.Reason, remedy: func(string) string { return no.Remedy }, flaky: true}, nil
	}
	// A need that wrote a file has passed on an earlier content than the dependant.
	return d.retractionAmong(only(runs, isPass))
}

// faultAmong looks for a failure or a retraction among the runs of a need that share a content or a fingerprint.
func (d dependant) faultAmong(shared, need string, runs []store.Verdict) (*needFault, error) {
	if d.unheard.has(mark(shared, need)) {
		return &needFault{
			reason: "needs " + need + ", which failed in a run that has not reached the server", variant: d.variant,
			remedy: func(string) string { return unheardRemedy },
		}, nil
	}
	for _, failure := range currentFailures(counted(runs, d.trusts), byVariant) {
		if pass := d.latestPass(failure.Variant); pass == nil || !pass.At.After(failure.At) {
			return &needFault{
				reason: fmt.Sprintf("needs %s, which failed in %s", label(need, failure.Variant), failure.ExecutionID), variant: failure.Variant,
				remedy: func(howToRun string) string { return readTheLogThen(failure.ExecutionID, howToRun) },
			}, nil
		}
	}
	return d.retractionAmong(runs)
}

// retractionAmong objects if a retraction has left a need with no pass to go by, and the dependant has not run since.
func (d dependant) retractionAmong(runs []store.Verdict) (*needFault, error) {
	runs = only(runs, func(run store.Verdict) bool { return run.Variant == d.variant && run.Passed != nil && d.trusts(run) })
	pass := d.latestPass(d.variant)
	if pass == nil || len(runs) == 0 || !runs[0].Retracted {
		return nil, nil
	}
	newest := runs[0]
	if other := latest(counted(runs, d.trusts)); other != nil && !other.Failed() {
		return nil, nil
	} else if newest.Failed() && pass.At.After(newest.At) {
		return nil, nil // a pass that followed a failure did not rest on it
	}
	ruling, err := d.retractionOf(newest)
	if err != nil {
		return nil, err
	}
	if started, err := d.startOf(*pass); err != nil || started.After(ruling.At.Time) {
		return nil, err
	}
	return &needFault{
		reason:  fmt.Sprintf("needs %s, whose run %s %s", label(newest.Check, d.variant), newest.ExecutionID, wasRetracted(ruling)),
		variant: d.variant, remedy: func(howToRun string) string { return "To get evidence, " + howToRun },
	}, nil
}

func (d dependant) latestPass(variant string) *store.Verdict {
	return latest(only(d.passes, func(pass store.Verdict) bool { return pass.Variant == variant }))
}

func (j Judge) retractionOf(run store.Verdict) (execution.Ruling, error) {
	row, err := j.rows.Execution(run.ExecutionID)
	return *cmp.Or(row.Execution.Retracted, &execution.Ruling{At: execution.At(j.now)}), err // a remembered row may be from just before
}

// startOf returns when a run started, by the server's clock.
func (j Judge) startOf(run store.Verdict) (time.Time, error) {
	row, err := j.rows.Execution(run.ExecutionID)
	took := *cmp.Or(row.Execution.DurationMS, new(int64))
	return run.At.Add(-time.Duration(took) * time.Millisecond), err
}

package verified

import (
	"context"
	"maps"
	"slices"
	"strings"
	"testing"
	"testing/synctest"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/evidence"
)

func needs(name string) []string {
	return map[string][]string{"build": {"install"}, "test": {"build", "install"}, "lint": {"install"}}[name]
}

var asked = []string{"test", "lint", "docs", "install"}

func TestEachCommandRunsOnceAndOnlyAfterItsNeedsHavePassed(t *testing.T) {
	const stopped = "the call was stopped first"
	for name, test := range map[string]struct {
		fails    string
		failFast bool
		ran      string
		skipped  map[string]string
	}{
		"all pass":      {ran: "install build test lint docs"},
		"a check fails": {fails: "test", ran: "install build test lint docs"},
		"a need fails":  {fails: "build", ran: "install build lint docs", skipped: map[string]string{"test": "its need build did not pass"}},
		"the need of a need fails": {fails: "install", ran: "install docs", skipped: map[string]string{
			"build": "its need install did not pass", "test": "its need build did not pass", "lint": "its need install did not pass",
		}},
		"failing fast": {fails: "test", failFast: true, ran: "install build test", skipped: map[string]string{"lint": stopped, "docs": stopped}},
	} {
		t.Run(name, func(t *testing.T) {
			var ran []string
			skipped := Schedule{Needs: needs, Jobs: 1, FailFast: test.failFast, Run: func(_ context.Context, name string) bool {
				ran = append(ran, name)
				return name != test.fails
			}}.Do(t.Context(), asked)
			if strings.Join(ran, " ") != test.ran || !maps.Equal(skipped, test.skipped) {
				t.Errorf("ran %q and skipped %q, want %q and %q", ran, skipped, test.ran, test.skipped)
			}
		})
	}
}

func TestAsManyRunAtOnceAsThereAreJobsAndNoneBeforeItsNeeds(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		starts, ends := make(chan string, 10), map[string]chan struct{}{}
		schedule := Schedule{Needs: needs, Jobs: 2, Run: func(_ context.Context, name string) bool {
			starts <- name
			<-ends[name]
			return true
		}}
		for _, name := range schedule.Order(asked) {
			ends[name] = make(chan struct{})
		}
		go schedule.Do(t.Context(), asked)
		for _, step := range []struct{ started, thenEnds string }{
			{"docs install", "install"}, {"build", "docs"}, {"lint", "lint"}, {"", "build"}, {"test", "test"},
		} {
			synctest.Wait()
			var started []string
			for len(starts) > 0 {
				started = append(started, <-starts)
			}
			if slices.Sort(started); strings.Join(started, " ") != step.started {
				t.Errorf("before %s ended, %q started, want %q", step.thenEnds, started, step.started)
			}
			close(ends[step.thenEnds])
		}
	})
}

func TestFailingFastCancelsWhatRunsAndWaitsForIt(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		cancelled := false
		Schedule{Needs: needs, Jobs: 2, FailFast: true, Run: func(ctx context.Context, name string) bool {
			if name == "install" {
				<-ctx.Done()
				cancelled = true
			}
			return false
		}}.Do(t.Context(), asked)
		if !cancelled {
			t.Error("it returned while install ran")
		}
	})
}

func TestOnlyWhatARunHereCouldProveIsLacking(t *testing.T) {
	file, err := config.Parse([]byte("commands: {test: {run: x}, deploy: {run: x, params: {to: {type: string}}}}"))
	if err != nil {
		t.Fatal(err)
	}
	type checks = []evidence.Command
	passedAsLinux := []evidence.Variant{{Variant: "linux", Passed: true, Basis: evidence.Exact}}
	for name, test := range map[string]struct {
		checks      checks
		force       bool
		run, whyNot string
	}{
		"no proof":                {checks: checks{{Name: "test"}}, run: "test"},
		"proof":                   {checks: checks{{Name: "test", Verified: true}}},
		"proof, with force":       {checks: checks{{Name: "test", Verified: true, Variants: passedAsLinux}}, force: true, run: "test"},
		"a command asked twice":   {checks: checks{{Name: "test"}, {Name: "test@linux"}}, run: "test"},
		"another variant":         {checks: checks{{Name: "test@macos"}}, whyNot: "--variant macos"},
		"its proof, with force":   {checks: checks{{Name: "test@macos", Verified: true}}, force: true},
		"only another has failed": {checks: checks{{Name: "test", Variants: append(passedAsLinux, evidence.Variant{Variant: "macos"})}}},
		"an unknown command":      {checks: checks{{Name: "tset"}}, whyNot: "does not declare it"},
		"a required parameter":    {checks: checks{{Name: "deploy"}}, whyNot: "no default"},
	} {
		t.Run(name, func(t *testing.T) {
			run, unrunnable := Lacking(&evidence.Answer{Commands: test.checks}, file, "linux", test.force)
			whyNot := unrunnable[test.checks[0].Name]
			if strings.Join(run, " ") != test.run || (whyNot == "") != (test.whyNot == "") || !strings.Contains(whyNot, test.whyNot) {
				t.Errorf("runs %q and says %q, want %q and %q", run, whyNot, test.run, test.whyNot)
			}
		})
	}
}

package evidence

import (
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
)

// In these histories test needs lint.
var needingLint = map[string]Definition{"test": {Fingerprint: "same", Needs: []string{"lint"}}, "lint": {Fingerprint: "same"}}

var need = of("command.lint")

func TestAPassIsOnlyAsGoodAsItsNeeds(t *testing.T) {
	for name, q := range map[string]question{
		"a need that passed":           {history: runs{pass(need), pass()}, want: exact},
		"a later failure":              {history: runs{pass(need), pass(), failure(need)}, want: "test needs lint, which failed"},
		"the need has passed since":    {history: runs{pass(), failure(need), pass(need)}, want: exact},
		"the check has passed since":   {history: runs{failure(need), pass()}, want: exact},
		"a failure in another variant": {history: runs{failure(need, as("macos")), pass()}, want: "lint@macos"},
		"a failure that waits":         {history: runs{pass()}, waiting: runs{failure(need)}, want: "has not reached the server"},

		"a failure elsewhere":                  {history: runs{pass(), scopedFailure(need)}, want: exact},
		"a failure elsewhere stops carrying":   {history: runs{scopedPass(), scopedFailure(need, on(third))}, want: "needs lint"},
		"the need has passed only elsewhere":   {history: runs{pass(), scopedFailure(need, on(ours)), scopedPass(need)}, want: "needs lint"},
		"the check has passed only elsewhere":  {history: runs{scopedFailure(need, on(ours)), scopedPass(need), scopedPass()}, want: "needs lint"},
		"the need has since passed here":       {history: runs{scopedPass(), scopedFailure(need, on(ours)), scopedPass(need, on(ours))}, want: carried},
		"a retracted pass":                     {history: runs{pass(need, retracted), pass()}, want: "retracted by admin"},
		"a retracted pass under a carried one": {history: runs{scopedPass(need, retracted), scopedPass()}, want: "retracted by admin"},

		"an old failure elsewhere, since lifted": {history: runs{scopedFailure(need, on(third), as("macos")), scopedPass(need, as("macos")), scopedPass()}, gate: "steady", want: carried},
		"a pass that has fallen does not carry":  {history: runs{scopedPass(), scopedFailure(need), scopedPass(need, on(third))}, want: "needs lint"},
		"a retracted pass that left a file":      {history: runs{scopedPass(need, retracted), pass()}, want: "retracted by admin"},
		"a retracted failure elsewhere":          {history: runs{pass(), scopedFailure(need, retracted)}, want: exact},
		"the pass that lifted a failure has expired": {
			history: runs{failure(need, as("macos")), pass(as("macos")), pass()}, gate: "fresh", later: time.Hour - time.Second, want: exact,
		},
		"a retracted pass after a failure": {history: runs{failure(need), pass(need, retracted), pass()}, want: "retracted by admin"},
		"a retracted pass, and another":    {history: runs{pass(need), pass(need, retracted), pass()}, want: exact},
		"a retracted failure":              {history: runs{pass(need), pass(), failure(need, retracted)}, want: "retracted by admin"},
		"a retracted failure, then a pass": {history: runs{failure(need, retracted), pass()}, want: exact},
		"a mistyped variant":               {history: runs{pass(), failure(need, as("linxu"), retracted)}, want: exact},

		"flaky":                     {history: runs{failure(need), pass(need), pass()}, gate: "steady", want: "its need lint has both passed and failed"},
		"flaky, passing as a step":  {history: runs{failure(need), pass()}, gate: "steady", want: "its need lint has both passed and failed"},
		"flaky under a carried one": {history: runs{scopedFailure(need), scopedPass(need), scopedPass()}, gate: "steady", want: "its need lint"},
		"flaky only elsewhere":      {history: runs{scopedFailure(need), scopedPass(need), pass()}, gate: "steady", want: exact},
		"flaky, but retracted":      {history: runs{failure(need, retracted), pass(need), pass()}, gate: "steady", want: exact},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := newRecord(t, gated)
			r.play(q.history)
			q.putTo(r, Subject{Content: ours, Commands: needingLint})
		})
	}
}

func TestAPassAfterItsNeedWasRetractedStands(t *testing.T) {
	r := newRecord(t, gated)
	r.play(runs{pass(need, retracted), pass()})
	r.add(pass())
	question{want: exact}.putTo(r, Subject{Content: ours, Commands: needingLint})
}

func TestAPassFallsWithANeedThatWasRetractedWhileItRan(t *testing.T) {
	r := newRecord(t, gated)
	started := r.now
	r.play(runs{pass(need, retracted)})
	r.now = r.now.Add(time.Minute)
	r.end(r.open(pass(), started), pass(), nil)
	question{want: "retracted by admin"}.putTo(r, Subject{Content: ours, Commands: needingLint})
}

func TestABareContentGoesByTheServedNeeds(t *testing.T) {
	r := newRecord(t, "commands: {test: {run: x, needs: [lint]}, lint: {run: x}}")
	r.add(pass(), failure(need))
	says(t, r.judged("test").Reason, "test needs lint, which failed")
}

func TestTheRemedyForAFailedNeedNamesItsVariantAndWhoMustRunIt(t *testing.T) {
	r := newRecord(t, gated)
	r.add(pass(as("linux")), failure(need, as("macos")))
	got := question{check: "test@linux", gate: "merge", want: "lint@macos"}.putTo(r, Subject{Content: ours, Commands: needingLint})
	says(t, got.Suggestion, "(ci), as with `majordomus exec --variant macos test`")
}

func TestACitedRunIsOnlyAsGoodAsItsNeeds(t *testing.T) {
	for name, test := range map[string]struct {
		need            execution.Execution
		gate, objection string
	}{
		"a pass":           {need: pass(need), gate: "steady"},
		"a retracted pass": {need: pass(need, retracted), objection: "needs lint, whose run"},
		"flaky":            {need: failure(need), gate: "steady", objection: "its need lint has both passed and failed"},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRecord(t, gated)
			cited := r.play(runs{test.need, pass()})[1]
			judge, err := r.judge().Under(test.gate)
			must(t, err)
			objection, err := judge.Cite(cited, Terms{Commands: needingLint})
			objects(t, objection, err, test.objection)
		})
	}
}

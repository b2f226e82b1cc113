package report_test

import (
	"fmt"
	"net/http"
	"os"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/local/report"
	"github.com/majordomus/majordomus/internal/watch"
)

func TestAProxyThatTakesOnlySmallBodiesCostsNoResult(t *testing.T) {
	const limit = 8 << 10
	long := strings.Repeat("x", 2*limit)
	for name, test := range map[string]struct {
		job    report.Job
		script string
		check  func(*rig, execution.Execution)
	}{
		"many paths": {report.Job{Capability: "command.write"}, "seq -f %0100g 300 | xargs touch", func(r *rig, x execution.Execution) {
			equal(r.t, "changed paths", len(x.Repository.ChangedPaths), 300)
		}},
		"one large piece of log": {testJob, "echo " + long, func(r *rig, x execution.Execution) {
			equal(r.t, "the log tells of its gap", strings.Contains(r.log(x.ID), "was left out here"), true)
		}},
		"a large parameter": {report.Job{Capability: "command.test", Input: fmt.Appendf(nil, `{"only": %q}`, long)}, "true", func(r *rig, x execution.Execution) {
			equal(r.t, "it is still narrowed", x.CustomInput, true)
		}},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.leave(test.job, test.script+"; false")
			r.through(atMost(limit))
			x := r.flushOne()
			equal(t, "the error", x.Error.Code, fault.CommandFailed)
			test.check(r, x)
		})
	}
}

func TestAReportThatIsSetAsideHoldsNoOtherBackAndIsOfferedAgain(t *testing.T) {
	for name, status := range map[string]int{"too large": http.StatusRequestEntityTooLarge, "an unknown field": http.StatusBadRequest} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.leave(report.Job{Capability: "command.test", Variant: "awkward"}, "false")
			marks := report.Unheard(r.Folder)
			equal(t, "marks of the failure", len(marks), 1)
			r.leave(report.Job{Capability: "command.write"}, "false")

			r.through(refusing(status, "awkward"))
			sent, flushed := r.flush()
			equal(t, "what was sent", sent[0].Capability, "command.write")
			equal(t, "what is kept", r.files(), []string{flushed.Rejected[0].Path})
			equal(t, "the marks while it is set aside", report.Unheard(r.Folder), marks)

			_, again := r.flush()
			equal(t, "newly rejected", again.Rejected, []report.Rejected{})
			equal(t, "still rejected", again.StillRejected, flushed.Rejected)

			r.through(passAll)
			equal(t, "the variant", r.flushOne().Variant, "awkward")
			equal(t, "the marks once it is heard", report.Unheard(r.Folder), nil)
		})
	}
}

func TestAReportWaitsOutARefusalThatIsNotItsOwnFault(t *testing.T) {
	for name, refusal := range map[string]filter{
		"no server":         refusing(http.StatusBadGateway, "/"),
		"a wrong token":     refusing(http.StatusUnauthorized, "/"),
		"too low a role":    refusing(http.StatusForbidden, "/"),
		"a broken finish":   refusing(http.StatusInternalServerError, "/finish"),
		"a break in events": refusing(http.StatusBadGateway, "/events"),
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			path := r.leave(testJob, `printf 'once \377'`)
			r.through(refusal)
			flushed, err := r.Flush(t.Context(), 0)
			equal(t, "the flush failed", err != nil, true)
			equal(t, "reports that wait", flushed.Waiting, 1)
			equal(t, "their paths", r.waiting(), []string{path})

			r.through(passAll)
			equal(t, "the log", r.log(r.flushOne().ID), "once \377")
		})
	}
}

func TestAnOlderServerGetsAReportThatProvesNoMoreThanTheWholeWould(t *testing.T) {
	for name, test := range map[string]struct {
		script, sender string
		evidence       bool
	}{
		"a pass, by its own token":    {"true", "ours", true},
		"a pass, by another token":    {"true", "theirs", false},
		"a failure, by another token": {"false", "theirs", true},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.token = "ours"
			r.leave(testJob, test.script)
			r.token = test.sender
			r.through(refusing(http.StatusBadRequest, `"forwarded"`, `"waited_ms"`))
			equal(t, "evidence", r.flushOne().Evidence, test.evidence)
		})
	}
}

func TestAServerThatRefusesAFieldOfTheEndStillHearsOfUndeclaredReads(t *testing.T) {
	if err := watch.Supported(); err != nil {
		t.Skip(err)
	}
	r := newRig(t)
	r.repo.Write("majordomus.yaml", "commands:\n  test: {run: cat declared undeclared, inputs: [declared]}\n")
	r.repo.Write("declared", "a")
	r.repo.Write("undeclared", "b")
	r.repo.Commit("Declare too few inputs")
	r.leave(testJob, "")
	r.through(refusing(http.StatusBadRequest, `"waited_ms"`))
	equal(t, "undeclared reads", r.flushOne().UndeclaredReads, []string{"undeclared"})
}

func TestAReportIsForwardedUnlessItsOwnTokenSendsIt(t *testing.T) {
	r := newRig(t)
	for sender, forwarded := range map[string]bool{"the-authors-token": false, "another": true, "": true} {
		r.token = "the-authors-token"
		text, err := os.ReadFile(r.leave(testJob, "true"))
		must(t, err)
		equal(t, "the token is on disk", strings.Contains(string(text), r.token), false)
		r.token = sender
		equal(t, "forwarded when sent by "+sender, r.flushOne().Forwarded, forwarded)
	}
}

func TestAReportThatItsRunHoldsIsSeenButNotSent(t *testing.T) {
	r := newRig(t)
	run := r.prepare(testJob, "false")
	defer run.Close()
	_, err := r.Flush(t.Context(), time.Hour)
	equal(t, "the error beside a run that goes on", err, nil)
	report.DropUnfinished(r.Folder)
	equal(t, "reports that wait", r.waiting(), nil)

	r.through(refusing(http.StatusBadGateway, "/"))
	run.Execute(t.Context(), func(error) {})
	r.through(passAll)
	equal(t, "marks of the failure", len(report.Unheard(r.Folder)), 1)
	flushed, err := r.Flush(t.Context(), time.Millisecond)
	equal(t, "the flush says that it could not", fault.Is(err, fault.Unavailable), true)
	equal(t, "reports that still wait", flushed.Waiting, 1)

	run.Close()
	equal(t, "the state", r.flushOne().State, execution.Failed)
}

func TestADamagedReportNeverPassesAndKeepsItsFailure(t *testing.T) {
	tearTheEnd := func(text string) string { return text[:len(text)-9] }
	zeroTheLog := func(text string) string {
		return regexp.MustCompile(`(?m)^.*execution\.log.*$`).ReplaceAllString(text, "\x00\x00")
	}
	for name, test := range map[string]struct {
		script string
		damage func(string) string
		want   fault.Code
	}{
		"a pass that is torn":   {"echo ok", tearTheEnd, fault.Interrupted},
		"a pass with a hole":    {"echo ok", zeroTheLog, fault.Interrupted},
		"a failure with a hole": {"echo no; touch made; false", zeroTheLog, fault.CommandFailed},
	} {
		t.Run(name, func(t *testing.T) {
			r := newRig(t)
			r.edit(r.leave(report.Job{Capability: "command.write"}, test.script), test.damage)
			x := r.flushOne()
			equal(t, "the error", x.Error.Code, test.want)
			equal(t, "evidence", x.Evidence, test.want == fault.CommandFailed)
			equal(t, "the changes, which are unknown", x.Repository.ChangedCount, nil)
		})
	}
}

func TestAVeryLongCommitSubjectCostsNoRecord(t *testing.T) {
	r := newRig(t)
	r.repo.Commit(strings.Repeat("x", 2*execution.MaxReportedText))
	r.leave(testJob, "true")
	equal(t, "evidence", r.flushOne().Evidence, true)
}

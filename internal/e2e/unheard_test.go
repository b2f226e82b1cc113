package e2e

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/plan"
)

const (
	provenConfig = taskConfig + "verify: [test]\nplan: {evidence: proven}\n"
	notHeard     = "has not reached the server"
)

// offline is the same checkout with an address that no client accepts, so that its reports wait on disk.
func (l *laptop) offline() *laptop { return l.with("MAJORDOMUS_URL=nowhere") }

func (l *laptop) waitingReports() []string {
	paths, err := filepath.Glob(filepath.Join(l.Dir, ".git", "majordomus", "reports", "*"))
	must(l.t, err)
	return paths
}

// holdReports locks the waiting reports as a process that sends them does.
func (l *laptop) holdReports() (release func()) {
	var files []*os.File
	for _, path := range l.waitingReports() {
		file, err := os.Open(path)
		must(l.t, err)
		must(l.t, syscall.Flock(int(file.Fd()), syscall.LOCK_EX))
		files = append(files, file)
	}
	return func() {
		for _, file := range files {
			must(l.t, file.Close())
		}
	}
}

// provenWork starts a task and I0001, and returns them with the passing run that is their proof.
func (l *laptop) provenWork() (task string, proof execution.Execution) {
	task = l.startTask("--scope", ".")
	l.Write("till.go", "package till")
	proof = l.exec(0, "test")
	l.exits(0, "plan", "start", "I0001")
	l.exits(0, "plan", "evidence", "I0001", "--covers", "validation", "--execution", proof.ID)
	return task, proof
}

// says checks an exit code, and that either output has the phrases.
func (l *laptop) says(code int, phrase string, args ...string) {
	l.t.Helper()
	result := l.feed(wholeNote, code, args...)
	contains(l.t, result.Stdout+result.Stderr, phrase)
}

var finishCompleted = []string{"finish", "--outcome", "completed", "--note", "-"}

func TestAFailureThatWaitsOnDiskStandsInEveryAnswerToItsCheckout(t *testing.T) {
	t.Parallel()
	for name, held := range map[string]bool{"free": false, "held by another process": true} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newPlan(t, provenConfig)
			dev := p.laptop("")
			_, proof := dev.provenWork()
			a := p.agent(dial{stdio: true, dir: dev.Dir, url: p.URL})
			dev.says(0, "verification_ran", "check", "--note", "-")
			dev.offline().with("FAIL=1").exits(1, "exec", "test")
			release := func() {}
			if held {
				release = dev.holdReports()
			}

			dev.says(10, notHeard, "verified")
			dev.says(10, notHeard, "check", "--note", "-")
			dev.says(10, notHeard, finishCompleted...)
			dev.says(10, notHeard, append(finishCompleted, "--verify-execution", proof.ID)...)
			dev.says(0, notHeard, "plan", "show", "I0001", "--json")
			dev.says(10, notHeard, "plan", "evidence", "I0002", "--covers", "validation", "--execution", proof.ID)
			dev.says(10, notHeard, "plan", "done", "I0001")
			for tool, arguments := range map[string]string{
				"executions_verified": `{}`,
				"task_check":          `{}`,
				"task_finish":         `{"outcome": "completed", "note": ` + string(show(wholeNote)) + `}`,
				"plan_transition":     `{"id": "I0001", "move": "done"}`,
			} {
				contains(t, string(show(a.call(tool, arguments))), notHeard)
			}

			release()
			dev.exits(0, "exec", "--flush")
			dev.says(10, "the latest run of test on this content failed", "verified")
			dev.exec(0, "test")
			dev.exits(0, "plan", "done", "I0001")
			dev.feed(wholeNote, 0, finishCompleted...)
		})
	}
}

func TestAFailureThatWaitsInTheServedCheckoutStandsForCurl(t *testing.T) {
	t.Parallel()
	p := newPlan(t, provenConfig)
	here := &laptop{Repo: p.repo, t: t}
	task, proof := here.provenWork()
	question := "/verified?require=true&content=" + proof.Repository.Content
	equal(t, "the status before the failure", p.Do("GET", question, "").Status, 200)
	here.offline().with("FAIL=1").exits(1, "exec", "test")
	defer here.holdReports()()

	contains(t, refused(t, p.Do("GET", question, ""), 422, fault.Unmet).Message, notHeard)
	contains(t, p.Do("GET", "/tasks/"+task+"/check", "").Body, notHeard)
	refused(t, p.Do("POST", "/tasks/"+task+"/finish", `{"outcome": "completed", "note": `+string(show(wholeNote))+`}`), 422, fault.Unmet)
	contains(t, refused(t, p.Do("POST", "/plan/issues/I0001/transition", `{"move": "done"}`), 422, fault.Unmet).Message, notHeard)
	equal(t, "the proof's standing", p.issue("I0001").Evidence[0].Standing, plan.Claimed)
	toolRefused(t, p.agent(dial{}).call("executions_verified", `{"require": true, "content": "`+proof.Repository.Content+`"}`), notHeard)
}

func TestAFailureThatWaitsSaysNothingOfOtherContent(t *testing.T) {
	t.Parallel()
	dev := newProject(t, provenConfig).laptop("")
	dev.exec(0, "test")
	dev.Write("bug", "")
	dev.offline().with("FAIL=1").exits(1, "exec", "test")
	dev.says(10, notHeard, "verified")
	dev.exits(0, "verified", "--rev", "HEAD")
}

func TestAReportThatWaitedGainsNoTrustFromTheTokenThatSendsIt(t *testing.T) {
	t.Parallel()
	p := newTeam(t, provenConfig+"verify_trust: [ci]\n")
	dev := p.laptop(p.token("dev", auth.Reporter))
	ci := dev.with("MAJORDOMUS_TOKEN=" + p.token("ci", auth.Reporter))
	for _, author := range []*laptop{dev, dev.with("MAJORDOMUS_TOKEN=")} {
		author.offline().exits(0, "exec", "test")
		ci.exits(0, "exec", "--flush")
		ci.says(10, "whose token did not run it", "verified")
	}

	ci.offline().exits(0, "exec", "test")
	ci.exits(0, "exec", "--flush")
	ci.exits(0, "verified")

	ci.offline().with("FAIL=1").exits(1, "exec", "test")
	dev.exits(0, "exec", "--flush")
	ci.says(10, "the latest run of test on this content failed", "verified")
}

func TestAReportWithTooMuchToSayHoldsNoFailureBack(t *testing.T) {
	t.Parallel()
	const litter = `d=out/$(printf %0220d 0); mkdir -p $d; for i in $(seq 20); do touch $d/$(printf %0200d $i); done`
	p := newProject(t, "verify: [test]\ncommands: {test: {run: 'test -z \"$FAIL\"'}, litter: {run: '"+litter+"'}}")
	dev := p.laptop("")
	dev.exec(0, "test")
	dev.offline().exits(0, "exec", "litter")
	dev.Git("clean", "-qfd")
	dev.Write(".git/majordomus/reports/0-damaged.jsonl", "{")
	dev.offline().with("FAIL=1").exits(1, "exec", "test")

	dev.says(0, "0-damaged.rejected", "exec", "--flush")
	equal(t, "runs of litter", len(p.list("capability=litter&state=succeeded")), 1)
	equal(t, "reports that are left", len(dev.waitingReports()), 1)
	p.laptop("").exits(10, "verified")
}

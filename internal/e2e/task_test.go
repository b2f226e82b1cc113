package e2e

import (
	"cmp"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/ledger"
	"github.com/majordomus/majordomus/internal/feature/task"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

const (
	taskConfig = "commands: {test: {run: 'test -z \"$FAIL\"'}}\n"
	wholeNote  = "# Objective\nFix it.\n\n# Current State\nFixed.\n\n# Next Action\nReview.\n"
)

// feed runs the CLI with a text on stdin.
func (l *laptop) feed(text string, code int, args ...string) harness.Result {
	l.t.Helper()
	running := l.begin(args...)
	_, _ = io.WriteString(running.Stdin, text) // a refusal may come before it is read
	return exited(l.t, running.Wait(), code)
}

func (l *laptop) startTask(args ...string) string {
	l.t.Helper()
	return strings.TrimSpace(l.exits(0, append([]string{"start", "Fix the expiry"}, args...)...).Stdout)
}

func (p *project) story(id string) (rows []string) {
	for _, item := range decode[ledger.History](p.t, p.Do("GET", "/history?all=true&task="+id, "").Body).Items {
		rows = append(rows, fmt.Sprintf("%s %.7s %s", item.Event, item.Commit, regexp.MustCompile(`\d{8}T\d{6}Z(--.*--)[0-9a-f]+\.md`).ReplaceAllString(item.Detail, "NOTE$1")))
	}
	return rows
}

func (p *project) task(id string) task.Detail {
	return decode[task.Detail](p.t, p.Do("GET", "/tasks/"+id, "").Body)
}

func fixAuth(repo *gittest.Repo) string {
	repo.Write("lib/auth/token.go", "package auth")
	repo.Write("lib/auth/token_test.go", "package auth")
	return repo.Commit("Fix the expiry")
}

func wantedStory(before, after, run string) []string {
	before, after = before[:7], after[:7]
	return []string{
		"task.started " + before + " profile=debugging scope=lib/auth",
		"task.checkpoint " + before + " NOTE--main--" + before + "--",
		"decision.recorded " + before + " Use UTC",
		"execution.finished " + after + " " + run,
		"task.finished " + after + " outcome=completed verify_exit=0",
	}
}

func TestATaskIsToldInOrderFromTheCLI(t *testing.T) {
	t.Parallel()
	p := newProject(t, taskConfig)
	dev := p.laptop("")
	before := dev.Git("rev-parse", "HEAD")
	id := dev.startTask("--scope", "./lib/auth/", "--profile", "debugging")
	contains(t, dev.exits(15, "start", "Another", "--scope", ".").Stderr, id)
	name := strings.TrimSpace(dev.feed("It is the <b>clock</b>.", 0, "checkpoint").Stdout)
	dev.exits(0, "decision", "add", "Use UTC", "--why", "Hosts differ")
	after := fixAuth(dev.Repo)
	contains(t, dev.exits(10, "check").Stdout, "verification_ran", "--verify-command")
	dev.feed(wholeNote, 0, "finish", "--outcome", "completed", "--verify-command", "test -f lib/auth/token.go", "--note", "-")

	equal(t, "the story", p.story(id), wantedStory(before, after, "exec succeeded exit=0 changed=0"))
	equal(t, "the note", dev.exits(0, "tasks", "note", name).Stdout, "It is the <b>clock</b>.\n")
	equal(t, "the verify command", p.task(id).Judged.Verify.Command, "test -f lib/auth/token.go")
	equal(t, "a run after the finish", dev.exec(0, "test").TaskID, "")
	dev.exits(12, "checkpoint")
}

func TestANoteThatIsNamedTwiceSaysWhichFileWasLeftOut(t *testing.T) {
	t.Parallel()
	dev := newProject(t, taskConfig).laptop("")
	dev.startTask("--scope", ".")
	dev.Write("first.md", "The first.")
	dev.Write("second.md", "The second.")
	kept := dev.exits(0, "checkpoint", "first.md", "--file", "second.md")
	contains(t, kept.Stderr, "--file second.md is left out")
	equal(t, "the note", dev.exits(0, "tasks", "note", strings.TrimSpace(kept.Stdout)).Stdout, "The first.\n")
}

func TestATaskIsToldInOrderOverHTTP(t *testing.T) {
	t.Parallel()
	p := newProject(t, taskConfig)
	post := func(path, body string, headers ...string) execution.Execution {
		return succeeded(t, decode[execution.Execution](t, p.Do("POST", path, body, headers...).Body))
	}
	before := p.repo.Git("rev-parse", "HEAD")
	id := post("/tasks", `{"title": "Fix", "scope": ["lib/auth"], "profile": "debugging"}`).TaskID
	post("/tasks/"+id+"/checkpoint", `{"body": "The clock."}`)
	post("/decisions", `{"decision": "Use UTC", "why": "Hosts differ"}`, "Majordomus-Task: "+id)
	after := fixAuth(p.repo)
	run := post("/executions?wait=1m", `{"capability": "command.test"}`, "Majordomus-Task: "+id)
	post("/tasks/"+id+"/finish", string(show(map[string]string{"outcome": "completed", "note": wholeNote, "verify_execution": run.ID})))
	equal(t, "the story", p.story(id), wantedStory(before, after, "command.test succeeded exit=0"))

	refused(t, p.Do("POST", "/tasks/"+id+"/checkpoint", ""), 409, fault.Refused)
	refused(t, p.Do("POST", "/tasks/t-0/checkpoint", ""), 404, fault.NotFound)
	for _, body := range []string{`{}`, `{"title": "A"}`, `{"title": "A", "scope": ["../x"]}`, `{"title": "A", "scope": ["x"], "checkout": {"host": "h", "path": "/p", "commit": "main"}}`} {
		refused(t, p.Do("POST", "/tasks", body), 400, fault.InvalidInput)
	}
}

func TestATaskIsToldInOrderOverMCP(t *testing.T) {
	t.Parallel()
	overEachTransport(t, func(t *testing.T, d dial) {
		p := newProject(t, taskConfig+"verify: [test]")
		repo := p.repo
		if d.stdio {
			repo = p.repo.Clone()
			d.dir, d.url = repo.Dir, p.URL
		}
		a, before := p.agent(d), repo.Git("rev-parse", "HEAD")
		id := succeeded(t, runOf(t, a.call("task_start", `{"title": "Fix", "scope": ["lib/auth"], "profile": "debugging"}`)).Execution).TaskID
		named := map[bool]string{false: `"task_id": "` + id + `", `}[d.stdio]
		a.call("task_checkpoint", `{`+named+`"body": "The clock."}`)
		a.call("decision_record", `{`+named+`"decision": "Use UTC", "why": "Hosts differ"}`)
		after := fixAuth(repo)
		a.call("command_test", `{}`)
		succeeded(t, runOf(t, a.call("task_finish", `{`+named+`"outcome": "completed", "note": `+string(show(wholeNote))+`}`)).Execution)
		want := wantedStory(before, after, "command.test succeeded exit=0")
		if !d.stdio { // over HTTP only a header links a run to a task
			want = slices.Delete(want, 3, 4)
		}
		equal(t, "the story", p.story(id), want)
	}, sessionEra)
}

func TestEachRuleRefusesWithItsRemedy(t *testing.T) {
	t.Parallel()
	verified := []string{"--verify-command", "true"}
	for name, test := range map[string]struct {
		config, profile, note string
		arrange               func(*laptop)
		flags                 []string
		rule, remedy          string
	}{
		"a file outside": {arrange: func(l *laptop) { l.Write("lib/authority.go", "") }, flags: verified, rule: "scope_respected", remedy: "scope --add lib/authority.go"},
		"going back":     {arrange: func(l *laptop) { l.Git("reset", "-q", "--hard", "HEAD~") }, flags: verified, rule: "state_updated", remedy: "git reflog"},
		"other history":  {arrange: func(l *laptop) { l.Git("checkout", "-q", "--orphan", "new"); l.Commit("Anew") }, flags: verified, rule: "state_updated", remedy: "git reflog"},
		"a question":     {arrange: func(l *laptop) { l.exits(0, "question", "add", "Why?") }, flags: verified, rule: "no_open_blockers", remedy: "question resolve q-"},
		"no run":         {rule: "verification_ran", remedy: "--verify-command"},
		"a failing run":  {flags: []string{"--verify-command", "exit 3"}, rule: "verification_ran", remedy: "executions log"},
		"a run that edits": {
			flags: []string{"--verify-command", "echo more >> lib/auth/old.go"}, rule: "verification_ran", remedy: "final content"},
		"a run that leaves a file": {flags: []string{"--verify-command", "touch lib/auth/cover.out"}, rule: "verification_ran", remedy: "left lib/auth/cover.out"},
		"the verify list skipped":  {config: "verify: [test]", flags: verified, rule: "verification_ran", remedy: "`majordomus verify`"},
		"an untrusted run":         {config: "verify_trust: [ci]", flags: verified, rule: "verification_ran", remedy: "one of: ci"},
		"an edit after the run": {
			config: "verify: [test]", arrange: func(l *laptop) { l.exec(0, "test"); l.Write("lib/auth/late.go", "") }, rule: "verification_ran", remedy: "`majordomus verify`"},
		"a routine change": {profile: "routine", arrange: func(l *laptop) { l.Write("lib/auth/new.go", "") }, rule: "verification_ran", remedy: "--verify-command"},
		"an empty heading": {note: "# Objective\nA\n# Current State\n\n# Next Action\nC", flags: verified, rule: "note_present", remedy: "# Current State"},
		"no reason":        {flags: []string{"--outcome", "failed"}, rule: "note_present", remedy: "# Reason"},
		"no test":          {profile: "debugging", flags: verified, rule: "profile_requirements", remedy: "change a test"},
		"no decision":      {profile: "deep-work", flags: verified, rule: "profile_requirements", remedy: "decision add"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, taskConfig+test.config)
			dev := p.laptop("")
			dev.Write("lib/auth/old.go", "package auth")
			dev.Commit("Begin")
			id := dev.startTask("--scope", "lib/auth", "--profile", cmp.Or(test.profile, "implementation"))
			if test.arrange != nil {
				test.arrange(dev)
			}
			printed := dev.feed(cmp.Or(test.note, wholeNote), 10, append([]string{"finish", "--outcome", "completed", "--note", "-"}, test.flags...)...).Stdout
			contains(t, printed, "scope_respected", "profile_requirements", test.remedy)
			line := gjson.Parse(p.Do("GET", "/history?format=jsonl&limit=1", "").Body)
			equal(t, "the line", []string{line.Get("event").Str, line.Get("refused").Raw, line.Get("unmet").Raw}, []string{"task.refused", `["` + test.rule + `"]`, "1"})
			equal(t, "the task", p.task(id).State, task.Active)
			dev.feed("## Next action:\r\nAsk.\r\n", 0, "finish", "--outcome", "blocked", "--note", "-")
		})
	}
}

func TestACitedRunMustBeTheLastWordOnThisContent(t *testing.T) {
	t.Parallel()
	p := newProject(t, taskConfig)
	dev := p.laptop("")
	id := dev.startTask("--scope", ".")
	finish := func(code int, run string) string {
		return dev.feed(wholeNote, code, "finish", "--outcome", "completed", "--note", "-", "--verify-execution", run).Stdout
	}
	early := dev.exec(0, "test").ID
	dev.Write("late", "")
	contains(t, finish(10, early), "content has changed")
	passed := dev.exec(0, "test").ID
	dev.with("FAIL=1").exec(1, "test")
	contains(t, finish(10, passed), "failed")
	finish(2, p.list("capability=task.start")[0])

	question := strings.TrimSpace(dev.exits(0, "question", "add", "Flaky?").Stdout)
	equal(t, "answering", p.Do("POST", "/questions/"+question+"/resolve", `{"answer": "Yes."}`).Status, 200)
	refused(t, p.Do("POST", "/questions/"+question+"/resolve", `{"answer": "No."}`), 409, fault.Refused)
	dev.feed(wholeNote, 0, "finish", "--outcome", "completed", "--note", "-", "--verify-command", "test")
	equal(t, "the answer", p.task(id).Questions[0].Answer, "Yes.")
}

func TestClonesKeepTheirOwnTasksAndPassThemOn(t *testing.T) {
	t.Parallel()
	p := newTeam(t, taskConfig)
	ada, bob := p.laptop(p.token("ada", auth.Operator)), p.laptop(p.token("bob", auth.Operator))
	ada.Git("checkout", "-qb", "fix/expiry")
	ada.Write("lib/auth/a.go", "")
	bob.Write("docs/b.md", "")
	commits := []string{ada.Commit("Ada's"), bob.Commit("Bob's")}
	first := ada.startTask("--scope", "lib/auth")
	started := bob.exits(0, "start", "Document it", "--scope", "docs,lib/**/*.md")
	contains(t, started.Stderr, "overlaps", "ada", first)
	for _, dev := range []*laptop{ada, bob} {
		dev.exits(0, "checkpoint")
		dev.exec(0, "test")
		dev.feed("# Objective\nOnly this.", 10, "handover")
		dev.feed(wholeNote, 0, "handover")
	}
	for i, id := range []string{first, strings.TrimSpace(started.Stdout)} {
		equal(t, "lines", len(p.story(id)), 5)
		for _, row := range p.story(id) {
			contains(t, row, commits[i][:7])
		}
	}

	cy := &laptop{Repo: ada.Clone(), t: t, env: p.laptop(p.token("cy", auth.Operator)).env}
	cy.Write("lib/auth/c.go", "")
	cy.Commit("Go on")
	contains(t, cy.exits(0, "handover", "--resolve").Stdout, "--fix-expiry--", "1 commit ahead", "# Next Action", first)
	contains(t, cy.exits(15, "checkpoint", "--task", first).Stderr, "start --resume "+first)
	cy.exits(0, "start", "--resume", first)
	contains(t, ada.exits(15, "finish", "--outcome", "partial").Stderr, "cy's checkout")
	cy.exits(0, "finish", "--outcome", "completed", "--verify-command", "true")
	equal(t, "owner and ending", []any{p.task(first).Owner, p.task(first).Outcome}, []any{"cy", task.Completed})

	bob.feed(wholeNote, 0, "handover", "--close")
	contains(t, cy.exits(15, "start", "--resume", strings.TrimSpace(started.Stdout)).Stderr, "closed")
	equal(t, "active tasks", len(decode[task.List](t, p.Do("GET", "/tasks?state=active", "").Body).Items), 0)
}

func TestOfRivalStartsAndFinishesOneWins(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	winners := func(path string, body any) (ids []string) {
		var mu sync.Mutex
		var rivals sync.WaitGroup
		for range 10 {
			rivals.Go(func() {
				if reply, err := p.Client.Write(t.Context(), path, body); err == nil {
					mu.Lock()
					defer mu.Unlock()
					ids = append(ids, reply.Value.TaskID)
				}
			})
		}
		rivals.Wait()
		equal(t, "winners of "+path, len(ids), 1)
		return ids
	}
	id := winners("/tasks", task.StartInput{Title: "Race", Scope: []string{"."}})[0]
	winners("/tasks/"+id+"/finish", map[string]string{"outcome": "failed", "note": "# Reason\nA race."})
}

func TestImportedTasksComeWithTheirNotes(t *testing.T) {
	t.Parallel()
	p := newProject(t, "")
	dev := p.laptop("")
	var lines strings.Builder
	for i, rest := range []string{
		`"task.started","task_id":"t-1","owner":"ada","scope":"docs/ lib"`,
		`"question.opened","task_id":"t-1","question":"Why?"`,
		`"question.resolved","task_id":"t-1","question":"Why?","answer":"Because."`,
		`"task.handed_over","task_id":"t-1","handover_path":".majordomus/state/handovers/one.md","closed":true`,
		`"task.started","task_id":"t-2","scope":["a b"]`,
		`"task.handed_over","task_id":"t-2","handover_path":"gone.md","closed":0`,
		`"task.finished","task_id":"t-2","outcome":"partial","contract":{"note_integrity":"pass"},"verify":null`,
		`"task.started","task_id":"t-3","scope":"lib/"`,
		`"task.started","task_id":"t-3","scope":"lib/"`,
		`"question.opened","task_id":"t-3","question":"When?"`,
	} {
		fmt.Fprintf(&lines, `{"ts":"2026-09-03T19:30:%02dZ","head":"NONE","branch":"old","event":%s}`+"\n", i, rest)
	}
	dev.Write(".ai/old/ledger.jsonl", lines.String())
	dev.Write(".ai/old/handovers/one.md", "\ufeff"+strings.ReplaceAll(wholeNote, "\n", "\r\n"))
	contains(t, dev.exits(0, "ledger", "import", ".ai/old/ledger.jsonl").Stderr, "1 imported")
	equal(t, "the export", p.Do("GET", "/ledger", "").Body, lines.String())

	var endings []string
	for cursor, more := "", true; more; more = cursor != "" {
		page := decode[task.List](t, p.Do("GET", "/tasks?limit=2&cursor="+cursor, "").Body)
		for _, one := range page.Items {
			endings = append(endings, fmt.Sprint(one.ID, " ", one.State, " ", one.Outcome, " ", one.OpenQuestions))
		}
		cursor = page.NextCursor
	}
	equal(t, "tasks", endings, []string{"t-3 active  1", "t-2 finished partial 0", "t-1 closed  0"})
	equal(t, "the note", dev.exits(0, "tasks", "note", "one.md").Stdout, wholeNote)
	equal(t, "a note that did not come", p.task("t-2").Notes[0].Missing, true)

	dev.exits(0, "start", "--resume", "t-3")
	dev.exits(0, "question", "resolve", p.task("t-3").Questions[0].ID, "--answer", "Now.")
	equal(t, "open questions", p.task("t-3").OpenQuestions, 0)
}

func TestATaskDoesNotCompleteWithoutItsWork(t *testing.T) {
	t.Parallel()
	p := newProject(t, taskConfig)
	ada, bob := p.laptop(""), p.laptop("")
	id := ada.startTask("--scope", "lib", "--profile", "routine")
	ada.Write("lib/a.go", "")
	ada.Write("stray", "")
	ada.feed(wholeNote, 0, "handover")

	bob.Write("notes.txt", "his own")
	contains(t, bob.exits(0, "start", "--resume", id).Stderr, "none of the work", "lib/a.go")
	contains(t, bob.exits(10, "finish", "--outcome", "completed").Stdout, "nothing was changed", "none of the work")

	// The work reaches the default branch, and a fresh clone takes the task.
	p.repo.Write("lib/a.go", "")
	p.repo.Write("stray", "")
	p.repo.Commit("Squashed")
	cy := p.laptop("")
	cy.exits(0, "start", "--resume", id)
	contains(t, cy.exits(10, "check").Stdout, "outside the scope: stray")
}

func TestUncommittedWorkStaysTheTasksWhenItsFolderMoves(t *testing.T) {
	t.Parallel()
	p := newProject(t, taskConfig)
	ada, moved := p.laptop(""), p.laptop("")
	id := ada.startTask("--scope", "lib", "--profile", "routine")
	moved.Write("stray", "")
	contains(t, moved.exits(0, "start", "--resume", id).Stderr, "count as the task's")
	contains(t, moved.exits(10, "check").Stdout, "outside the scope: stray", "no run is cited")
}

func TestNothingInDoubtCompletesATask(t *testing.T) {
	t.Parallel()
	p := newProject(t, taskConfig)
	p.repo.Write("old_test.go", "")
	p.repo.Commit("A test")
	dev := p.laptop("")
	dev.startTask("--scope", ".", "--profile", "debugging")
	dev.Git("rm", "-q", "old_test.go")
	dev.Commit("No more")
	contains(t, dev.exits(10, "check").Stdout, "changed no test file")

	argv := []string{"--", "sh", "-c", `test -z "$FAIL"`}
	passed := dev.exec(0, argv...).ID
	notOurs := httptest.NewServer(http.NotFoundHandler())
	defer notOurs.Close()
	dev.with("FAIL=1", "MAJORDOMUS_URL="+notOurs.URL).exits(1, append([]string{"exec"}, argv...)...)
	contains(t, dev.exits(10, "check", "--verify-execution", passed).Stdout, "has not reached the server")
	dev.exits(0, "exec", "--flush")
	contains(t, dev.exits(10, "check", "--verify-execution", passed).Stdout, "has since failed on the same content")

	p.repo.Write("theirs", "")
	p.repo.Commit("Theirs")
	dev.Git("pull", "-q", "--no-rebase", "--no-commit")
	contains(t, dev.exits(10, "check").Stdout, "a merge is under way")
}

package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
)

func TestVerifyRunsOnlyWhatLacksProof(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, twoPackages)
	dev := p.laptop(p.token("dev", auth.Reporter))
	first := p.get(dev.answers(0, "api:ran web:ran", "verify").Commands[0].ExecutionID)
	p.hasRun("api web")
	equal(t, "the run's source, and the size of its fingerprint", []any{first.Source, len(first.Fingerprint)}, []any{execution.SourceReported, 64})
	dev.answers(0, "api:exact web:exact", "verify")

	dev.Write("README.md", "# Better shop\n")
	dev.Commit("Reword")
	p.repo.Write("docs/news.txt", "")
	unrelated := p.repo.Commit("Tell the news")
	dev.Git("pull", "-q", "--rebase")
	dev.answers(0, "api:inputs web:inputs", "verify")
	p.hasRun("")
	byRev, _ := p.ask("rev=" + unrelated)
	standsAs(t, byRev, "api:inputs web:inputs")
	byContent, _ := p.ask("content=" + byRev.Content)
	standsAs(t, byContent, "api:unproven web:unproven")
	contains(t, dev.exits(0, "verified").Stdout, "api is carried from "+first.ID)

	for _, step := range []struct {
		change func()
		named  string
	}{
		{func() { dev.Write("api/main.go", "edited") }, "api/main.go"},
		{func() { dev.Write("api/new.go", "") }, "api/new.go"},
		{func() { dev.Git("rm", "-q", "api/till.go") }, "api/till.go"},
		{func() { dev.Git("mv", "api/new.go", "api/renamed.go") }, "api/renamed.go"},
		{func() { must(t, os.Chmod(filepath.Join(dev.Dir, "api/main.go"), 0o755)) }, "api/main.go"},
		{func() { reconfigure(t, dev.Repo, "check api", "check api again") }, "its definition"},
	} {
		step.change()
		contains(t, dev.answers(10, "api:unproven web:inputs", "verified").Commands[0].Reason, "changed since", step.named)
		dev.Commit("Change " + step.named)
		dev.answers(0, "api:ran web:inputs", "verify")
		p.hasRun("api")
	}
	dev.Write("check", checkScript+"\n")
	dev.answers(0, "api:ran web:ran", "verify")
}

func TestVerifyEndsWithOneTableAndPrintsOnlyAFailedLog(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, strings.Replace(twoPackages, "[api, web]", "[api, web, lint]", 1)+"  lint: {run: sh check lint, inputs: [README.md, misspelt]}\n")
	dev := p.laptop(p.token("dev", auth.Reporter))
	p.laptop(p.token("ci", auth.Reporter)).exits(0, "verify", "api")
	dev.Write("README.md", "# Better shop\n")
	if one := dev.exits(0, "verify", "web"); strings.Contains(one.Stdout+one.Stderr, "the log of") {
		t.Errorf("the log of a pass was printed:\n%s", one.Stderr)
	}

	failed := dev.with("FAIL=lint", "MISCHIEF=seq 20000").exits(10, "verify")
	table := regexp.MustCompile(`\t\d{4}-\S+\t[^\t]*\tx-\S+`).ReplaceAllString(failed.Stdout, " WHEN RUN")
	contains(t, table, "api\tpassed\tcarried\tci WHEN RUN\nweb\tpassed\texact\tdev WHEN RUN\nlint\tfailed\tran\tdev WHEN RUN\n", "Not verified", "1 ran, 1 exact, 1 carried")
	contains(t, failed.Stderr, "[1/1] lint\n1\n2\n", "\n20000\nthe log of lint\n", `"misspelt" of lint matches no file`, "cover these folders: docs.")
	pointers := regexp.MustCompile("`majordomus (why|executions log|exec) ").FindAllString(failed.Stderr, -1)
	equal(t, "pointers to what to do next", pointers, []string{"`majordomus why "})
}

func TestVerifysTableSaysWhereARunIsThatNoServerHas(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, twoPackages)
	dev := p.laptop(p.token("dev", auth.Reporter))
	p.Stop()
	contains(t, dev.exits(0, "verify", "api").Stdout, "api\tpassed\tran\tthis clone\t", "\twaits on disk\n")
	contains(t, dev.with("FAIL=api").exits(10, "verify", "api", "--no-server").Stdout, "api\tfailed\tran\tthis clone\t", "\tnot recorded\n")
}

func TestVerifysFlagsChooseWhatRuns(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, twoPackages)
	dev := p.laptop(p.token("dev", auth.Reporter))
	for _, step := range []struct {
		env, args    string
		code         int
		stands, runs string
	}{
		{"FAIL=", "--dry-run", 10, "api:unproven web:unproven", ""},
		{"FAIL=api", "--fail-fast", 10, "api:failed web:unproven", "api"},
		{"FAIL=api", "", 10, "api:failed web:ran", "api web"},
		{"FAIL=", "--require-report", 0, "api:ran web:exact", "api"},
		{"FAIL=", "--dry-run --force", 0, "api:exact web:exact", ""},
		{"FAIL=", "--force web", 0, "web:ran", "web"},
		{"FAIL=", "api@linux", 10, "api@linux:unproven", ""},
		{"FAIL=", "api@linux web --variant linux", 0, "api@linux:ran web:ran", "api web"},
		{"FAIL=", "tset", 10, "tset:unproven", ""},
	} {
		dev.with(step.env).answers(step.code, step.stands, strings.Fields("verify "+step.args)...)
		p.hasRun(step.runs)
	}
	for _, args := range []string{"--jobs 0", "--gate=", "--gate nowhere", "--variant a@b", "--rev=", "--rev HEAD --dry-run"} {
		dev.exits(2, strings.Fields("verify --force "+args)...)
	}
	p.hasRun("")

	// Each waits for the other, so they end only if they run at once.
	p.fifo("meet")
	together := dev.with(`MISCHIEF=case $1 in api) echo > $PIPES/meet;; web) read _ < $PIPES/meet;; esac`)
	for _, check := range together.answers(0, "api:ran web:ran", "verify", "--force", "--jobs", "2").Commands {
		equal(t, "watched beside another", check.Watched, false)
	}
}

func TestWithItsServerAwayVerifyRunsEverythingAndSpools(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, twoPackages+"gates: {merge: {trust: [dev]}}")
	dev := p.laptop(p.token("dev", auth.Reporter))
	dev.answers(0, "api:ran web:ran", "verify")
	p.Stop()
	contains(t, string(show(dev.answers(0, "api:ran web:ran", "verify").Diagnostics)), "server_away")
	dev.with("FAIL=web").answers(10, "api:ran web:failed", "verify")
	dev.answers(10, "api:unproven", "verify", "api", "--gate", "merge")
	dev.exits(13, "verify", "api", "--require-report")
	dev.exits(13, "verified", "--local")
	p.hasRun("api web api web api web api api")
	equal(t, "waiting reports", len(dev.waitingReports()), 6)

	p.Restart()
	dev.answers(0, "api:exact web:ran", "verify")
	equal(t, "waiting and recorded", []int{len(dev.waitingReports()), len(p.list("")) - len(p.list("capability=tokens.create"))}, []int{0, 9})
}

const twoWithANeed = `
verify: [api, web]
verify_reuse: declared
shared_inputs: [check]
commands:
  install: {run: sh check install, inputs: [docs]}
  api: {run: sh check api, inputs: [api], needs: [install]}
  web: {run: sh check web, inputs: [web], needs: [install]}
`

func TestANeedRunsOnceACallWheneverWhatNeedsItRuns(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, twoWithANeed)
	dev := p.laptop(p.token("dev", auth.Reporter))
	contains(t, dev.with("FAIL=install").answers(10, "api:unproven web:unproven", "verify").Commands[1].Reason, "its need install")
	p.hasRun("install")
	disturbing := dev.with(`MISCHIEF=test $1 = install && echo x > docs/prices.txt`)
	contains(t, disturbing.answers(10, "api:unproven web:unproven", "verify").Commands[1].Reason, "disturbed")
	p.hasRun("install api web")
	dev.answers(0, "api:ran web:ran", "verify")
	p.hasRun("install api web")
	dev.answers(0, "api:exact web:exact", "verify")
	p.hasRun("")

	dev.Write("web/app.js", "edited")
	dev.answers(0, "api:inputs web:ran", "verify")
	p.hasRun("install web")
	dev.Write("docs/prices.txt", "an input of the need")
	dev.answers(10, "api:unproven web:unproven", "verified")
	dev.exits(0, "exec", "api")
	succeeded(t, p.Run("command.web", ""))
	p.hasRun("install api install web")

	for mistake, says := range map[string]string{"needs: [web]": "cycle", "role: admin": "higher role"} {
		dev.Write("majordomus.yaml", strings.Replace(twoWithANeed, "inputs: [docs]", mistake, 1))
		refusal := dev.exits(2, "verify").Stderr
		if contains(t, refusal, says); !regexp.MustCompile(`majordomus.yaml:[78]\b`).MatchString(refusal) {
			t.Errorf("no line is named in %s", refusal)
		}
	}
	p.hasRun("")
}

func TestOneQuestionTakesTwoThousandChecks(t *testing.T) {
	t.Parallel()
	var names []string
	var commands strings.Builder
	for i := range 2000 {
		names = append(names, fmt.Sprint("test-a-package-with-a-long-name-", i))
		fmt.Fprintf(&commands, "  %s: {run: 'true', inputs: [api]}\n", names[i])
	}
	p := servedPackages(t, "verify_reuse: declared\nverify: ["+strings.Join(names, ", ")+"]\ncommands:\n"+commands.String())
	dev, last := p.laptop(adminToken), names[len(names)-1]
	dev.exits(0, "verify", last)
	dev.Write("README.md", "# Better shop\n")
	for _, args := range [][]string{{"verify", "--json", "--dry-run"}, append([]string{"verified", "--json"}, names...)} {
		answer := decode[evidence.Answer](t, dev.exits(10, args...).Stdout)
		equal(t, "checks", len(answer.Commands), 2000)
		standsAs(t, evidence.Answer{Commands: answer.Commands[1998:]}, names[1998]+":unproven "+last+":inputs")
	}
}

package e2e

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/tidwall/gjson"
	"go.yaml.in/yaml/v4"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
)

// examples returns the code blocks of a language on a page of the manual.
func examples(t *testing.T, page, language string) (blocks []string) {
	for _, match := range regexp.MustCompile("(?s)```"+language+"\n(.*?)```").FindAllStringSubmatch(readFile(t, "../../docs", page), -1) {
		blocks = append(blocks, match[1])
	}
	return blocks
}

func (l *laptop) script(text string) harness.Result {
	l.t.Helper()
	return exited(l.t, harness.Begin(l.t, l.Dir, l.env, "bash", "-euo", "pipefail", "-c", text).Wait(), 0)
}

const manualConfig = "verify: [test]\ncommands: {test: {run: echo tested}}"

func TestTheManualsCurlExamplesWork(t *testing.T) {
	t.Parallel()
	pages, err := filepath.Glob("../../docs/*.md")
	must(t, err)
	ran := 0
	for _, page := range pages {
		for _, block := range examples(t, filepath.Base(page), "sh") {
			if !strings.Contains(block, "curl ") && !strings.Contains(block, "majordomus login") {
				continue
			}
			ran++
			t.Run(filepath.Base(page), func(t *testing.T) {
				t.Parallel()
				start := newProject
				if strings.Contains(block, "$MAJORDOMUS_") {
					start = newTeam
				}
				p := start(t, manualConfig)
				address := strings.NewReplacer("http://127.0.0.1:7717", p.URL, "localhost:7717", p.URL)
				p.repo.Write("old/ledger.jsonl", `{"ts":"2026-09-03T19:30:12Z","event":"task.started","task_id":"t-1"}`)
				p.repo.Commit("Keep the old ledger")
				p.laptop(adminToken).script("curl() { command curl --fail \"$@\"; }\n" + address.Replace(block))
			})
		}
	}
	if ran < 7 {
		t.Errorf("only %d examples were found", ran)
	}
}

func TestTheManualsCIJobsWork(t *testing.T) {
	t.Parallel()
	p := newTeam(t, manualConfig)
	token, head := p.token("ci", auth.Reporter), strings.Repeat("ab", 20)
	event := filepath.Join(t.TempDir(), "event.json")
	must(t, os.WriteFile(event, []byte(`{"pull_request": {"number": 42, "head": {"sha": "`+head+`"}}}`), 0o600))
	jobs := examples(t, "ci.md", "yaml")
	for i, system := range []struct {
		steps, link string
		env         []string
	}{
		{"jobs.test.steps.#.run", "https://github.com/acme/shop/actions/runs/7", []string{
			"GITHUB_ACTIONS=true", "GITHUB_SERVER_URL=https://github.com", "GITHUB_REPOSITORY=acme/shop", "GITHUB_RUN_ID=7",
			"GITHUB_REF=refs/pull/42/merge", "GITHUB_HEAD_REF=tills", "GITHUB_EVENT_PATH=" + event,
		}},
		{"test.script", "https://gitlab.com/acme/shop/-/jobs/7", []string{
			"GITLAB_CI=true", "CI_JOB_URL=https://gitlab.com/acme/shop/-/jobs/7", "CI_MERGE_REQUEST_IID=42",
			"CI_MERGE_REQUEST_SOURCE_BRANCH_NAME=tills", "CI_MERGE_REQUEST_SOURCE_BRANCH_SHA=" + head,
		}},
	} {
		p.repo.Write("change", system.link)
		p.repo.Commit("Merge the pull request")
		runner := p.laptop(token, "--depth=1").with(system.env...)
		runner.Git("checkout", "-q", "--detach")
		var job map[string]any
		must(t, yaml.Unmarshal([]byte(jobs[i]), &job))
		for _, step := range gjson.GetBytes(show(job), system.steps).Array() {
			runner.script(step.Str)
		}
		found := p.list("commit=ababab")
		equal(t, "runs for the pull request's head", len(found), i+1)
		x := succeeded(t, p.get(found[0]))
		equal(t, "the job", []any{*x.CI, x.Repository.Branch}, []any{execution.CI{URL: system.link, PR: 42, HeadCommit: head}, "tills"})
		runner.exits(0, "verified", "test", "--rev", "HEAD")
	}
}

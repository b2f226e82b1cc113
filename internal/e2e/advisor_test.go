package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/advisor"
	"github.com/majordomus/majordomus/internal/feature/reasoning"
)

// scriptedCodex keeps its prompt, does what $SCRIPT_<model> says, and answers with the deploy token.
const scriptedCodex = `#!/bin/sh
while [ $# -gt 0 ]; do case $1 in -o) out=$2;; -m) model=$2;; esac; shift; done
cat > "$PIPES/prompt"
case $model in
  first) echo > "$PIPES/meet";;
  second) read _ < "$PIPES/meet";;
  mute) exit 0;;
  hang) exec 3> "$PIPES/alive"; echo > "$PIPES/meet"; exec sleep 600;;
esac
printf '{"conclusion":"Use %s","stance":"opposes","confidence":"high"}' "$DEPLOY_TOKEN" > "$out"
`

func advised(t *testing.T) *project {
	program := filepath.Join(t.TempDir(), "codex")
	must(t, os.WriteFile(program, []byte(scriptedCodex), 0o755))
	config := "advisors:\n  absent: {adapter: gemini-cli, program: no-such-program}\n"
	for _, name := range []string{"first", "second", "mute", "hang", "plain"} {
		config += fmt.Sprintf("  %s: {adapter: codex-exec, program: %q, model: %s, max_calls_per_day: 2}\n", name, program, name)
	}
	p := newProject(t, config, harness.Env("DEPLOY_TOKEN=hunter2hunter2"))
	p.fifo("meet")
	return p
}

func statuses(t *testing.T, x execution.Execution) (all []string) {
	for _, c := range decode[advisor.ConsultOutput](t, x.Output).Consultations {
		all = append(all, c.Advisor+" "+string(c.Status))
	}
	return all
}

func TestAdvisorsRunSideBySideAndOneAnswerIsASuccess(t *testing.T) {
	t.Parallel()
	p := advised(t)
	x := succeeded(t, p.Run("advisor.consult", `{"question":"Ship?","advisors":["first","second","absent"]}`))
	equal(t, "statuses", statuses(t, x), []string{"absent unavailable", "first completed", "second completed"})

	failure := refused(t, p.Do("POST", "/advisors/consult", `{"question":"Ship?","advisors":["mute","absent"]}`), 503, "unavailable")
	equal(t, "a failure's statuses", statuses(t, p.get(failure.ExecutionID)), []string{"absent unavailable", "mute empty"})
	refused(t, p.Do("POST", "/advisors/consult", `{"question":"Ship?","advisors":["sh"]}`), 400, "invalid_input")
	refused(t, p.Do("POST", "/advisors/consult", `{"question":" "}`), 400, "invalid_input")

	list := decode[advisor.List](t, p.conforms(p.description(), "GET", "/advisors", "/advisors", "", 200).Body).Items
	equal(t, "the first is installed", list[0].Installed, false)
	equal(t, "the second is installed", list[1].Installed, true)
	equal(t, "the last call", list[3].LastCall.Status, "empty")
}

func TestAnAdvisorsAllowanceSurvivesARestart(t *testing.T) {
	t.Parallel()
	p := advised(t)
	const input = `{"question":"Ship?","advisors":["plain"]}`
	succeeded(t, p.Run("advisor.consult", input))
	succeeded(t, p.Run("advisor.consult", input))
	p.Kill()
	p.Restart()
	must(t, os.Remove(filepath.Join(p.pipes, "prompt")))
	equal(t, "statuses", statuses(t, p.Run("advisor.consult", input)), []string{"plain rate_limited"})
	if _, err := os.Stat(filepath.Join(p.pipes, "prompt")); err == nil {
		t.Fatal("the advisor was called all the same")
	}
}

func TestNoSecretGoesToAnAdvisorOrComesBack(t *testing.T) {
	t.Parallel()
	p := advised(t)
	key := "sk-" + strings.Repeat("k", 30)
	result := harness.CLI(t, p.Dir, "consult", "--advisor", "plain", "--fact", "the key is "+key, "--", "-f hunter2hunter2?")
	equal(t, "exit code", result.Code, 0)
	equal(t, "the answer", strings.Contains(result.Stdout, "plain: opposes") && strings.Contains(result.Stdout, "Use ***"), true)
	prompt := readFile(t, p.pipes, "prompt")
	equal(t, "the prompt", strings.Contains(prompt, "\n-f ***?\n") && strings.Contains(prompt, "# Facts (observed)\n- the key is ***\n"), true)
	equal(t, "stored", p.stores(key) || p.stores("hunter2hunter2"), false)
}

func TestACancelledConsultationEndsItsClient(t *testing.T) {
	t.Parallel()
	p := advised(t)
	dead := p.lifeline("alive")
	x := p.Start("advisor.consult", `{"question":"Ship?","advisors":["hang"]}`)
	readFile(t, p.pipes, "meet")
	p.Do("POST", "/executions/"+x.ID+"/cancel", "")
	x = p.Wait(x.ID)
	<-dead
	equal(t, "state", x.State, execution.Cancelled)
	equal(t, "statuses", statuses(t, x), []string{"hang cancelled"})
}

func TestAReasoningRecordIsANewFileThatCitesRealConsultations(t *testing.T) {
	t.Parallel()
	p := advised(t)
	doc := p.description()
	consulted := p.Run("advisor.consult", `{"question":"Ship?","advisors":["plain"]}`).ID
	body := func(cited string) string {
		return `{"kind":"conclusion","subject":"Release","statement":"Wait <a day> hunter2hunter2","consultations":["` + cited + `"]}`
	}
	for _, cited := range []string{"x-none", p.Run("repository.status", "").ID} {
		refused(t, p.Do("POST", "/reasoning", body(cited)), 400, "invalid_input")
	}
	x := decode[execution.Execution](t, p.conforms(doc, "POST", "/reasoning", "/reasoning", body(consulted), 200).Body)
	written := decode[reasoning.Record](t, x.Output)
	equal(t, "changes", changes(x), []string{"added .ai/repo/reasoning/" + written.ID + ".json"})
	equal(t, "the file", strings.Contains(readFile(t, p.Dir, written.Path), `"statement": "Wait <a day> ***"`), true)
	equal(t, "show", decode[reasoning.Record](t, p.conforms(doc, "GET", "/reasoning/{id}", "/reasoning/"+written.ID, "", 200).Body), written)
	refused(t, p.Do("GET", "/reasoning/..%2Freasoning%2F"+written.ID, ""), 404, "not_found")

	second := harness.CLI(t, p.Dir, "reasoning", "record", "--subject", "Release", "--statement", "Go").Stdout
	p.repo.Write(".ai/repo/reasoning/broken.json", "{")
	list := decode[reasoning.List](t, p.conforms(doc, "GET", "/reasoning", "/reasoning?consultation="+consulted, "", 200).Body)
	equal(t, "the list", []int{len(list.Items), len(list.Problems)}, []int{1, 1})
	equal(t, "both are listed", strings.Contains(harness.CLI(t, p.Dir, "reasoning", "list").Stdout, strings.TrimSpace(second)+"\tconclusion\tRelease\tGo\n"), true)
}

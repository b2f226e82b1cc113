package e2e

import (
	"io"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

const hookSession = `{"session_id": "one"}`

// agentHook returns what a hook tells the model, and requires that it succeeds.
func agentHook(t *testing.T, dir, hook, event string, env ...string) string {
	t.Helper()
	process := harness.Begin(t, dir, env, harness.Binary(), "hook", hook, "claude")
	_, err := io.WriteString(process.Stdin, event)
	must(t, err)
	result := process.Wait()
	equal(t, "exit code", result.Code, 0)
	return gjson.Get(result.Stdout, "reason").Str + gjson.Get(result.Stdout, "hookSpecificOutput.additionalContext").Str
}

func TestWithNoServerTheStopHookSpeaksOnceOfASessionsOwnUnverifiedChanges(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	repo.Write("majordomus.yaml", agentsConfig)
	repo.Commit("Open the shop")
	held := func(event string) bool { return strings.Contains(agentHook(t, repo.Dir, "stop", event), turnedBack) }

	equal(t, "the brief names the check", strings.Contains(agentHook(t, repo.Dir, "start", hookSession), turnedBack), true)
	equal(t, "held after only reading", held(hookSession), false)

	repo.Write("prices.txt", "1")
	repo.Commit("Set a price")
	agentHook(t, repo.Dir, "start", `{"session_id": "one", "source": "compact"}`)
	equal(t, "held in a session that was not seen to start", held(`{"session_id": "two"}`), false)
	equal(t, "held after a change", held(hookSession), true)
	repo.Write("prices.txt", "2")
	equal(t, "held twice in a row", held(hookSession), false)
	equal(t, "held after a turn with no change", held(hookSession), false)

	repo.Write("prices.txt", "3")
	equal(t, "held while a hook holds it", held(`{"session_id": "one", "stop_hook_active": true}`), false)
	repo.Write("prices.txt", "4")
	equal(t, "exit code of verify", harness.CLI(t, repo.Dir, "verify").Code, 0)
	equal(t, "held after verify", held(hookSession), false)
	repo.Write("prices.txt", "5")
	equal(t, "held after a later turn's change", held(hookSession), true)
}

func TestTheStopHookGoesByTheTasksGateAndRunsNothing(t *testing.T) {
	t.Parallel()
	p := newProject(t, "commands:\n  test: {run: 'true'}\n  lint: {run: 'true'}\nverify: [test]\ngates:\n  done: {verify: [lint]}\ntasks: {gate: done}\n")
	agentHook(t, p.repo.Dir, "start", hookSession)
	p.repo.Write("prices.txt", "1")

	said := agentHook(t, p.repo.Dir, "stop", hookSession)

	if !strings.Contains(said, "Without proof: lint.") || !strings.Contains(said, "`majordomus verify --gate done`") {
		t.Errorf("want the gate's check and its command, got %q", said)
	}
	equal(t, "executions", p.list(""), nil)
}

func TestHooksThatCannotTellSayNothing(t *testing.T) {
	t.Parallel()
	away := newProject(t, agentsConfig)
	away.Stop()
	configured := func(config string) string {
		repo := gittest.New(t)
		repo.Write("majordomus.yaml", config)
		return repo.Dir
	}
	for name, test := range map[string]struct{ dir, event, url string }{
		"the server is away":    {away.repo.Dir, hookSession, away.URL},
		"nothing is configured": {gittest.New(t).Dir, hookSession, ""},
		"there is no checkout":  {t.TempDir(), hookSession, ""},
		"the file is broken":    {configured("commands: ["), hookSession, ""},
		"the input is no JSON":  {configured(agentsConfig), "hello", ""},
	} {
		t.Run(name, func(t *testing.T) {
			equal(t, "at the start", agentHook(t, test.dir, "start", test.event, "MAJORDOMUS_URL="+test.url), "")
			must(t, os.WriteFile(filepath.Join(test.dir, "prices.txt"), nil, 0o600))
			equal(t, "at the stop", agentHook(t, test.dir, "stop", test.event, "MAJORDOMUS_URL="+test.url), "")
		})
	}
}

func TestAWrittenHookPassesWhereTheProgramIsMissing(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	equal(t, "exit code of init", harness.CLI(t, repo.Dir, "init", "--agents=claude").Code, 0)
	command := gjson.Get(readFile(t, repo.Dir, ".claude/settings.json"), "hooks.Stop.0.hooks.0.command").Str

	equal(t, "result", harness.Begin(t, repo.Dir, []string{"PATH=" + t.TempDir()}, "/bin/sh", "-c", command).Wait(), harness.Result{})
}

func TestInitWithAgentsSaysOnceWhatComesNext(t *testing.T) {
	t.Parallel()
	repo := gittest.New(t)
	first := harness.CLI(t, repo.Dir, "init", "--agents=claude").Stderr
	equal(t, "next steps beside a new majordomus.yaml", strings.Count(first, "Next:"), 1)
	contains(t, first, "run `majordomus verify`.\nCommit the other files too")
	second := harness.CLI(t, repo.Dir, "init", "--agents=codex").Stderr
	equal(t, "next steps beside an old one", strings.Count(second, "Next:"), 1)
	contains(t, second, "Next: commit these files")
}

func TestInitTakesAgentsNamesInEachForm(t *testing.T) {
	t.Parallel()
	for args, want := range map[string]string{
		"--agents":              ".claude .codex .gemini",
		"--agents claude,codex": ".claude .codex",
		"--agents codex gemini": ".codex .gemini",
		"--agents=gemini":       ".gemini",
		"--agents claude,vim":   "",
		"claude":                "",
	} {
		repo := gittest.New(t)
		result := harness.CLI(t, repo.Dir, append([]string{"init"}, strings.Fields(args)...)...)
		var made []string
		for _, folder := range []string{".claude", ".codex", ".gemini"} {
			if _, err := os.Stat(filepath.Join(repo.Dir, folder)); err == nil {
				made = append(made, folder)
			}
		}
		equal(t, "folders after "+args, strings.Join(made, " "), want)
		equal(t, "success of "+args, result.Code == 0, want != "")
	}
}

package scaffold_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/local/scaffold"
)

func addHook(t *testing.T, root string, want scaffold.HookState) *scaffold.Hook {
	t.Helper()
	hook, err := scaffold.AddHook(t.Context(), root)
	if err != nil || hook.State != want {
		t.Fatalf("got %+v, %v; want it %s", hook, err, want)
	}
	return hook
}

func TestTheHookGoesWhereGitLooksForIt(t *testing.T) {
	repo := files{}.repository(t)
	repo.Commit("Begin")
	linked := filepath.Join(t.TempDir(), "linked")
	repo.Git("worktree", "add", "--quiet", linked)

	equal(t, "from a linked worktree", addHook(t, linked, scaffold.HookWritten).Path, filepath.Join(repo.Dir, ".git/hooks/pre-push"))
	addHook(t, repo.Dir, scaffold.HookPresent)

	repo.Git("config", "core.hooksPath", "tools/hooks")
	moved := addHook(t, repo.Dir, scaffold.HookWritten).Path
	equal(t, "with core.hooksPath", moved, filepath.Join(repo.Dir, "tools/hooks/pre-push"))
	if err := os.Chmod(moved, 0o600); err != nil {
		t.Fatal(err)
	}
	addHook(t, repo.Dir, scaffold.HookDisabled)
}

func TestAHookThatIsThereStaysAndStillGetsTheRefsAfterOurLines(t *testing.T) {
	const theirs = "# majordomus pre-push, one day\nsed 's/^/theirs: /'\n"
	repo := files{".git/hooks/pre-push": theirs}.repository(t)
	hook := addHook(t, repo.Dir, scaffold.HookForeign)
	equal(t, "their hook", read(t, hook.Path), theirs)

	for answer, want := range map[string]string{"true": "ours: a $b\nours: c\ntheirs: a $b\ntheirs: c\n", "false": "ours: a $b\nours: c\n"} {
		shell := exec.CommandContext(t.Context(), "sh", "-c", "majordomus() { sed 's/^/ours: /'; "+answer+"; }\n"+hook.Add+theirs)
		shell.Stdin = strings.NewReader("a $b\nc\n")
		out, err := shell.Output()
		if string(out) != want || (err == nil) != (answer == "true") {
			t.Errorf("with the answer %s it printed %q, %v", answer, out, err)
		}
	}
}

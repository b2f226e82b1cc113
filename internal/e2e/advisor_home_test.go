package e2e

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/e2e/mockmodel"
)

func homeIn(env []string) string {
	i := slices.IndexFunc(env, func(pair string) bool { return strings.HasPrefix(pair, "HOME=") })
	return strings.TrimPrefix(env[i], "HOME=")
}

func TestRealClientsNeitherSendTheUsersInstructionsNorKeepTheQuestion(t *testing.T) {
	t.Parallel()
	const private, question = "for-my-eyes-only", "Is the till too slow?"
	const skill = "---\nname: mine\ndescription: " + private + "\n---\nDo it.\n"
	for _, client := range []string{"codex", "gemini"} {
		t.Run(client, func(t *testing.T) {
			t.Parallel()
			model := mockmodel.Start(t, mockmodel.Reply{Text: mockAnswer})
			advisor, env := realAdvisor(t, client, model)
			home := homeIn(env)
			for name, text := range map[string]string{
				"AGENTS.md": private, "AGENTS.override.md": private, ".gemini/GEMINI.md": private,
				"skills/mine/SKILL.md": skill, ".agents/skills/mine/SKILL.md": skill, ".gemini/skills/mine/SKILL.md": skill,
			} {
				path := filepath.Join(home, name)
				must(t, os.MkdirAll(filepath.Dir(path), 0o700))
				must(t, os.WriteFile(path, []byte(text), 0o600))
			}
			p := newProject(t, advisor, harness.Env(env...))

			succeeded(t, p.Run("advisor.consult", `{"question": "`+question+`"}`))

			for _, unwanted := range []string{private, "spawn_agent"} {
				if strings.Contains(model.Requests()[0].Body, unwanted) {
					t.Errorf("the model was sent %s", unwanted)
				}
			}
			must(t, filepath.WalkDir(home, func(path string, entry fs.DirEntry, err error) error {
				if err == nil && entry.Type().IsRegular() && strings.Contains(readFile(t, home, strings.TrimPrefix(path, home)), question) {
					t.Errorf("%s keeps the question", path)
				}
				return err
			}))
		})
	}
}

package adapter

import (
	"os"
	"path/filepath"
	"testing"
)

func TestAClientSharesItsUsersLoginAndNoInstructions(t *testing.T) {
	t.Parallel()
	for _, test := range []struct{ adapter, variable, folder, lent, login, instructions string }{
		{CodexExec, "HOME", ".codex", "$CODEX_HOME", "auth.json", "AGENTS.md"},
		{CodexExec, "CODEX_HOME", "", "$CODEX_HOME", "auth.json", "AGENTS.md"},
		{GeminiCLI, "HOME", ".gemini", "$GEMINI_CLI_HOME/.gemini", "oauth_creds.json", "GEMINI.md"},
		{GeminiCLI, "GEMINI_CLI_HOME", ".gemini", "$GEMINI_CLI_HOME/.gemini", "oauth_creds.json", "GEMINI.md"},
	} {
		f := newFake(t, test.adapter, `cd "`+test.lent+`" && cat *.md `+test.login+` > "$SEEN/read" 2>/dev/null; echo renewed > "`+test.lent+`/`+test.login+`"`)
		f.Env = append(f.Env, test.variable+"="+f.Dir)
		own := filepath.Join(f.Dir, test.folder)
		if err := os.MkdirAll(own, 0o700); err != nil {
			t.Fatal(err)
		}
		for name, text := range map[string]string{test.login: "signed in", test.instructions: "private"} {
			if err := os.WriteFile(filepath.Join(own, name), []byte(text), 0o600); err != nil {
				t.Fatal(err)
			}
		}

		f.expect(t.Context(), Empty)

		if read, login := f.seen("read"), f.seen(filepath.Join(test.folder, test.login)); read != "signed in" || login != "renewed" {
			t.Errorf("%s by %s: it read %q, and left the login as %q", test.adapter, test.variable, read, login)
		}
	}
}

package e2e

import (
	"os"
	"path/filepath"
	"testing"
)

const promptingCommands = `
verify: [ask]
commands:
  ask: {run: 'read answer </dev/tty || { echo nobody to ask; exit 3; }'}
  ask-in-own-group: {run: [timeout, 1h, sh, -c, 'read answer </dev/tty || exit 4']}
  no-interpreter: {run: [./script]}
`

func TestPromptFailsAtOnceUnderAServerInATerminal(t *testing.T) {
	t.Parallel()
	p := newProject(t, promptingCommands)
	l := p.laptop("")
	must(t, os.WriteFile(filepath.Join(l.Dir, "script"), []byte("#!/absent\n"), 0o700))
	serving := l.console()
	serving.typeAndSee("unset MAJORDOMUS_URL; majordomus serve --listen 127.0.0.1:0\n", "serving")

	c := l.console()
	c.typeAndSee("unset MAJORDOMUS_URL; majordomus run ask; echo code=$?\n", "nobody to ask")
	c.typeAndSee("", "code=3")
	c.typeAndSee("majordomus run ask-in-own-group; echo code=$?\n", "code=4")
	c.typeAndSee("majordomus run no-interpreter\n", "needs an interpreter")

	serving.typeAndSee("\x03", "stopping")
	serving.typeAndSee("", "ready> ")
}

func TestPromptFailsAtOnceUnderVerify(t *testing.T) {
	t.Parallel()
	c := newProject(t, promptingCommands).laptop("").console()
	c.typeAndSee("majordomus verify; echo code=$?\n", "nobody to ask")
	c.typeAndSee("", "code=10")
}

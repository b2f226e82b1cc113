package e2e

import (
	"fmt"
	"io"
	"os"
	"os/exec"
	"slices"
	"strings"
	"testing"

	"github.com/creack/pty"

	"github.com/majordomus/majordomus/internal/execution"
)

// console is an interactive shell on a terminal of its own.
type console struct {
	t      *testing.T
	keys   io.Writer
	output chan string
	unread string
}

func (l *laptop) console() *console {
	shell := exec.CommandContext(l.t.Context(), "bash", "--norc", "--noediting", "-i")
	shell.Dir, shell.Env = l.Dir, slices.Concat(os.Environ(), l.env, []string{"PS1=ready> ", "HISTFILE="})
	terminal, err := pty.StartWithSize(shell, &pty.Winsize{Rows: 24, Cols: 120})
	must(l.t, err)
	l.t.Cleanup(func() {
		terminal.Close()
		_ = shell.Wait()
	})
	c := &console{t: l.t, keys: terminal, output: make(chan string, 10_000)}
	go func() {
		buffer := make([]byte, 4096)
		for n, err := terminal.Read(buffer); err == nil; n, err = terminal.Read(buffer) {
			c.output <- string(buffer[:n])
		}
	}()
	return c
}

// typeAndSee presses keys, and waits until the screen shows text.
func (c *console) typeAndSee(keys, text string) {
	c.t.Helper()
	_, err := io.WriteString(c.keys, keys)
	must(c.t, err)
	for !strings.Contains(c.unread, text) {
		c.unread += receive(c.t, fmt.Sprintf("%q after %q", text, c.unread), c.output)
	}
	_, c.unread, _ = strings.Cut(c.unread, text)
}

func TestExecLendsItsTerminal(t *testing.T) {
	t.Parallel()
	p := newProject(t, `
commands:
  ask: {run: 'test -t 1 && echo on a screen; echo name?; read name; echo "hello, $name"'}
  stubborn: {run: 'trap "exit 0" INT; echo waiting; read _'}
`)
	c := p.laptop("").console()
	c.typeAndSee("majordomus exec ask\n", "name?")
	c.typeAndSee("\x1a", "Stopped")
	c.typeAndSee("fg\n", "exec ask")
	c.typeAndSee("shop\n", "Evidence")
	equal(t, "the log", p.Log(p.list("")[0]), "on a screen\nname?\nhello, shop\n")

	c.typeAndSee("majordomus exec ask | cat\n", "name?")
	c.typeAndSee("pipe\n", "Evidence")
	equal(t, "the log behind a pipe", p.Log(p.list("")[0]), "name?\nhello, pipe\n")

	c.typeAndSee("majordomus exec stubborn\n", "waiting")
	c.typeAndSee("\x03", "ready> ")
	c.typeAndSee("echo code=$?\n", "code=130")
	equal(t, "a run that answers Ctrl-C with exit code 0", p.get(p.list("")[0]).State, execution.Cancelled)

	c.typeAndSee("bash -c 'majordomus exec stubborn; exit 7'\n", "waiting")
	c.typeAndSee("\x03", "ready> ")
	c.typeAndSee("echo script=$?\n", "script=130")
}

package e2e

import (
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/e2e/harness"
)

const alternatingCommands = `
x-run: &run 'for i in $(seq 200); do echo step; echo oops >&2; done'
commands:
  plain: {run: *run}
  merged: {run: *run, streams: merged}
  after-merged: {run: echo own >&2, needs: [merged]}
  paged: {run: 'test -t 2 && seq 100 | ${PAGER:-less}', streams: merged}
`

var alternation = strings.Repeat("step\noops\n", 200)

func TestExecKeepsTheOrderOfStreamsThatItsCallerMerged(t *testing.T) {
	t.Parallel()
	p := newProject(t, alternatingCommands)
	l := p.laptop("")
	file := "FILE=" + t.TempDir() + "/output"
	for _, line := range []string{`majordomus exec plain >"$FILE" 2>&1; cat "$FILE"`, "majordomus exec plain 2>&1 | cat"} {
		contains(t, harness.Begin(t, l.Dir, l.with(file).env, "sh", "-c", line).Wait().Stdout, alternation)
		equal(t, "the log", p.Log(p.list("")[0]), alternation)
	}
	equal(t, "stdout where they are apart", l.exits(0, "exec", "plain").Stdout, strings.Repeat("step\n", 200))
}

func TestMergedStreamsAreLoggedInOrder(t *testing.T) {
	t.Parallel()
	p := newProject(t, alternatingCommands)
	equal(t, "the server's log", p.Log(p.Run("command.merged", "").ID), alternation)

	l := p.laptop("")
	equal(t, "exec's stdout", l.exits(0, "exec", "merged").Stdout, alternation)
	equal(t, "exec's log", p.Log(p.list("")[0]), alternation)
	equal(t, "stdout where only a need is merged", l.exits(0, "exec", "after-merged").Stdout, alternation)
}

func TestMergedStreamsAtATerminalStartNoPager(t *testing.T) {
	t.Parallel()
	c := newProject(t, alternatingCommands).laptop("").console()
	c.typeAndSee("PAGER=less majordomus exec paged; echo code=$?\n", "code=0")
}

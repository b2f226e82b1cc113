package e2e

import (
	"context"
	"errors"
	"io"
	"os/exec"
	"strings"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/ledger"
)

// longLedger has equal lines on both sides of the cut, which must not be merged.
var longLedger = decisions(0, 6000) + decisions(0, 6000) + decisions(6000, 8000)

// halfImport is `ledger import` that has been sent half of longLedger, up to
// the middle of a line, and waits for the rest.
type halfImport struct {
	*exec.Cmd
	id, rest string
	stdin    io.WriteCloser
	output   strings.Builder
}

// importHalf returns once the server has committed some of the lines.
func (p *project) importHalf() *halfImport {
	p.t.Helper()
	ctx, cancel := context.WithTimeout(p.t.Context(), 90*time.Second)
	p.t.Cleanup(cancel)
	cut := len(longLedger)/2 + 10
	h := &halfImport{Cmd: exec.CommandContext(ctx, harness.Binary(), "ledger", "import"), rest: longLedger[cut:]}
	h.Dir, h.Stdout, h.Stderr = p.Dir, &h.output, &h.output
	var err error
	h.stdin, err = h.StdinPipe()
	must(p.t, err)
	must(p.t, h.Start())
	_, err = io.WriteString(h.stdin, longLedger[:cut])
	must(p.t, err)

	for h.id == "" && ctx.Err() == nil {
		h.id = strings.Join(p.list("capability=ledger.import"), "")
	}
	committed := errors.New("committed")
	if err := p.Client.Follow(ctx, h.id, func(event client.Event) error {
		if event.Value.Type == execution.EventProgress {
			return committed
		}
		return nil
	}); !errors.Is(err, committed) {
		p.t.Fatalf("the import made no progress: %v", err)
	}
	return h
}

// importAgain checks that a second import completes the first.
func (p *project) importAgain() {
	p.t.Helper()
	p.repo.Write("long.jsonl", longLedger)
	x := decode[execution.Execution](p.t, p.exits(0, "ledger", "import", "long.jsonl", "--json").Stdout)
	if counts := decode[ledger.ImportOutput](p.t, x.Output); counts.Imported == 0 || counts.Duplicates == 0 {
		p.t.Fatalf("the first import did not end half-way: %+v", counts)
	}
	equal(p.t, "ledger", p.exits(0, "ledger", "export").Stdout, longLedger)
	p.exits(0, "history", "--validate") // the line that was cut is no damage
}

func TestAnImportWhoseServerWasKilledIsCompletedByTheNext(t *testing.T) {
	t.Parallel()
	p := newProject(t, nothingToDo)
	h := p.importHalf()
	p.Kill()
	must(t, h.stdin.Close())
	_ = h.Wait()
	equal(t, "exit code", h.ProcessState.ExitCode(), 13)
	equal(t, "remedy in "+h.output.String(), strings.Contains(h.output.String(), "Import stdin again"), true)

	p.Restart()
	failedWith(t, p.get(h.id), fault.Interrupted)
	p.importAgain()
}

func TestAnImportWhoseClientWasKilledIsCompletedByTheNext(t *testing.T) {
	t.Parallel()
	p := newProject(t, nothingToDo)
	h := p.importHalf()
	must(t, h.Process.Kill())
	_ = h.Wait()
	equal(t, "state", p.Wait(h.id).State, execution.Failed)
	p.importAgain()
}

func TestExecutionsRunDuringAnImport(t *testing.T) {
	t.Parallel()
	p := newProject(t, nothingToDo)
	h := p.importHalf()
	succeeded(t, p.Run("command.nothing", ""))
	equal(t, "the import", p.get(h.id).State, execution.Running)

	_, err := io.WriteString(h.stdin, h.rest)
	must(t, errors.Join(err, h.stdin.Close(), h.Wait()))
	equal(t, "output", h.output.String(), "stdin: 14000 imported, 0 duplicates, 0 damaged\n")
	equal(t, "lines", strings.Count(p.exits(0, "ledger", "export").Stdout, "\n"), 14001)
}

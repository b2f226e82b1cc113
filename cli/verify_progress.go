package cli

import (
	"cmp"
	"fmt"
	"io"
	"math"
	"os"
	"sync"
	"time"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/local/verify"
	"github.com/majordomus/majordomus/internal/process"
)

// stillRunning is how often a check that takes long says so.
const stillRunning = 30 * time.Second

// verifyProgress tells on stderr what `verify` runs. It holds each check's output back, and prints that of one that fails.
type verifyProgress struct {
	*app
	mu             sync.Mutex
	started, total int
	running        map[string]*heldCheck
	// told has the diagnostics that have been printed.
	told map[execution.Diagnostic]bool
}

type heldCheck struct {
	// output is nil where no temporary file can be made. The output then passes through.
	output *os.File
	ended  chan struct{}
}

// Planned implements verify.Observer.
func (p *verifyProgress) Planned(names []string) {
	p.total, p.running = len(names), map[string]*heldCheck{}
	p.told = map[execution.Diagnostic]bool{}
}

// Starting implements verify.Observer.
func (p *verifyProgress) Starting(name string) func(*process.Spec) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.started++
	p.note(terminal.Dim.Of(fmt.Sprintf("[%d/%d] ", p.started, p.total)), terminal.Bold.Of(name))

	check := &heldCheck{ended: make(chan struct{})}
	p.running[name] = check
	var held io.Writer = p.err
	if file, err := os.CreateTemp("", "majordomus-check-"); err == nil {
		_ = os.Remove(file.Name()) // it lives on while it is open
		check.output, held = file, file
	}
	go p.remind(name, check.ended)
	return func(spec *process.Spec) {
		spec.Stdout = io.MultiWriter(spec.Stdout, neverFailing{held, func() {}})
		spec.Stderr = io.MultiWriter(spec.Stderr, neverFailing{held, func() {}})
	}
}

func (p *verifyProgress) remind(name string, ended <-chan struct{}) {
	for began := time.Now(); ; {
		select {
		case <-ended:
			return
		case <-time.After(stillRunning):
			p.note(terminal.Dim.Of(fmt.Sprintf("  %s is still running, after %s", name, time.Since(began).Round(time.Second))))
		}
	}
}

// Ended implements verify.Observer.
func (p *verifyProgress) Ended(name string, run verify.Run) {
	p.mu.Lock()
	defer p.mu.Unlock()
	check, x := p.running[name], run.Execution
	close(check.ended)
	defer check.output.Close()
	if run.NotStarted != nil {
		p.printProblem(terminal.Red.Of("  "+name+" cannot start: "), run.NotStarted.Error(), fault.From(run.NotStarted).Suggestion)
		return
	}
	if x.State == execution.Failed && check.output != nil {
		_, _ = io.Copy(p.err, io.NewSectionReader(check.output, 0, math.MaxInt64)) // the record has the log too
		p.err.EndLine()
	}
	took := duration(*cmp.Or(x.DurationMS, new(int64)))
	p.note(terminal.Plain.Of("  "), stateBadge(x.State), terminal.Plain.Of(" in "+took+": "+name))
	p.printDiagnostics(x)
	if run.Undelivered != nil {
		p.warn("its report was not delivered: "+fault.From(run.Undelivered).Message, "It goes up with the next `majordomus verify` or `exec --flush`.")
	}
}

func (p *verifyProgress) printDiagnostics(x execution.Execution) {
	for _, diagnostic := range x.Diagnostics {
		switch diagnostic.Code {
		case "not_watched", "inputs_match_nothing": // concludeVerify prints these
		case "undeclared_reads": // concludeVerify prints this for a pass
			if x.State != execution.Succeeded {
				p.printDiagnostic(diagnostic)
			}
		case "lfs_pointers", "no_commit", "no_repository", "git_missing", "dirty_submodule", "hidden_edits", "unreadable_files":
			// These are about the checkout, and so the same after every check.
			if !p.told[diagnostic] {
				p.printDiagnostic(diagnostic)
			}
			p.told[diagnostic] = true
		default:
			p.printDiagnostic(diagnostic)
		}
	}
}

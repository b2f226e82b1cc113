package e2e

import (
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/majordomus/majordomus/internal/execution"
)

const interruptedCommands = `
verify: [hold]
commands:
  hold: {run: 'trap "echo got INT; exit 1" INT; trap "echo got TERM; exit 1" TERM; echo holding; while :; do sleep 0.05; done'}
`

func TestSignalReachesTheCommandAsItCame(t *testing.T) {
	t.Parallel()
	for _, verb := range []string{"exec", "verify"} {
		for signal, want := range map[syscall.Signal]string{syscall.SIGINT: "got INT", syscall.SIGTERM: "got TERM"} {
			p := newProject(t, interruptedCommands)
			running := p.laptop("").begin(verb, "hold")
			id := p.awaitRun("state=running")
			p.AwaitLog(id, "holding")
			running.Signal(signal)
			exited(t, running.Wait(), 130)
			contains(t, p.Log(id), want)
			equal(t, "its state", p.get(id).State, execution.Cancelled)
		}
	}
}

func TestCtrlCEndsTheLoopThatCalled(t *testing.T) {
	t.Parallel()
	for name, line := range map[string]string{
		"exec at a prompt":   "for i in 1 2; do majordomus exec hold; done",
		"exec with no stdin": "for i in 1 2; do majordomus exec hold </dev/null; done",
		"exec in a script":   "bash -c 'for i in 1 2; do majordomus exec hold </dev/null; done'",
		"verify at a prompt": "for i in 1 2; do majordomus verify; done",
		"verify in a script": "bash -c 'for i in 1 2; do majordomus verify; done'",
		"run in a script":    "bash -c 'for i in 1 2; do majordomus run hold; done'",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			p := newProject(t, interruptedCommands)
			c := p.laptop("").console()
			c.typeAndSee("", "ready> ")
			c.typeAndSee(line+"\n", "")
			p.AwaitLog(p.awaitRun("state=running"), "holding")
			c.typeAndSee("\x03", "ready> ")
			c.typeAndSee("echo code=$?\n", "code=130")
			equal(t, "the runs", len(p.list("")), 1)
		})
	}
}

func TestCtrlCReachesACommandInAGitHook(t *testing.T) {
	t.Parallel()
	p := newProject(t, interruptedCommands)
	l := p.laptop("")
	hooks := t.TempDir()
	must(t, os.WriteFile(filepath.Join(hooks, "pre-commit"), []byte("#!/bin/sh\nmajordomus exec hold\n"), 0o700))
	l.Git("config", "core.hooksPath", hooks)
	c := l.console()
	c.typeAndSee("git commit --allow-empty -m Nothing\n", "holding")
	c.typeAndSee("\x03", "got INT")
	equal(t, "its state", p.Wait(p.awaitRun("")).State, execution.Cancelled)
}

func TestCleanUpAfterCtrlCMayOutlastTheCommand(t *testing.T) {
	t.Parallel()
	// The sleep is the slowness under test. `cat` stands for a wrapper that Ctrl-C ends at once.
	c := newProject(t, `
commands:
  tidy: {run: [bash, -c, 'exec cat <(trap "sleep 0.6; echo tidied >&2; exit" INT; echo holding; while :; do sleep 0.05; done)']}
`).laptop("").console()
	c.typeAndSee("majordomus exec tidy\n", "holding")
	c.typeAndSee("\x03", "tidied")
	c.typeAndSee("", "cancelled")
}

package adapter

import (
	"context"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"unicode/utf8"
)

// fakeClient notes how it was called in $SEEN, leaves a child and a temporary
// file behind as real clients do, and then runs $SCRIPT.
const fakeClient = `#!/bin/sh
printf '%s\n' "$@" > "$SEEN/args"
cat > "$SEEN/stdin"
echo "$TMPDIR" > "$SEEN/tmp"
ls -A > "$SEEN/listing"
touch "$TMPDIR/litter"
sleep 600 >/dev/null 2>&1 &
echo $$ $! > "$SEEN/pids"
for arg; do
	case $previous in
	-o) OUT=$arg ;;
	--output-schema) cp "$arg" "$SEEN/schema" ;;
	--policy) cp "$arg" "$SEEN/policy" ;;
	esac
	previous=$arg
done
hang() { trap 'exit 0' TERM; echo > "$SEEN/ready"; wait; }
eval "$SCRIPT"
`

// programs holds the fake under both names. It is written before any test
// forks, or running it could fail with "text file busy".
var programs string

func TestMain(m *testing.M) {
	var err error
	if programs, err = os.MkdirTemp("", "clients"); err != nil {
		panic(err)
	}
	defer func() { _ = os.RemoveAll(programs) }()
	for _, c := range clients {
		if err := os.WriteFile(filepath.Join(programs, c.program()), []byte(fakeClient), 0o700); err != nil {
			panic(err)
		}
	}
	m.Run()
}

type fake struct {
	Request
	t *testing.T
}

func newFake(t *testing.T, adapter, script string) *fake {
	t.Helper()
	dir := t.TempDir()
	if err := syscall.Mkfifo(filepath.Join(dir, "ready"), 0o600); err != nil {
		t.Fatal(err)
	}
	return &fake{t: t, Request: Request{
		Adapter: adapter, Prompt: "Is the plan sound?", Dir: dir,
		Env: []string{"PATH=" + programs + ":" + os.Getenv("PATH"), "SEEN=" + dir, "SCRIPT=" + script},
	}}
}

// answering is a fake whose final message is message.
func answering(t *testing.T, adapter, message string) *fake {
	t.Helper()
	f := newFake(t, adapter, `cp "$SEEN/reply" "$OUT"`)
	if adapter == GeminiCLI {
		f = newFake(t, adapter, `echo Loaded credentials.; cat "$SEEN/reply"`)
		encoded, _ := json.MarshalIndent(map[string]string{"response": message}, "", "  ")
		message = string(encoded)
	}
	if err := os.WriteFile(filepath.Join(f.Dir, "reply"), []byte(message), 0o600); err != nil {
		t.Fatal(err)
	}
	return f
}

func (f *fake) seen(name string) string {
	f.t.Helper()
	content, err := os.ReadFile(filepath.Join(f.Dir, name))
	if err != nil {
		f.t.Fatal(err)
	}
	return strings.TrimSpace(string(content))
}

// expect makes the call, and checks its status and what holds for every call.
func (f *fake) expect(ctx context.Context, want Status) Consultation {
	f.t.Helper()
	got := Ask(ctx, f.Request)
	if got.Status != want || (got.Answer != nil) != (want == Completed) || (got.Diagnostic == "") != (want == Completed) {
		f.t.Fatalf("got %+v, want %s", got, want)
	}
	if utf8.RuneCountInString(got.Diagnostic) > 300 || strings.ContainsAny(got.Diagnostic, "\r\n\x1b") {
		f.t.Errorf("the diagnostic is not one short line: %q", got.Diagnostic)
	}
	if _, err := os.Stat(filepath.Dir(f.seen("tmp"))); !os.IsNotExist(err) {
		f.t.Errorf("the call's folder remains: %v", err)
	}
	for pid := range strings.FieldsSeq(f.seen("pids")) {
		state, err := exec.CommandContext(f.t.Context(), "ps", "-o", "stat=", "-p", pid).Output()
		if _, gone := err.(*exec.ExitError); !gone && !strings.HasPrefix(strings.TrimSpace(string(state)), "Z") { //nolint:errorlint // Output does not wrap it
			f.t.Errorf("process %s may remain: %q, %v", pid, state, err)
		}
	}
	return got
}

// whenHanging ends with reason once the client hangs, so no test races a clock.
func (f *fake) whenHanging(reason error) context.Context {
	ctx := &ending{Context: context.Background(), done: make(chan struct{}), reason: reason}
	go func() {
		_, _ = os.ReadFile(filepath.Join(f.Dir, "ready"))
		close(ctx.done)
	}()
	return ctx
}

type ending struct {
	context.Context
	done   chan struct{}
	reason error
}

func (e *ending) Done() <-chan struct{} { return e.done }

func (e *ending) Err() error {
	select {
	case <-e.done:
		return e.reason
	default:
		return nil
	}
}

func forEachAdapter(t *testing.T, test func(t *testing.T, adapter string)) {
	t.Helper()
	t.Parallel()
	for adapter := range clients {
		t.Run(adapter, func(t *testing.T) {
			t.Parallel()
			test(t, adapter)
		})
	}
}

// say is a command that prints lines as they are.
func say(lines ...string) string {
	return "printf '%s\\n' '" + strings.ReplaceAll(strings.Join(lines, "\n"), "'", `'\''`) + "'"
}

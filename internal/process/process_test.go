package process_test

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"runtime/debug"
	"strings"
	"syscall"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/majordomus/majordomus/internal/process"
)

// The test binary doubles as a server, and as a process that leaves its group.
func TestMain(m *testing.M) {
	switch os.Getenv("ACT_AS") {
	case "server":
		signal.Ignore(syscall.SIGINT, syscall.SIGHUP, syscall.SIGPIPE)
		spec := shell(os.Args[1])
		spec.Stdout = os.Stdout
		code, _ := process.Run(context.Background(), spec)
		syscall.Exit(code)
	case "escapee":
		if _, err := syscall.Setsid(); err != nil {
			panic(err)
		}
		fmt.Println(os.Getpid())
		_ = os.WriteFile("escaped", nil, 0o600)
		for os.Args[1] == "chatty" {
			fmt.Println("chatter")
		}
		time.Sleep(time.Minute)
	default:
		goleak.VerifyTestMain(m)
	}
}

func shell(script string) process.Spec {
	self, _ := os.Executable()
	return process.Spec{Argv: []string{"sh", "-c", script}, Env: []string{"PATH=" + os.Getenv("PATH"), "SELF=" + self}}
}

type writerFunc func([]byte)

func (f writerFunc) Write(p []byte) (int, error) { f(p); return len(p), nil }

func run(t *testing.T, spec process.Spec) (int, string) {
	t.Helper()
	var out bytes.Buffer
	spec.Stdout = &out
	code, err := process.Run(t.Context(), spec)
	if err != nil {
		t.Fatal(err)
	}
	return code, out.String()
}

// cancelOnOutput cancels the run at its first output.
func cancelOnOutput(t *testing.T, spec process.Spec) (int, string) {
	t.Helper()
	cause := errors.New("enough")
	ctx, cancel := context.WithCancelCause(t.Context())
	defer cancel(nil)
	var out bytes.Buffer
	spec.Stdout = writerFunc(func(p []byte) { out.Write(p); cancel(cause) })
	code, err := process.Run(ctx, spec)
	if !errors.Is(err, cause) {
		t.Fatalf("got the error %v, want the context's cause", err)
	}
	return code, out.String()
}

// tether opens a FIFO, "tether", in a new folder. The function fails the test
// unless every process that opened it dies.
func tether(t *testing.T) (dir string, awaitDeaths func()) {
	t.Helper()
	dir = t.TempDir()
	path := filepath.Join(dir, "tether")
	if err := syscall.Mkfifo(path, 0o600); err != nil {
		t.Fatal(err)
	}
	released := make(chan error, 1)
	go func() {
		_, err := os.ReadFile(path)
		released <- err
	}()
	return dir, func() {
		t.Helper()
		select {
		case err := <-released:
			if err != nil {
				t.Error(err)
			}
		case <-time.After(30 * time.Second):
			t.Error("a process of the group lives on")
		}
	}
}

func TestExitCodes(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]int{"true": 0, "exit 3": 3, "kill -9 $$": 137, "kill 0": 143, "kill -9 0": 137} {
		if code, _ := run(t, shell(script)); code != want {
			t.Errorf("%s: got %d, want %d", script, code, want)
		}
	}
}

func TestStreamsGoWhereTheyAreSent(t *testing.T) {
	t.Parallel()
	var stderr, both bytes.Buffer
	spec := shell("cat; echo 2 >&2; echo 3")
	spec.Stderr = &stderr
	if _, out := run(t, spec); out != "3\n" || stderr.String() != "2\n" {
		t.Errorf("got %q and %q", out, &stderr)
	}
	spec.Stdin, spec.Stdout, spec.Stderr = strings.NewReader("1\n"), &both, &both
	if _, err := process.Run(t.Context(), spec); err != nil || both.String() != "1\n2\n3\n" {
		t.Errorf("one writer for both got %q, %v", &both, err)
	}
}

func TestNoEnvironmentIsInherited(t *testing.T) {
	t.Parallel()
	if _, out := run(t, process.Spec{Argv: []string{"env"}}); out != "" {
		t.Errorf("got %q", out)
	}
}

func TestProgramIsFoundAsTheChildWouldFindIt(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	if err := errors.Join(os.Symlink("/bin/sh", filepath.Join(dir, "tool")), os.WriteFile(filepath.Join(dir, "text"), nil, 0o600)); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]error{
		"tool": nil, "./tool": nil, "sh": exec.ErrNotFound, "./absent": exec.ErrNotFound, "text": fs.ErrPermission, "./text": fs.ErrPermission, "./": fs.ErrPermission,
	} {
		spec := process.Spec{Argv: []string{name}, Dir: dir, Env: []string{"PATH=/bin", "PATH=/absent:" + dir}}
		if _, err := process.Run(t.Context(), spec); !errors.Is(err, want) {
			t.Errorf("%s: got %v, want %v", name, err, want)
		}
	}
}

func TestBackgroundProcessEndsWithItsCommand(t *testing.T) {
	t.Parallel()
	dir, awaitDeaths := tether(t)
	spec := shell("exec 3>tether; trap '' TERM; sleep 600 & echo done")
	spec.Dir, spec.Grace = dir, time.Hour
	if code, out := run(t, spec); code != 0 || out != "done\n" {
		t.Errorf("got %d and %q", code, out)
	}
	awaitDeaths()
}

func TestCancelKillsAGrandchildThatIgnoresSIGTERM(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]int{
		`exec 3>tether; (trap '' TERM; echo ready; sleep 600) & wait`: 143,
		`exec 3>tether; trap '' TERM; sleep 600 & echo ready; wait`:   137,
	} {
		dir, awaitDeaths := tether(t)
		spec := shell(script)
		spec.Dir, spec.Grace = dir, 300*time.Millisecond
		if code, _ := cancelOnOutput(t, spec); code != want {
			t.Errorf("%s: got %d, want %d", script, code, want)
		}
		awaitDeaths()
	}
}

func TestCancelWaitsForCleanUpAndNoLonger(t *testing.T) {
	t.Parallel()
	spec := shell(`(trap 'sleep 0.3; : >tidied; exit' TERM; echo ready; exec >&- 2>&-; while :; do sleep 0.05; done) & wait`)
	spec.Dir, spec.Grace = t.TempDir(), time.Hour
	cancelOnOutput(t, spec)
	if _, err := os.Stat(filepath.Join(spec.Dir, "tidied")); err != nil {
		t.Errorf("the grandchild was cut short: %v", err)
	}
}

func TestCancelReachesACommandThatLeftTheGroup(t *testing.T) {
	t.Parallel()
	spec := shell(`ACT_AS=escapee exec "$SELF" silent`)
	spec.Dir, spec.Grace = t.TempDir(), time.Hour
	if code, _ := cancelOnOutput(t, spec); code != 143 {
		t.Errorf("got %d, want 143", code)
	}
}

func TestNothingStartsOnceCancelled(t *testing.T) {
	t.Parallel()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if code, err := process.Run(ctx, shell("true")); code != -1 || !errors.Is(err, context.Canceled) {
		t.Errorf("got %d, %v", code, err)
	}
}

func TestEscapedProcessCannotHangARun(t *testing.T) {
	t.Parallel()
	for _, manner := range []string{"silent", "chatty"} {
		var out bytes.Buffer
		spec := shell(`ACT_AS=escapee "$SELF" ` + manner + ` & until [ -e escaped ]; do sleep 0.01; done; echo done`)
		spec.Dir = t.TempDir()
		spec.Stdout = writerFunc(func(p []byte) { out.Write(p); time.Sleep(5 * time.Millisecond) })
		code, err := process.Run(t.Context(), spec)
		if code != 0 || err != nil || !strings.Contains(out.String(), "done\n") {
			t.Errorf("%s: got %d, %v and %.40q", manner, code, err, &out)
		}
		var pid int
		if _, err := fmt.Fscan(&out, &pid); err != nil {
			t.Fatal(err)
		}
		if manner == "silent" { // the other dies of SIGPIPE
			_ = syscall.Kill(pid, syscall.SIGKILL)
		}
	}
}

func TestSlowWriterLosesNothing(t *testing.T) {
	t.Parallel()
	var out bytes.Buffer
	spec := shell("echo first; until [ -e stalled ]; do sleep 0.01; done; echo last")
	spec.Dir = t.TempDir()
	spec.Stdout = writerFunc(func(p []byte) {
		if out.Write(p); out.String() == "first\n" {
			_ = os.WriteFile(filepath.Join(spec.Dir, "stalled"), nil, 0o600)
			time.Sleep(600 * time.Millisecond) // the slowness under test: the command ends meanwhile
		}
	})
	if _, err := process.Run(t.Context(), spec); err != nil || out.String() != "first\nlast\n" {
		t.Errorf("got %q, %v", &out, err)
	}
}

func TestLargeOutputArrivesWhole(t *testing.T) {
	t.Parallel()
	for script, want := range map[string]int{"head -c 10000000 /dev/zero": 10_000_000, "yes | head -n 1000000": 2_000_000} {
		if code, out := run(t, shell(script)); code != 0 || len(out) != want {
			t.Errorf("%s: got %d and %d bytes", script, code, len(out))
		}
	}
}

func TestFailingWriterDoesNotBlockTheProgram(t *testing.T) {
	t.Parallel()
	_, broken := io.Pipe()
	_ = broken.Close()
	spec := shell("head -c 1000000 /dev/zero")
	spec.Stdout = broken
	if code, err := process.Run(t.Context(), spec); code != 0 || err != nil {
		t.Errorf("got %d, %v", code, err)
	}
}

func server(t *testing.T, script string) *exec.Cmd {
	self, _ := os.Executable()
	cmd := exec.CommandContext(t.Context(), self, script)
	cmd.Env = append(os.Environ(), "ACT_AS=server")
	return cmd
}

func TestGroupDiesWithTheServer(t *testing.T) {
	t.Parallel()
	dir, awaitDeaths := tether(t)
	cmd := server(t, `exec 3>tether; trap '' TERM HUP; kill 0; sleep 600 & echo ready; wait`)
	cmd.Dir = dir
	out, err := cmd.StdoutPipe()
	if err := errors.Join(err, cmd.Start()); err != nil {
		t.Fatal(err)
	}
	if _, err := bufio.NewReader(out).ReadString('\n'); err != nil {
		t.Fatal(err)
	}
	_ = cmd.Process.Kill()
	_ = cmd.Wait()
	awaitDeaths()
}

func TestIgnoredSignalsAreNotInherited(t *testing.T) {
	t.Parallel()
	for name, want := range map[string]int{"HUP": 129, "INT": 130, "PIPE": 141} {
		cmd := server(t, "kill -s "+name+" $$")
		if _ = cmd.Run(); cmd.ProcessState.ExitCode() != want {
			t.Errorf("SIG%s: got %v, want the code %d", name, cmd.ProcessState, want)
		}
	}
}

func TestNoFileOrZombieIsLeft(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a finalizer would hide a leak
	openFiles := func() (count int) {
		for fd := range 256 {
			if syscall.Fstat(fd, new(syscall.Stat_t)) == nil {
				count++
			}
		}
		return count
	}
	run(t, shell("true"))
	before := openFiles()

	run(t, shell("true"))
	cancelOnOutput(t, shell("echo ready; exec sleep 600"))
	unstartable := shell("true")
	unstartable.Dir, unstartable.Stdin = "/absent", strings.NewReader("unread")
	if _, err := process.Run(t.Context(), unstartable); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("a missing folder gave %v", err)
	}

	if after := openFiles(); after != before {
		t.Errorf("%d files were open before, and %d after", before, after)
	}
	if pid, err := syscall.Wait4(-1, nil, syscall.WNOHANG, nil); !errors.Is(err, syscall.ECHILD) {
		t.Errorf("a child is left: %d, %v", pid, err)
	}
}

func BenchmarkRunTrue(b *testing.B) {
	for b.Loop() {
		if _, err := process.Run(b.Context(), shell("true")); err != nil {
			b.Fatal(err)
		}
	}
}

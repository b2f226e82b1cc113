package watch

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"
)

var watchedPaths = []string{"top.txt", "lib/a.txt", "lib/tool", "deep/er/b.txt", "odd/\xff\n name"}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// newTree returns a folder with these files, each a script.
func newTree(t testing.TB, paths ...string) string {
	root := t.TempDir()
	for _, name := range paths {
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(root, name)), 0o755))
		must(t, os.WriteFile(filepath.Join(root, name), nil, 0o755))
	}
	return root
}

func shell(t *testing.T, dir, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func start(t testing.TB, root string, paths ...string) *Watch {
	t.Helper()
	w, err := Start(root, paths)
	must(t, err)
	return w
}

func wantOpened(t *testing.T, w *Watch, want string) {
	t.Helper()
	opened, err := w.Stop()
	if got := strings.Join(opened, ", "); got != want || err != nil {
		t.Fatalf("the watch saw %q with the error %v, want %q", got, err, want)
	}
}

func TestOpenedFilesAreNamed(t *testing.T) {
	for name, tc := range map[string]struct{ before, script, want string }{
		"sorted, and once each":        {script: "cat top.txt lib/a.txt top.txt deep/er/b.txt", want: "deep/er/b.txt, lib/a.txt, top.txt"},
		"a name that is not text":      {script: "cat odd/*", want: "odd/\xff\n name"},
		"a program that is run":        {script: "lib/tool", want: "lib/tool"},
		"through a symbolic link":      {script: "ln -s lib/a.txt link; cat link", want: "lib/a.txt"},
		"through an old hard link":     {before: "mkdir out; ln lib/a.txt out/a; ln top.txt out/top", script: "cat out/a", want: "lib/a.txt"},
		"through a passing hard link":  {script: "mkdir out; ln lib/a.txt out/a; cat out/a; rm -r out", want: "lib/a.txt"},
		"while it has another name":    {script: "mv top.txt other; cat other; mv other top.txt", want: "top.txt"},
		"not other files":              {script: "echo >lib/new.txt; cat lib/new.txt; mkdir lib/out; rm -r lib/out"},
		"not what is listed or sought": {script: "ls -lR >/dev/null; find . >/dev/null; test -e top.txt"},
	} {
		t.Run(name, func(t *testing.T) {
			root := newTree(t, watchedPaths...)
			shell(t, root, tc.before)
			w := start(t, root, watchedPaths...)
			shell(t, root, tc.script)
			wantOpened(t, w, tc.want)
		})
	}
}

func TestAFolderThatLeavesItsPlaceMakesTheAnswerUnknown(t *testing.T) {
	for name, script := range map[string]string{
		"removed":                 "rm -r lib",
		"replaced":                "rm -r lib; mkdir lib; echo >lib/a.txt; cat lib/a.txt",
		"moved and put back":      "mv lib other; mv other lib",
		"with the one above it":   "mv deep other; mkdir -p deep/er; rm -r deep; mv other deep",
		"while a process uses it": "rm -r odd; mkdir odd",
	} {
		t.Run(name, func(t *testing.T) {
			root := newTree(t, watchedPaths...)
			inUse, err := os.Open(filepath.Join(root, "odd"))
			must(t, err)
			defer inUse.Close()
			w := start(t, root, watchedPaths...)
			shell(t, root, script)
			if opened, err := w.Stop(); err == nil || !strings.Contains(err.Error(), "was moved or removed") {
				t.Fatalf("the watch saw %q with the error %v", opened, err)
			}
		})
	}
}

func TestAMissingFolderCannotBeWatched(t *testing.T) {
	if _, err := Start(t.TempDir(), []string{"gone/a.txt"}); !errors.Is(err, os.ErrNotExist) {
		t.Fatalf("the error is %v", err)
	}
}

func touch(t testing.TB, path string) {
	fd, err := unix.Open(path, unix.O_RDONLY|unix.O_CLOEXEC, 0)
	must(t, err)
	must(t, unix.Close(fd))
}

func TestTheLastOpenBeforeTheStopIsSeen(t *testing.T) {
	root := newTree(t, "a.txt")
	for range 100 {
		w := start(t, root, "a.txt")
		touch(t, filepath.Join(root, "a.txt"))
		wantOpened(t, w, "a.txt")
	}
}

func queueLength(t *testing.T) int {
	text, err := os.ReadFile("/proc/sys/fs/inotify/max_queued_events")
	must(t, err)
	length, err := strconv.Atoi(strings.TrimSpace(string(text)))
	must(t, err)
	return length
}

// openInTurn makes events that the kernel cannot merge.
func openInTurn(t testing.TB, root string, times int) {
	for i := range times {
		touch(t, filepath.Join(root, []string{"a", "b"}[i%2]))
	}
}

func TestMoreOpensThanTheQueueHoldsAreFollowed(t *testing.T) {
	root := newTree(t, "a", "b", "last")
	w := start(t, root, "a", "last")
	for range 6 {
		openInTurn(t, root, queueLength(t)/2)
		for waiting := 1; waiting > 0; {
			waiting, _ = w.waitingBytes()
		}
	}
	touch(t, filepath.Join(root, "last"))
	wantOpened(t, w, "a, last")
}

func TestAnOverflowMakesTheAnswerUnknown(t *testing.T) {
	root := newTree(t, "a", "b", "last")
	w := start(t, root, "last")
	// The reader is held up, as on a machine that is overloaded.
	must(t, w.queue.SetReadDeadline(time.Now()))
	must(t, <-w.followed)
	openInTurn(t, root, queueLength(t)+1)
	touch(t, filepath.Join(root, "last"))
	go func() { w.followed <- w.follow() }()
	if opened, err := w.Stop(); !errors.Is(err, errOverflow) {
		t.Fatalf("the watch saw %q with the error %v", opened, err)
	}
}

// The test runs itself again in a user namespace, where it can lower the limit for itself alone.
func TestRunningOutOfWatchesNamesTheSetting(t *testing.T) {
	const insideVariable = "TEST_IN_NAMESPACE"
	if os.Getenv(insideVariable) != "" {
		if err := os.WriteFile("/proc/sys/user/max_inotify_watches", []byte("2"), 0); err != nil {
			t.Skipf("the limit cannot be lowered: %v", err)
		}
		if _, err := Start(newTree(t, watchedPaths...), watchedPaths); err == nil || !strings.Contains(err.Error(), "max_user_watches") {
			t.Fatalf("the error is %v", err)
		}
		return
	}
	inside := exec.Command(os.Args[0], "-test.v", "-test.run=^"+t.Name()+"$")
	inside.Env = append(os.Environ(), insideVariable+"=1")
	inside.SysProcAttr = &syscall.SysProcAttr{
		Cloneflags:  syscall.CLONE_NEWUSER,
		UidMappings: []syscall.SysProcIDMap{{HostID: os.Getuid(), Size: 1}},
		GidMappings: []syscall.SysProcIDMap{{HostID: os.Getgid(), Size: 1}},
	}
	out, err := inside.CombinedOutput()
	if inside.Process == nil || strings.Contains(string(out), "SKIP") {
		t.Skipf("this system gives no user namespace with its own limits: %v\n%s", err, out)
	} else if err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func BenchmarkOpen(b *testing.B) {
	root := newTree(b, "a", "b")
	b.Run("unwatched", func(b *testing.B) { openInTurn(b, root, b.N) })
	b.Run("watched", func(b *testing.B) {
		w := start(b, root, "a", "b")
		openInTurn(b, root, b.N)
		_, err := w.Stop()
		must(b, err)
	})
}

// BenchmarkStartAndStop has 100,000 files in 5,000 folders.
func BenchmarkStartAndStop(b *testing.B) {
	var paths []string
	for i := range 100_000 {
		paths = append(paths, fmt.Sprintf("pkg%d/sub%d/file%d.txt", i/1000, i/20, i))
	}
	root := newTree(b, paths...)
	for b.Loop() {
		_, err := start(b, root, paths...).Stop()
		must(b, err)
	}
}

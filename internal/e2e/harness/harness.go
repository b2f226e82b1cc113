// Package harness drives the built majordomus binary, for black-box tests and
// benchmarks.
package harness

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/git/gittest"
)

// patience bounds every wait, so that a hang fails its own test with a reason.
const patience = 90 * time.Second

var binary string

// Binary returns the absolute path of the program under test.
func Binary() string { return binary }

// Main is a package's TestMain. It builds the program, unless
// MAJORDOMUS_TEST_BINARY names one, and runs the tests apart from the user's
// git configuration, state folder and MAJORDOMUS_* variables. A data race in
// any child fails the package.
func Main(m *testing.M) {
	code, err := run(m)
	if err != nil {
		fmt.Fprintln(os.Stderr, "harness:", err)
		code = 1
	}
	os.Exit(code)
}

func run(m *testing.M) (int, error) {
	scratch, err := os.MkdirTemp("", "majordomus-test-")
	if err != nil {
		return 0, err
	}
	defer os.RemoveAll(scratch)

	// The program is linked under its own name so that commands can call it.
	binary = filepath.Join(scratch, "majordomus")
	if err := provide(binary); err != nil {
		return 0, err
	}
	for _, variable := range os.Environ() {
		if name, _, _ := strings.Cut(variable, "="); strings.HasPrefix(name, "MAJORDOMUS_") || name == "GITHUB_ACTIONS" || name == "GITLAB_CI" {
			err = errors.Join(err, os.Unsetenv(name))
		}
	}
	gittest.Isolate()
	if err := errors.Join(err,
		os.Setenv("PATH", scratch+string(os.PathListSeparator)+os.Getenv("PATH")),
		os.Setenv("XDG_STATE_HOME", filepath.Join(scratch, "state")),
		os.Setenv("GORACE", raceOptions(scratch)),
	); err != nil {
		return 0, err
	}
	code := m.Run()
	return code, reportedRaces(scratch)
}

func provide(path string) error {
	if given := os.Getenv("MAJORDOMUS_TEST_BINARY"); given != "" {
		given, err := filepath.Abs(given)
		if err != nil {
			return err
		}
		return os.Symlink(given, path)
	}
	build := exec.CommandContext(context.Background(), "go", "build", "-buildvcs=false", "-o", path, "github.com/majordomus/majordomus")
	if output, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("go build: %w\n%s", err, output)
	}
	return nil
}

// Result is how a run of the CLI ended.
type Result struct {
	Stdout, Stderr string
	Code           int
}

// CLI runs the program in dir until it ends.
func CLI(t testing.TB, dir string, args ...string) Result {
	t.Helper()
	return Begin(t, dir, nil, append([]string{binary}, args...)...).Wait()
}

package harness

import (
	"fmt"
	"math/rand/v2"
	"net"
	"os"
	"path/filepath"
	"slices"
	"testing"
)

// Temporal is a real one on loopback, whose history outlasts a restart.
type Temporal struct {
	Address string

	t                 testing.TB
	program, database string
	server            *daemon
}

// NewTemporal picks its address, and does not start it. Without the program it skips the test, or fails it in CI.
func NewTemporal(t testing.TB) *Temporal {
	t.Helper()
	program := os.Getenv("TEMPORAL_BINARY")
	if program == "" {
		lacks(t, "Temporal is not at hand. Run the tests through scripts/with-temporal.")
	}
	// Below the ports that the system hands out, so that it is still free at a restart.
	for {
		address := fmt.Sprint("127.0.0.1:", 20_000+rand.IntN(10_000))
		if listener, err := new(net.ListenConfig).Listen(t.Context(), "tcp", address); err == nil && listener.Close() == nil {
			return &Temporal{Address: address, t: t, program: program, database: filepath.Join(t.TempDir(), "temporal.db")}
		}
	}
}

const namespace = "shop"

// Option has a server use it.
func (tp *Temporal) Option() Option {
	return Args("--temporal", tp.Address, "--temporal-namespace", namespace)
}

// Start returns once it serves.
func (tp *Temporal) Start() *Temporal {
	tp.t.Helper()
	host, port, _ := net.SplitHostPort(tp.Address)
	tp.server, _ = startDaemon(tp.t, filepath.Dir(tp.database), []string{"TEMPORAL_VERSION_CHECK_DISABLED=1"}, tp.program, "server", "start-dev",
		"--disable-config-file", "--disable-config-env", "--headless", "--log-level", "never", "--ip", host, "--port", port, "--db-filename", tp.database, "--namespace", namespace,
		"--dynamic-config-value", "frontend.enableServerVersionCheck=false")
	return tp
}

// Kill ends it at once.
func (tp *Temporal) Kill() { tp.server.Kill() }

// CLI returns what its command line prints.
func (tp *Temporal) CLI(args ...string) string {
	tp.t.Helper()
	result := Begin(tp.t, ".", nil, slices.Concat([]string{tp.program, "--disable-config-file", "--disable-config-env"}, args, []string{"--address", tp.Address, "--namespace", namespace})...).Wait()
	if result.Code != 0 {
		tp.t.Fatalf("temporal %q: %s", args, result.Stderr)
	}
	return result.Stdout
}

// Worker is a running `majordomus worker`.
type Worker struct {
	*daemon
	ID string
}

// Work starts a worker in a clone, and returns once it polls.
func Work(t testing.TB, dir string, env []string, args ...string) Worker {
	t.Helper()
	process, id := startDaemon(t, dir, env, append([]string{binary, "worker"}, args...)...)
	return Worker{process, id}
}

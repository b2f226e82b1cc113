// Package bench measures the built binary. Each figure is a ratio to a
// reference that is measured in the same run, so it carries over between machines.
package bench

import (
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/e2e/harness"
)

func TestMain(m *testing.M) { harness.Main(m) }

// medians times the functions in turn, so that noise falls on all alike.
func medians(rounds int, functions ...func()) []time.Duration {
	samples := make([][]time.Duration, len(functions))
	for range rounds {
		for i, f := range functions {
			samples[i] = append(samples[i], timed(f))
		}
	}
	middle := make([]time.Duration, len(functions))
	for i := range samples {
		slices.Sort(samples[i])
		middle[i] = samples[i][rounds/2]
	}
	return middle
}

func timed(f func()) time.Duration {
	start := time.Now()
	f()
	return time.Since(start)
}

// atMost reports measured/reference, and fails when that is above the target.
func atMost(b *testing.B, target float64, what string, measured, reference time.Duration) {
	b.Helper()
	ratio := float64(measured) / float64(reference)
	b.Logf("%s: %s / %s = %.3g (at most %g)", what, measured.Round(time.Microsecond), reference.Round(time.Microsecond), ratio, target)
	if ratio > target {
		b.Fail()
	}
}

// command runs a program in dir and drops its output.
func command(b *testing.B, dir string, argv ...string) {
	b.Helper()
	cmd := exec.CommandContext(b.Context(), argv[0], argv[1:]...)
	cmd.Dir = dir
	if err := cmd.Run(); err != nil {
		b.Fatalf("%v: %v", argv, err)
	}
}

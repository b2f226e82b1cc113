// Package bench measures the built binary. Each figure is a ratio to a
// reference that is measured in the same run, so it carries over between machines.
package bench

import (
	"fmt"
	"os/exec"
	"slices"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
)

func TestMain(m *testing.M) { harness.Main(m) }

// medians times the functions in turn, so that noise falls on all alike.
func medians(rounds int, functions ...func()) []time.Duration {
	timers := make([]func() time.Duration, len(functions))
	for i, f := range functions {
		timers[i] = func() time.Duration { return timed(f) }
	}
	return mediansOf(rounds, timers...)
}

// mediansOf is medians for functions that time a part of themselves.
func mediansOf(rounds int, functions ...func() time.Duration) []time.Duration {
	samples := make([][]time.Duration, len(functions))
	for range rounds {
		for i, f := range functions {
			samples[i] = append(samples[i], f())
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
	report(b, "%s: %s / %s = %.3g (at most %.3g)", what, measured.Round(time.Microsecond), reference.Round(time.Microsecond), ratio, target)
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

func belowMegabytes(b *testing.B, target int, what string, measured int) {
	b.Helper()
	if report(b, "%s: %d MB (under %d)", what, measured, target); measured >= target {
		b.Fail()
	}
}

// report goes past the benchmark's log, which keeps only ten lines.
func report(b *testing.B, format string, args ...any) {
	fmt.Printf(b.Name()+": "+format+"\n", args...)
}

func must(b *testing.B, err error) {
	b.Helper()
	if err != nil {
		b.Fatal(err)
	}
}

func succeed(b *testing.B, x execution.Execution) execution.Execution {
	b.Helper()
	must(b, x.Failure())
	return x
}

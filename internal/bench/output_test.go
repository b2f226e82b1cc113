package bench

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

func BenchmarkLargeOutput(b *testing.B) {
	scratch := b.TempDir()
	var text bytes.Buffer
	for i := 0; text.Len() < 50e6; i++ {
		fmt.Fprintf(&text, "ok  \texample.com/shop/lib/part%d\t0.%03ds\tcoverage: %d%% of statements\n", i, i%1000, i%100)
	}
	must(b, os.WriteFile(filepath.Join(scratch, "output"), text.Bytes(), 0o600))
	must(b, syscall.Mkfifo(filepath.Join(scratch, "go"), 0o600))
	repo := gittest.New(b)
	repo.Write("majordomus.yaml", `commands: {flood: {run: "read _ < $SCRATCH/go; cat $SCRATCH/output"}}`)
	repo.Commit("Flood")
	server := harness.Serve(b, repo.Dir, harness.Env("SCRATCH="+scratch))

	// The clock runs from when the command is let go, with its watchers in place, until its end is durable.
	flood := func(watchers int) func() time.Duration {
		return func() time.Duration {
			id := server.Start("command.flood", "").ID
			ctx, leave := context.WithCancel(b.Context())
			defer leave()
			for range watchers {
				watch(ctx, b, server.URL+"/executions/"+id+"/events")
			}
			latch, err := os.OpenFile(filepath.Join(scratch, "go"), os.O_WRONLY, 0)
			must(b, err)
			return timed(func() {
				_, err := latch.WriteString("\n")
				must(b, errors.Join(err, latch.Close()))
				if x := succeed(b, server.Wait(id)); x.LogBytes != int64(text.Len()) {
					b.Fatalf("the log has %d bytes", x.LogBytes)
				}
			})
		}
	}
	toFile := func() time.Duration {
		file, err := os.CreateTemp(scratch, "")
		must(b, err)
		cat := exec.CommandContext(b.Context(), "cat", filepath.Join(scratch, "output"))
		cat.Stdout = file
		return timed(func() { must(b, errors.Join(cat.Run(), file.Sync(), file.Close())) })
	}
	times := mediansOf(9, flood(0), toFile)
	atMost(b, 5, "capturing 50 MB / writing and syncing it to a file", times[0], times[1])
	belowMegabytes(b, 100, "the server's peak", server.PeakMegabytes())
	times = mediansOf(9, flood(200), flood(0))
	atMost(b, 2, "the same with 200 watchers / with none", times[0], times[1])
	report(b, "the server's peak with them: %d MB", server.PeakMegabytes())
}

// watch reads an event stream as fast as it comes, until ctx ends.
func watch(ctx context.Context, b *testing.B, url string) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, url, nil)
	must(b, err)
	request.Header.Set("Accept", "text/event-stream")
	response, err := http.DefaultTransport.RoundTrip(request) //nolint:bodyclose // the reader below closes it
	must(b, err)
	go func() {
		defer response.Body.Close()
		_, _ = io.Copy(io.Discard, response.Body)
	}()
}

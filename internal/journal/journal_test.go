package journal

import (
	"bytes"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"
	"testing/synctest"
	"time"
	"unicode/utf8"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/secret"
)

// record returns every event that a run gives.
func record(run func(*Journal), secrets ...string) (events []execution.Event) {
	j := New(func(batch []execution.Event) { events = append(events, batch...) }, secret.NewMasker(secrets...), time.Now)
	run(j)
	rest := j.Close()
	return append(events, rest...)
}

func textOf(events []execution.Event, stream execution.Stream) string {
	var text strings.Builder
	for _, e := range events {
		if e.Data.Stream == stream {
			text.WriteString(e.Data.Text)
		}
	}
	return text.String()
}

func TestAnySplitOfTheOutputGivesWholeCharactersAndNoSecret(t *testing.T) {
	for seed := range uint64(20) {
		random := rand.New(rand.NewPCG(seed, 0))
		var output strings.Builder
		for range 40_000 {
			output.WriteString([]string{"a", "é", "€", "😀", "\n", "hunter2"}[random.IntN(6)])
		}
		events := record(func(j *Journal) {
			for rest := output.String(); rest != ""; {
				size := min(len(rest), 1+random.IntN(1<<random.IntN(18)))
				_, _ = io.WriteString(j.Log(execution.Stdout), rest[:size])
				rest = rest[size:]
			}
		}, "hunter2")
		if textOf(events, execution.Stdout) != secret.NewMasker("hunter2").String(output.String()) {
			t.Fatalf("seed %d: the log is not the masked output", seed)
		}
		for _, e := range events {
			if text := e.Data.Text; text == "" || len(text) > ChunkBytes || !utf8.ValidString(text) {
				t.Fatalf("seed %d: a chunk of %d bytes is empty, too long or splits a character", seed, len(text))
			}
		}
	}
}

func TestStreamsKeepTheirOrderButNeverCostARowALine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		events := record(func(j *Journal) {
			for range 10_000 {
				fmt.Fprintln(j.Log(execution.Stdout), "out")
				fmt.Fprintln(j.Log(execution.Stderr), "err")
			}
		})
		if len(events) != maxSwitches || events[0].Data.Text+events[1].Data.Text+events[2].Data.Text != "out\nerr\nout\n" {
			t.Fatalf("%d events, starting %+v", len(events), events[:3])
		}
		if textOf(events, execution.Stderr) != strings.Repeat("err\n", 10_000) {
			t.Fatal("stderr lost text")
		}
	})
}

func TestQuietOutputReachesTheSinkAfterTheDelay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		batches := make(chan []execution.Event)
		j := New(func(batch []execution.Event) { batches <- batch }, nil, time.Now)
		start := time.Now()
		fmt.Fprint(j.Log(execution.Stdout), "a prompt with no newline")
		j.Progress(execution.Progress{Current: 1})
		j.Progress(execution.Progress{Current: 2})
		if batch := <-batches; len(batch) != 2 || batch[1].Data.Progress.Current != 2 || time.Since(start) != flushDelay {
			t.Fatalf("after %s: %+v", time.Since(start), batch)
		}
		j.Close()
	})
}

func TestALogIsCutOnlyPastItsLimit(t *testing.T) {
	for _, excess := range []int{0, 1, 3 * tailBytes} {
		events := record(func(j *Journal) {
			_, _ = io.Copy(j.Log(execution.Stdout), io.LimitReader(bytes.NewReader(make([]byte, MaxLogBytes+excess)), int64(MaxLogBytes+excess-3)))
			fmt.Fprint(j.Log(execution.Stdout), "end")
		})
		kept, mark := textOf(events, execution.Stdout), textOf(events, execution.Stderr)
		if len(kept) != MaxLogBytes || !strings.HasSuffix(kept, "end") {
			t.Errorf("%d over: kept %d bytes", excess, len(kept))
		}
		if marked := strings.Contains(mark, fmt.Sprintf(" %d bytes", excess)); marked != (excess > 0) {
			t.Errorf("%d over: the mark is %q", excess, mark)
		}
	}
}

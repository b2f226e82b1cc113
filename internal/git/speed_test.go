package git

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

func TestWarmStampOfACleanCheckoutIsOneProcess(t *testing.T) {
	repo := seeded(t)
	stamper := stamperFor(t, repo.Dir)
	stamper.Now(t.Context())
	stamper.checkout.index.refreshed = time.Now().Add(time.Hour) // however slow the machine, no refresh is due

	trace := filepath.Join(t.TempDir(), "trace")
	t.Setenv("GIT_TRACE", trace)
	stampRun(t, stamper, writer, func() {})
	calls, err := os.ReadFile(trace)
	must(t, err)
	equal(t, "the number of calls in\n"+string(calls), strings.Count(string(calls), "built-in: git"), 2)
}

func TestRefreshedIndexStillSeesEdits(t *testing.T) {
	t.Parallel()
	repo := seeded(t)
	stamper := stamperFor(t, repo.Dir)
	stamper.Now(t.Context())
	stamper.checkout.index.refreshed = time.Time{}
	repo.Write("a.txt", "two\n")
	newOracle(t, repo).check(t, stamper, func() { repo.Write("a.txt", "one\n") })
	equal(t, "the index was refreshed", stamper.checkout.index.refreshes > 0, true)
}

// BenchmarkSpan times both stamps of a run on 10,000 files. x-two-statuses is
// that time over the time of two plain `git status` calls, made in turn with it.
func BenchmarkSpan(b *testing.B) {
	repo := gittest.New(b)
	past := time.Now().Add(-time.Hour)
	for i := range 10_000 {
		path := fmt.Sprintf("pkg%d/file%d.txt", i/50, i)
		repo.Write(path, path)
		must(b, os.Chtimes(filepath.Join(repo.Dir, path), past, past))
	}
	repo.Commit("Start")
	awaitNextSecond() // until then, the files are too new to be trusted by their times
	stamper := stamperFor(b, repo.Dir)

	measure := func(b *testing.B) {
		stamper.Now(b.Context())
		var statuses time.Duration
		for b.Loop() {
			stamp := stamper.Begin(b.Context()).End(b.Context(), execution.RepositoryMutation)
			b.StopTimer()
			equal(b, "the changes", changed(stamp), "")
			began := time.Now()
			for range 2 {
				must(b, exec.Command("git", "-C", repo.Dir, "status", "--porcelain").Run())
			}
			statuses += time.Since(began)
			b.StartTimer()
		}
		b.ReportMetric(float64(b.Elapsed())/float64(statuses), "x-two-statuses")
	}
	b.Run("clean", measure)
	repo.Write("pkg0/file0.txt", "edited")
	b.Run("one dirty file", measure)
}

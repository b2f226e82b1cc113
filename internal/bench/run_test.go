package bench

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

func BenchmarkWaitedRun(b *testing.B) {
	repo := gittest.New(b)
	repo.Write("majordomus.yaml", `commands: {nothing: {run: "true"}}`)
	// Files older than the index spare git from reading them again, as in any settled checkout.
	settled := time.Now().Add(-time.Hour)
	for i := range 10_000 {
		path := fmt.Sprintf("pkg%d/part%d/file%d.go", i/500, i/20, i)
		repo.Write(path, fmt.Sprintln("package", i))
		if err := os.Chtimes(filepath.Join(repo.Dir, path), settled, settled); err != nil {
			b.Fatal(err)
		}
	}
	repo.Commit("Ten thousand files")
	server := harness.Serve(b, repo.Dir)

	run := func() {
		if x := server.Run("command.nothing", ""); x.State != execution.Succeeded || x.Repository.Clean == nil || !*x.Repository.Clean {
			b.Fatalf("%+v", x)
		}
	}
	reference := func() {
		command(b, repo.Dir, "git", "status")
		command(b, repo.Dir, "sh", "-c", "true")
		command(b, repo.Dir, "git", "status")
	}
	medians(5, run, reference)
	times := medians(101, run, reference)
	atMost(b, 1.5, "a waited run of `true` / two `git status` and `sh -c true`", times[0], times[1])
}

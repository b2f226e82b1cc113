package bench

import (
	"encoding/json"
	"testing"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

func BenchmarkWorkers(b *testing.B) {
	repo := gittest.New(b)
	repo.Write("majordomus.yaml", `commands: {wait: {run: sleep 2, queue: big}}`)
	repo.Commit("Wait")
	server := harness.Serve(b, repo.Dir, harness.NewTemporal(b).Start().Option())
	hire := func(workers int) {
		for range workers {
			harness.Work(b, repo.Clone().Dir, []string{"MAJORDOMUS_URL=" + server.URL}, "--queue", "big")
		}
	}
	forty := func() {
		ids := make([]string, 40)
		for i := range ids {
			ids[i] = server.Start("command.wait", "").ID
		}
		for _, id := range ids {
			// One worker needs longer than a single wait allows.
			for x := (execution.Execution{}); x.State != execution.Succeeded; {
				if err := json.Unmarshal([]byte(server.Do("GET", "/executions/"+id+"?wait=20s", "").Body), &x); err != nil || x.Error != nil {
					b.Fatal(err, x.Error)
				}
			}
		}
	}
	hire(1)
	one := timed(forty)
	hire(3)
	atMost(b, 1/3.5, "40 two-second commands on four workers / on one", timed(forty), one)
}

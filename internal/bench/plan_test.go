package bench

import (
	"fmt"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/feature/plan"
	"github.com/majordomus/majordomus/internal/git/gittest"
)

func writePlan(b *testing.B, issues int) *gittest.Repo {
	b.Helper()
	repo := gittest.New(b)
	prose := strings.Repeat("The till must add up, whatever lies on the belt. ", 5)
	terms := fmt.Sprintf("title: Count\npriority: p1\ncurrent_state: %q\ndesired_state: %[1]q\nscope:\n  - lib\n  - test\nacceptance_criteria:\n  - %[1]q\n  - %[1]q\nvalidation:\n  - make test\nevidence_required:\n  - suite\n", prose)
	for i := range issues {
		if i%100 == 0 {
			repo.Write(fmt.Sprintf("%s/milestones/M%d.yaml", plan.Dir, i/100), fmt.Sprintf("id: M%d\n%s", i/100, terms))
		}
		text := fmt.Sprintf("id: I%d\nmilestone: M%d\nobjective: %q\nwhy: %[3]q\n%s", i, i/100, prose, terms)
		if i > 0 {
			text += fmt.Sprintf("depends_on:\n  - I%d\n", i/2)
		}
		repo.Write(fmt.Sprintf("%s/issues/I%d.yaml", plan.Dir, i), text)
	}
	return repo
}

func BenchmarkPlanNext(b *testing.B) {
	large, small := writePlan(b, 10_000), writePlan(b, 1_000)
	next := func(repo *gittest.Repo) func() {
		server := harness.Serve(b, repo.Dir)
		return func() {
			if body := server.Do("GET", "/plan/next", "").Body; !strings.Contains(body, `"I0"`) {
				b.Fatalf("%s", body)
			}
		}
	}
	parse := func() {
		if _, err := plan.NewFolder(large.Dir, plan.Dir).Plan(); err != nil {
			b.Fatal(err)
		}
	}
	functions := []func(){next(large), next(small), parse}
	medians(10, functions...) // a file is read again until it is two seconds old
	times := medians(21, functions...)
	atMost(b, 0.1, "a warm `plan next` / parsing 10,000 issues", times[0], times[2])
	atMost(b, 10, "a warm `plan next` at 10,000 / at 1,000", times[0], times[1])
}

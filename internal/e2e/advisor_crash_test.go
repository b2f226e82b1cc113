package e2e

import (
	"slices"
	"testing"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/advisor"
)

func TestAnAnswerThatHadArrivedOutlivesACrash(t *testing.T) {
	t.Parallel()
	p := advised(t)
	p.lifeline("alive")
	id := p.Start("advisor.consult", `{"question":"Ship?","advisors":["hang","plain"]}`).ID
	readFile(t, p.pipes, "meet")
	p.until("the first answer", func() bool {
		return slices.ContainsFunc(p.get(id).Steps, func(step execution.Step) bool { return step.State == execution.Succeeded })
	})

	p.Kill()
	p.Restart()

	x := p.get(id)
	failedWith(t, x, fault.Interrupted)
	equal(t, "statuses", statuses(t, x), []string{"hang error", "plain completed"})
	equal(t, "the conclusion", decode[advisor.ConsultOutput](t, x.Output).Consultations[1].Answer.Conclusion, "Use ***")
	equal(t, "the secret is stored", p.stores("hunter2hunter2"), false)
	succeeded(t, p.Run("reasoning.record", `{"kind":"conclusion","subject":"Release","statement":"Wait","consultations":["`+id+`"]}`))
}

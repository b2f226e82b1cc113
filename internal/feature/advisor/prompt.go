package advisor

import (
	"strings"

	"github.com/majordomus/majordomus/internal/feature/advisor/adapter"
)

const brief = `You are reviewing a colleague's reasoning about a software project. Your use to
them is in disagreement: look first for why they may be wrong, and agree only if
you find nothing. Facts are what they observed. The hypothesis and the
assumptions are their opinions, and you should test those. Change no file.
`

const answerShape = `
# Your answer
Reply with one JSON object and nothing else. conclusion is your answer in a few
sentences. stance is how you stand to their hypothesis, or to what the question
proposes. assumptions are your own. falsifiers are what would prove you wrong.
Its JSON Schema:
`

func (in ConsultInput) prompt(mask func(string) string) string {
	var prompt strings.Builder
	prompt.WriteString(brief)
	section := func(title, bullet string, items ...string) {
		if strings.TrimSpace(strings.Join(items, "")) == "" {
			return
		}
		prompt.WriteString("\n# " + title + "\n")
		for _, item := range items {
			prompt.WriteString(bullet + mask(item) + "\n")
		}
	}
	section("Question", "", in.Question)
	section("Facts (observed)", "- ", in.Facts...)
	section("Hypothesis (opinion)", "", in.Hypothesis)
	section("Assumptions (unchecked)", "- ", in.Assumptions...)
	return prompt.String() + answerShape + string(adapter.AnswerSchema()) + "\n"
}

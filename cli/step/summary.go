package step

import (
	"fmt"
	"html"
	"strings"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/feature/tests"
)

// maxSummary leaves room under the 1 MiB beyond which GitHub drops a summary.
const maxSummary = 512 << 10

// page is Markdown that is cut short between blocks.
type page struct {
	strings.Builder
	full bool
}

func (p *page) addf(format string, args ...any) {
	block := fmt.Sprintf(format, args...)
	if p.Len()+len(block) > maxSummary {
		p.full = true
	}
	if !p.full {
		p.WriteString(block)
	}
}

// Summary returns the outcome as Markdown.
func (o Outcome) Summary() string {
	var p page
	verdict := "❌ Not verified"
	if o.Verified {
		verdict = "✅ Verified"
	}
	p.addf("\n## %s: %s\n\n", verdict, o.Tally)
	if o.Gate != "" {
		p.addf("Under the gate %s.\n\n", code(o.Gate))
	}
	p.addChecks(o.Checks)
	for _, note := range o.Notes {
		p.addf("%s\n\n", paragraph(note))
	}
	for _, run := range o.Runs {
		p.addVanished(run.Name, run.Vanished)
	}
	for _, run := range o.Runs {
		p.addFailures(run)
	}
	if p.full {
		p.WriteString("\nThe rest is too long for a summary.\n")
	}
	return p.String()
}

func (p *page) addChecks(checks []Check) {
	p.addf("| Check | Result | Proof | Note | Run |\n|---|---|---|---|---|\n")
	for _, check := range checks {
		var link string
		if check.Link != "" {
			link = "[Open](<" + check.Link + ">)"
		}
		p.addf("| %s | %s | %s | %s | %s |\n", strings.ReplaceAll(code(check.Name), "|", `\|`), check.Result, check.Proof, check.Note, link)
	}
	p.addf("\n")
	for _, check := range checks {
		if check.Problem != "" {
			p.addf("%s is not verified:\n\n%s\n\n", code(check.Name), fenced(check.Problem+"\n"+check.Remedy))
		}
	}
}

func (p *page) addFailures(run Run) {
	if run.Failed == 0 {
		return
	}
	p.addf("### Failed tests of %s\n\n", code(run.Name))
	for _, test := range run.FailedTests {
		p.addf("%s\n\n", code(fullName(test.Suite, test.Name)))
		if test.Message != "" {
			p.addf("%s\n\n", fenced(test.Message))
		}
	}
	if more := run.Failed - len(run.FailedTests); more > 0 {
		p.addf("And %d more.\n\n", more)
	}
}

func (p *page) addVanished(name string, v *tests.Vanished) {
	if v.Summary() == "" {
		return
	}
	p.addf("### Vanished tests of %s\n\nCompared with %s, %s.\n\n", code(name), code(v.DefaultBranch), v.Summary())
	if v.Caveat != "" {
		p.addf("%s\n\n", paragraph(v.Caveat))
	}
	for _, test := range v.GoneTests {
		p.addf("- Gone: %s\n", code(fullName(test.Suite, test.Name)))
	}
	for _, test := range v.SkippedTests {
		p.addf("- Skipped: %s\n", code(fullName(test.Suite, test.Name)))
	}
	p.addf("\n")
}

// paragraph is one line of HTML, in which no Markdown is read.
func paragraph(text string) string { return "<p>" + html.EscapeString(terminal.Safe(text)) + "</p>" }

func code(text string) string {
	text = terminal.Safe(text)
	ticks := ticksAround(text, 1)
	if len(ticks) > 1 {
		text = " " + text + " "
	}
	return ticks + text + ticks
}

func fenced(text string) string {
	ticks := ticksAround(text, 3)
	return ticks + "text\n" + strings.TrimRight(safeLines(text), "\n") + "\n" + ticks
}

// ticksAround returns more backticks than the text has in a row, so that it cannot close them.
func ticksAround(text string, least int) string {
	ticks := strings.Repeat("`", least)
	for strings.Contains(text, ticks) {
		ticks += "`"
	}
	return ticks
}

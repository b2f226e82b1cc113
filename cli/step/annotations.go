package step

import (
	"cmp"
	"crypto/rand"
	"fmt"
	"strings"

	"github.com/majordomus/majordomus/cli/terminal"
)

// maxAnnotations is how many errors GitHub shows of one step.
const maxAnnotations = 10

var (
	messageEscapes  = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A")
	propertyEscapes = strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", ":", "%3A", ",", "%2C")
)

// StopCommands tells GitHub's runner to ignore workflow commands in the output, where a check could print them.
// resume ends that, and prints the commands that it is given.
func StopCommands(log *terminal.Printer) (resume func(commands []string)) {
	word := rand.Text()
	log.Linef("::stop-commands::%s", word)
	return func(commands []string) {
		log.Linef("::%s::", word)
		for _, command := range commands {
			log.Linef("%s", command)
		}
	}
}

// Annotations returns workflow commands for the failed tests, then for the other checks that are not verified.
func (o Outcome) Annotations() (commands []string) {
	explained := map[string]bool{}
	for _, run := range o.Runs {
		for _, test := range run.FailedTests {
			if len(commands) == maxAnnotations {
				return commands
			}
			explained[run.Name] = true
			title := run.Name + ": " + fullName(test.Suite, test.Name)
			commands = append(commands, annotation(o.Files.sourceLineOf(test, run.Dir), title, cmp.Or(test.Message, "It failed.")))
		}
	}
	for _, check := range o.Checks {
		if name, _, _ := strings.Cut(check.Name, "@"); check.Problem != "" && !explained[name] {
			commands = append(commands, annotation(sourceLine{}, check.Name+" is not verified", check.Problem+"\n"+check.Remedy))
		}
	}
	return commands[:min(len(commands), maxAnnotations)]
}

func annotation(at sourceLine, title, message string) string {
	var properties string
	if at.file != "" {
		properties = "file=" + propertyEscapes.Replace(at.file) + ","
	}
	if at.line > 0 {
		properties += fmt.Sprintf("line=%d,", at.line)
	}
	properties += "title=" + propertyEscapes.Replace(fmt.Sprintf("%.200s", title))
	return "::error " + properties + "::" + messageEscapes.Replace(strings.TrimSpace(safeLines(message)))
}

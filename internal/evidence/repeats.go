package evidence

import (
	"encoding/json"
	"path"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/text/lazyregexp"
	"github.com/majordomus/majordomus/internal/text/shell"
)

// repeatedBy returns the declared commands whose every step a validation or an argv spells out.
// It errs towards yes, since a repeated command can only count against the run.
func repeatedBy(x execution.Execution, policy *config.Config) (names []string) {
	if _, declared := x.CommandName(); declared {
		return nil
	}
	var input struct{ Validation, Argv []string }
	_ = json.Unmarshal(x.Input, &input) // each kind of run has one of the two
	script := withSingleSpaces(strings.Join(input.Validation, " && ") + strings.Join(input.Argv, " "))
	for _, command := range policy.Commands {
		dir := path.Clean(command.Dir)
		isMissing := func(step config.Step) bool {
			return !hasCall(script, dir, step.Run.String()) && !hasCall(script, dir, shell.Quote(step.Run.Argv...))
		}
		if (dir == "." || strings.Contains(script, dir)) && !slices.ContainsFunc(command.Steps, isMissing) {
			names = append(names, command.Name)
		}
	}
	return names
}

var endsInCd = lazyregexp.New(`\bcd (\w[\w./-]*) ?(?:&&|;) ?$`)

// hasCall reports whether a script has a line of shell with no further argument after it, and no `cd` to another folder than dir just before.
func hasCall(script, dir, line string) bool {
	line = withSingleSpaces(line)
	for from := 0; line != ""; {
		i := strings.Index(script[from:], line)
		if i < 0 {
			break
		}
		before, after := script[:from+i], strings.TrimLeft(script[from+i+len(line):], " ")
		starts := before == "" || strings.ContainsAny(before[len(before)-1:], " \n;&|('\"")
		ends := after == "" || strings.ContainsAny(after[:1], "\n;&|)>#'\"") || strings.HasPrefix(after, "2>")
		cd := endsInCd.FindStringSubmatch(before)
		if starts && ends && (cd == nil || path.Clean(cd[1]) == dir) {
			return true
		}
		from += i + 1
	}
	return false
}

func withSingleSpaces(text string) string {
	return strings.Join(strings.FieldsFunc(strings.TrimSpace(text), func(r rune) bool { return r == ' ' || r == '\t' }), " ")
}

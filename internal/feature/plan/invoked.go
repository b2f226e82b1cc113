package plan

import (
	"path"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/text/shell"
)

// namedCommands returns the declared commands that validation lines name: by calling one, as in `majordomus exec test`,
// or by repeating its `run` line.
func namedCommands(policy *config.Config, validation []string) []string {
	names := invokedCommands(validation, nil)
	for _, command := range policy.Commands {
		if slices.ContainsFunc(validation, func(line string) bool { return isRunOf(command, strings.TrimSpace(line)) }) {
			names = append(names, command.Name)
		}
	}
	return names
}

func isRunOf(command config.Command, line string) bool {
	if len(command.Steps) != 1 || path.Clean(command.Dir) != "." {
		return false
	}
	run := command.Steps[0].Run
	if run.Script != "" {
		return line == strings.TrimSpace(run.Script)
	}
	return line == shell.Quote(run.Argv...)
}

// invokedCommands returns the commands that validation lines call through majordomus. A bare `verify` calls those in byDefault.
// It reads only plain words joined by &&, since more shell than that could mean anything.
func invokedCommands(validation, byDefault []string) (names []string) {
	for _, line := range validation {
		if strings.ContainsAny(strings.ReplaceAll(line, "&&", ""), "\"'`\\$#;|&()<\n") {
			continue
		}
		for call := range strings.SplitSeq(line, "&&") {
			names = append(names, invokedBy(strings.Fields(call), byDefault)...)
		}
	}
	return names
}

func invokedBy(words, byDefault []string) []string {
	if len(words) < 2 || path.Base(words[0]) != "majordomus" || slices.Contains(words, "--") {
		return nil
	}
	verb, names := words[1], words[2:]
	if flag := slices.IndexFunc(names, func(word string) bool { return strings.HasPrefix(word, "-") }); flag >= 0 {
		names = names[:flag]
	}
	switch {
	case verb == "verify" && len(names) == 0:
		return byDefault
	case verb == "verify", (verb == "exec" || verb == "run") && len(names) == 1:
		return names
	default:
		return nil
	}
}

package config

import (
	"path/filepath"
	"time"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/decode"
)

// Skills says how the repository's skills are carried out.
type Skills struct {
	// Agent is the program that gets a skill on its stdin.
	Agent   Run
	Timeout time.Duration
}

func readSkills(v value) (*Skills, error) {
	s := &Skills{Timeout: DefaultTimeout}
	err := v.fields(
		field{"agent", into(&s.Agent, readRun)},
		field{"timeout", into(&s.Timeout, duration)},
	)
	if err == nil && s.Agent.isZero() {
		err = v.errorf("%s has no agent", v.path).Suggest("Give it `agent`: a program that reads its prompt from stdin.")
	}
	return s, err
}

// ReadText reads a file of the checkout, such as a skill, with the limit and
// the tolerance that majordomus.yaml has.
func ReadText(root, name string) (string, error) {
	data, err := readFile(filepath.Join(root, name))
	if err != nil {
		return "", unreadable(name, err)
	}
	if len(data) > MaxSize {
		return "", fault.New(fault.TooLarge, "%s is larger than %d MiB", name, MaxSize>>20).Suggest("Move its longest parts into files beside it.")
	}
	text, err := decode.Text(data)
	if err != nil {
		return "", fault.New(fault.InvalidInput, "%s cannot be read: %v", name, err).Suggest(decode.Remedy)
	}
	return text, nil
}

// IsName reports whether a command, a gate or a queue may have the name.
func IsName(name string) bool { return namePattern.MatchString(name) }

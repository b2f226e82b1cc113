package secret

import (
	"strings"
	"unicode/utf8"
)

// minTelling is the fewest characters that are masked on a guess. Anything
// shorter, such as "true", would blot out ordinary output.
const minTelling = 8

// FromEnv returns the values in env (as NAME=value) that look like secrets:
// those of 8 characters or more whose name ends in _TOKEN, _SECRET, _PASSWORD
// or _KEY, in either case.
func FromEnv(env []string) []string {
	var values []string
	for _, variable := range env {
		name, value, _ := strings.Cut(variable, "=")
		if secretName(name) && telling(value) {
			values = append(values, value)
		}
	}
	return values
}

func secretName(name string) bool {
	switch strings.ToUpper(name[max(0, strings.LastIndexByte(name, '_')):]) {
	case "_TOKEN", "_SECRET", "_PASSWORD", "_KEY":
		return true
	}
	return false
}

func telling(text string) bool { return utf8.RuneCountInString(text) >= minTelling }

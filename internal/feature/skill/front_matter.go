package skill

import (
	"cmp"
	"regexp"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v4"
)

// Titles and descriptions are in every list of capabilities, so they are cut.
const (
	maxTitle       = 120
	maxDescription = 1024
)

// frontMatter is what a skill says about itself. Either part may be empty.
type frontMatter struct{ title, description string }

var keyLine = regexp.MustCompile(`^["']?([\w-]+)["']?[ \t]*:(.*)`)

// readFrontMatter never fails: a skill works without a title. It reads each key
// by itself, because agents accept, and so people write, front matter that is
// not YAML as a whole, such as `description: Use when: …`.
func readFrontMatter(text string) frontMatter {
	opening, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	if !isFence(opening) {
		return frontMatter{}
	}
	written := map[string]*strings.Builder{"title": {}, "name": {}, "description": {}}
	var current *strings.Builder
	for line := range strings.Lines(rest) {
		if isFence(line) {
			read := func(key string, most int) string { return oneLine(scalar(written[key].String()), most) }
			return frontMatter{cmp.Or(read("title", maxTitle), read("name", maxTitle)), read("description", maxDescription)}
		}
		if parts := keyLine.FindStringSubmatch(line); parts != nil {
			current = written[strings.ToLower(parts[1])]
			line = parts[2] + "\n"
			if current != nil {
				current.Reset()
			}
		}
		if current != nil && !strings.HasPrefix(line, "#") {
			current.WriteString(line)
		}
	}
	return frontMatter{}
}

func isFence(line string) bool { return strings.TrimRight(line, " \t\n") == "---" }

// scalar reads what follows a key as YAML text, or else takes it as it is written.
func scalar(written string) string {
	var document struct{ Value yaml.Node }
	if yaml.Unmarshal([]byte("value: "+written), &document) != nil || document.Value.Kind != yaml.ScalarNode {
		return written
	}
	return document.Value.Value
}

func oneLine(text string, most int) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	line := []rune(strings.Join(words, " "))
	if len(line) > most {
		line = append(line[:most-1], '…')
	}
	return string(line)
}

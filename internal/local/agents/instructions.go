package agents

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
)

const (
	sharedInstructions = "AGENTS.md"

	blockStart = "<!-- majordomus:start -->"
	blockEnd   = "<!-- majordomus:end -->"
	block      = blockStart + `
## Majordomus

Majordomus records which checks ran, and on what. Use its MCP tools, or the ` + "`majordomus`" + ` command.

- Begin with ` + "`brief`" + `, unless you were given one: it has your task and what is unverified.
- For a piece of work: ` + "`task_start`, edit, `verify`, `task_finish`" + `. To stop halfway, leave a ` + "`task_handover`" + `.
- Run checks through ` + "`verify`" + `, which skips what is proven. After a failure, ask ` + "`executions_why`" + `.
- Say that work is done only when ` + "`verify`" + ` says that it is verified.
` + blockEnd
)

var (
	importsShared = regexp.MustCompile(`(?m)(^|[\s\x{FEFF}])@(\.\.?/)?AGENTS\.md\b`)
	marker        = regexp.MustCompile(`(?m)^<!-- majordomus:(start|end) -->`)
)

// instruct adds the instructions for a client that reads a file of its own, by one of these names.
// If none exists, they go into the shared file, and the first name is made to import that.
func (p *Plan) instruct(names ...string) error {
	i := slices.IndexFunc(names, p.exists)
	if i < 0 {
		return cmp.Or(p.edit(sharedInstructions, addBlock), p.edit(names[0], importShared))
	}
	own, err := p.open(names[i])
	if err != nil {
		return err
	}
	if importsShared.MatchString(own.text) {
		return p.edit(sharedInstructions, addBlock)
	}
	return p.edit(names[i], addBlock)
}

// importShared fills a new file with an import of the shared one. If it has text already, the shared one is a link to it, and it stays as it is.
func importShared(text string) (string, error) {
	return cmp.Or(text, "@./"+sharedInstructions+"\n"), nil
}

// addBlock replaces what is between the markers, or else adds the block at the end.
func addBlock(text string) (string, error) {
	markers := marker.FindAllString(text, -1)
	if len(markers) == 0 {
		return addParagraph(text, block+"\n"), nil
	} else if !slices.Equal(markers, []string{blockStart, blockEnd}) {
		return "", errors.New("it needs one " + blockStart + " and then one " + blockEnd + ", or neither")
	}
	at := marker.FindAllStringIndex(text, -1)
	return text[:at[0][0]] + withLineEndsOf(text, block) + text[at[1][1]:], nil
}

func addParagraph(text, paragraph string) string {
	switch ending := strings.ReplaceAll(text, "\r\n", "\n"); {
	case ending == "" || strings.HasSuffix(ending, "\n\n"):
	case strings.HasSuffix(ending, "\n"):
		paragraph = "\n" + paragraph
	default:
		paragraph = "\n\n" + paragraph
	}
	return text + withLineEndsOf(text, paragraph)
}

func withLineEndsOf(text, addition string) string {
	if strings.Contains(text, "\r\n") || strings.HasSuffix(text, "\r") {
		return strings.ReplaceAll(addition, "\n", "\r\n")
	}
	return addition
}

package terminal

import (
	"strings"
	"testing"
)

// printed returns what use writes to a terminal of the width, or to a pipe for 0.
func printed(width int, use func(*Printer)) string {
	var out strings.Builder
	use(&Printer{w: &out, width: width})
	return out.String()
}

func want(t *testing.T, got, want string) {
	t.Helper()
	if want = strings.TrimPrefix(want, "\n"); got != want {
		t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

func TestSafeSpellsOutWhatATerminalWouldActOn(t *testing.T) {
	for text, safe := range map[string]string{
		"\x1b]0;title\a":           `\x1b]0;title\a`,
		"a\tb\r\nc\x7f":            `a\tb\r\nc\x7f`,
		"\u009b2J \u202egnp":       `\u009b2J \u202egnp`,
		"caf\xe9":                  `caf\xe9`,
		`Zoë 日本 "a\b" ` + "\ufffd": `Zoë 日本 "a\b" ` + "\ufffd",
	} {
		want(t, Safe(text), safe)
	}
}

func TestALineStartsAfreshAndOnlyItsStyleIsAnEscape(t *testing.T) {
	want(t, printed(80, func(p *Printer) {
		p.colour = true
		_, _ = p.Write([]byte("\x1b[1mlog"))
		p.Line(Red.Of("a\x1b[2J"), Plain.Of("b"))
	}), "\x1b[1mlog\n\x1b[31ma\\x1b[2J\x1b[0mb\n")
}

func TestATableFitsATerminalAndIsWholeInAPipe(t *testing.T) {
	table := NewTable("ID", "TITLE", "NOTE")
	table.Row(Plain.Of("日本"), Plain.Of("a title that goes on and on"), Plain.Of("a\tb"))
	table.Row(Plain.Of("x"), Plain.Of("short"), Plain.Of(""))
	at := func(width int) string { return printed(width, func(p *Printer) { p.Table(table) }) }

	want(t, at(0), "日本\ta title that goes on and on\ta\\tb\nx\tshort\t\n")
	want(t, at(39), `
ID    TITLE                        NOTE
日本  a title that goes on and on  a\tb
x     short
`)
	want(t, at(24), `
ID    TITLE
日本  a title that goes…
x     short
`)
	want(t, at(2), "ID\n日本\nx\n")
}

const model = `{"z":9007199254740993,"clean":false,"text":"one\ntwo\u001b\n","none":[],
	"actor":{"name":"ci","k\u001b":{}},
	"paths":[{"path":"a"},{"path":"lib/b.go","change":"added"}],
	"deep":[{"a":1,"b":["x","y"]}]}`

func TestAModelIsAnOutlineOnATerminal(t *testing.T) {
	want(t, printed(80, func(p *Printer) { p.Model([]byte(model)) }), `
z      9007199254740993
clean  false
text   one
       two\x1b
none   []
actor
  name   ci
  k\x1b  {}
paths
  path      change
  a
  lib/b.go  added
deep
  - a  1
    b
      - x
      - y
`)
}

func TestAModelLosesNothingOnANarrowTerminal(t *testing.T) {
	want(t, printed(12, func(p *Printer) { p.Model([]byte(`[{"path":"lib/b.go","change":"added"}]`)) }), `
- path    lib/b.go
  change  added
`)
}

func TestAModelIsALineForEachValueInAPipe(t *testing.T) {
	want(t, printed(0, func(p *Printer) { p.Model([]byte(model)) }), strings.ReplaceAll(`
z 9007199254740993
clean false
text one\ntwo\x1b\n
none []
actor.name ci
actor.k\x1b {}
paths.0.path a
paths.1.path lib/b.go
paths.1.change added
deep.0.a 1
deep.0.b.0 x
deep.0.b.1 y
`, " ", "\t"))
}

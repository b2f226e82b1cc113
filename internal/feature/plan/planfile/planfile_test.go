package planfile

import (
	"cmp"
	"errors"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"
)

func titleAndList(text string) (title string, list []string, _ error) {
	fields, err := Parse([]byte(text))
	for _, field := range fields {
		err = cmp.Or(err, field.Into(map[string]any{"title": &title, "list": &list}[field.Key]))
	}
	return title, list, err
}

func TestValuesAreReadAsPeopleTypeThem(t *testing.T) {
	for text, want := range map[string]string{
		"title: Fix: the parser":                          "Fix: the parser",
		"title: `make` fails":                             "`make` fails",
		`title: "a \"b\" \u00e9" # why`:                   `a "b" é`,
		"title: 'it''s'":                                  "it's",
		"title: 2026-10-15":                               "2026-10-15",
		"\ufeff---\r\n# top\r\n\r\nTitle:  Wide  \r\n":    "Wide",
		"title: >-\n  one\n  two\n":                       "one two",
		"title: |-\n  one\n  # two\n":                     "one\n# two",
		"list:\n  - two words: more\n\n  # no\n  - \"b\"": "two words: more|b",
		"list:\n- a\n- b":                                 "a|b",
		"list: [a, 'b, c']":                               "a|b, c",
		"list: []":                                        "",
	} {
		title, list, err := titleAndList(text)
		if got := title + strings.Join(list, "|"); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", text, got, err, want)
		}
	}
}

func TestAMistakeNamesItsLine(t *testing.T) {
	for text, line := range map[string]int{
		"title: a\ntitle: b":            2,
		"title: a\n<<<<<<< HEAD\n":      2,
		"# c\n\ntitle: \"open":          3,
		"title: a\nlist: [a, b":         2,
		"list:\n  - a\njust some words": 3,
	} {
		_, _, err := titleAndList(text)
		if mistake, ok := errors.AsType[*Error](err); !ok || mistake.Line != line || mistake.Remedy == "" {
			t.Errorf("%q: got %v, want a mistake with a remedy on line %d", text, err, line)
		}
	}
}

func TestAnEditKeepsEveryOtherByte(t *testing.T) {
	const before = "\ufeff# top\r\nat: old # when\r\n\r\nevidence:\r\n  - covers: a\r\n# tail\r\nlast: x"
	const want = "\ufeff# top\r\nat: now # when\r\n\r\nnew: one\r\nevidence:\r\n  - covers: a\r\n  - covers: b\r\n# tail\r\nlast: x"
	editor := Edit([]byte(before))
	editor.Set("at", "now", "evidence")
	editor.Set("new", "one", "evidence")
	editor.Append("evidence", Key{Name: "covers", Target: new(Word("b"))})
	if got, err := editor.Bytes(); string(got) != want || err != nil {
		t.Errorf("got %q, %v", got, err)
	}
}

func FuzzWrittenTextIsReadBack(f *testing.F) {
	for _, seed := range []string{"a: b", "# c", "- x", "\"", "one\ntwo\t\u2028", "[", " a ", "null", "\x7f\u0085\ufeff"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if !utf8.ValidString(text) || strings.TrimSpace(text) == "" {
			return
		}
		file := File(Key{Name: "title", Target: &text}, Key{Name: "list", Target: &[]string{text}})
		if title, list, err := titleAndList(string(file)); err != nil || title != text || !slices.Equal(list, []string{text}) {
			t.Errorf("%q was read as %q and %q: %v", file, title, list, err)
		}
	})
}

func FuzzAnEditedFileStillParses(f *testing.F) {
	f.Add("id: a\nlist: [a]\nevidence:\n  - covers: a\n    result: |\n      x\n")
	f.Add("evidence: []\r\nat: \"x\"")
	f.Fuzz(func(t *testing.T, text string) {
		fields, err := Parse([]byte(text))
		if err != nil {
			return
		}
		for _, field := range fields {
			_, _ = field.Entries()
			_, _ = field.Into(new(string)), field.Into(new([]string))
		}
		editor := Edit([]byte(text))
		editor.Set("at", "now", "evidence")
		edited, err := editor.Bytes()
		if err != nil {
			return
		}
		after, err := Parse(edited)
		var at Word
		if i := slices.IndexFunc(after, func(field Field) bool { return field.Key == "at" }); err != nil || i < 0 || after[i].Into(&at) != nil || at != "now" {
			t.Errorf("%q became %q: %v", text, edited, err)
		}
	})
}

package terminal

import (
	"strings"
	"unicode"

	"golang.org/x/text/width"
)

const (
	gap = "  "
	// narrowest is the least that is worth showing of a column that must be cut.
	narrowest = 16
)

// Table is rows under headings. Put the columns that matter most first.
type Table struct {
	headings []string
	rows     [][]Span
}

// NewTable returns a table with no rows.
func NewTable(headings ...string) *Table { return &Table{headings: headings} }

// Row adds a row, with one cell for each heading.
func (t *Table) Row(cells ...Span) { t.rows = append(t.rows, cells) }

// Table prints aligned columns on a terminal, as many as fit. In a pipe it
// prints every column, separated by tabs and without headings.
func (p *Printer) Table(t *Table) {
	if p.IsTerminal() {
		p.aligned(t, "")
		return
	}
	for _, row := range t.rows {
		cells := make([]string, len(row))
		for i, cell := range row {
			cells[i] = cell.Text
		}
		p.Fields(cells...)
	}
}

// Fields prints one line of tab-separated values.
func (p *Printer) Fields(fields ...string) {
	safe := make([]string, len(fields))
	for i, field := range fields {
		safe[i] = Safe(field)
	}
	p.writeLines([]byte(strings.Join(safe, "\t") + "\n"))
}

func (p *Printer) aligned(t *Table, indent string) {
	if len(t.rows) == 0 {
		return
	}
	widths := fit(t.widths(), p.width-len(indent))
	headings := make([]Span, len(t.headings))
	for i, heading := range t.headings {
		headings[i] = Dim.Of(heading)
	}
	for _, row := range append([][]Span{headings}, t.rows...) {
		var line []Span
		padding := indent
		for i, room := range widths {
			text := cut(Safe(row[i].Text), room)
			if text != "" {
				line, padding = append(line, Plain.Of(padding), row[i].Style.Of(text)), ""
			}
			padding += strings.Repeat(" ", room-columns(text)) + gap
		}
		p.Line(line...)
	}
}

func (t *Table) widths() []int {
	widths := make([]int, len(t.headings))
	for i, heading := range t.headings {
		widths[i] = columns(Safe(heading))
		for _, row := range t.rows {
			widths[i] = max(widths[i], columns(Safe(row[i].Text)))
		}
	}
	return widths
}

// fit returns the widths of the leading columns that have room. The first is never cut.
func fit(widths []int, room int) []int {
	for i, wanted := range widths {
		if i > 0 && wanted > room {
			if room < narrowest {
				return widths[:i]
			}
			return append(widths[:i:i], room)
		}
		room -= wanted + len(gap)
	}
	return widths
}

func cut(text string, room int) string {
	if columns(text) <= room {
		return text
	}
	used := 0
	for i, r := range text {
		if used += runeColumns(r); used >= room {
			return text[:i] + "…"
		}
	}
	return text
}

// columns returns how wide text is on a terminal.
func columns(text string) (n int) {
	for _, r := range text {
		n += runeColumns(r)
	}
	return n
}

func runeColumns(r rune) int {
	if unicode.In(r, unicode.Mn, unicode.Me, unicode.Cf) {
		return 0
	}
	if kind := width.LookupRune(r).Kind(); kind == width.EastAsianWide || kind == width.EastAsianFullwidth {
		return 2
	}
	return 1
}

package terminal

import (
	"slices"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"
)

// Model prints any JSON value with its fields in their order, so that a field
// added to a model shows with no change here. A terminal gets an outline. A pipe
// gets a line for each value: its dotted path, a tab and the value.
func (p *Printer) Model(json []byte) {
	if value := gjson.ParseBytes(json); p.IsTerminal() {
		p.outline(value, "", "")
	} else {
		p.flatten(value, nil)
	}
}

type member struct {
	name  string
	value gjson.Result
}

// members returns an object's fields or an array's items. Anything else has none.
func members(value gjson.Result) (all []member) {
	if value.Type != gjson.JSON {
		return nil
	}
	isArray := value.IsArray()
	value.ForEach(func(key, item gjson.Result) bool {
		if isArray {
			key.Str = strconv.Itoa(len(all))
		}
		all = append(all, member{key.Str, item})
		return true
	})
	return all
}

// text shows a value that has no members.
func text(value gjson.Result) string {
	switch {
	case value.Type == gjson.String:
		return value.Str
	case value.IsArray():
		return "[]"
	case value.IsObject():
		return "{}"
	default:
		return value.Raw // every digit of a number
	}
}

func (p *Printer) flatten(value gjson.Result, path []string) {
	inner := members(value)
	switch {
	case len(inner) > 0:
		for _, m := range inner {
			p.flatten(m.value, append(path, m.name))
		}
	case len(path) > 0:
		p.Fields(strings.Join(path, "."), text(value))
	default:
		p.Fields(text(value))
	}
}

// outline prints value with lead before its first line and indent before the rest.
func (p *Printer) outline(value gjson.Result, lead, indent string) {
	inner := members(value)
	switch {
	case len(inner) == 0:
		p.paragraph(Dim.Of(lead), indent, text(value))
	case value.IsObject():
		p.outlineFields(inner, lead, indent)
	default:
		if table := tabulate(inner); table != nil && lead == indent && p.fits(table, indent) {
			p.aligned(table, indent)
			return
		}
		for _, item := range inner {
			p.outline(item.value, lead+"- ", indent+"  ")
			lead = indent
		}
	}
}

func (p *Printer) outlineFields(fields []member, lead, indent string) {
	widest := 0
	for _, field := range fields {
		widest = max(widest, columns(Safe(field.name)))
	}
	for _, field := range fields {
		if len(members(field.value)) > 0 {
			p.Line(Dim.Of(lead), Bold.Of(field.name))
			p.outline(field.value, indent+"  ", indent+"  ")
		} else {
			label := lead + field.name + strings.Repeat(" ", widest-columns(Safe(field.name))) + gap
			p.paragraph(Dim.Of(label), indent+strings.Repeat(" ", widest)+gap, text(field.value))
		}
		lead = indent
	}
}

// paragraph prints the lines of body one under another.
func (p *Printer) paragraph(lead Span, indent, body string) {
	body = strings.NewReplacer("\r\n", "\n", "\t", "    ").Replace(body)
	for line := range strings.SplitSeq(strings.TrimSuffix(body, "\n"), "\n") {
		p.Line(lead, Plain.Of(line))
		lead = Plain.Of(indent)
	}
}

// tabulate makes a table of objects whose values each take one line. It returns
// nil for any other items.
func tabulate(items []member) *Table {
	const mostColumns = 12
	var names []string
	rows := make([]map[string]string, len(items))
	for i, item := range items {
		fields := members(item.value)
		if !item.value.IsObject() || len(fields) == 0 {
			return nil
		}
		rows[i] = map[string]string{}
		for _, field := range fields {
			if !slices.Contains(names, field.name) {
				names = append(names, field.name)
			}
			if len(names) > mostColumns || len(members(field.value)) > 0 || strings.Contains(field.value.Str, "\n") {
				return nil
			}
			rows[i][field.name] = text(field.value)
		}
	}
	table := NewTable(names...)
	for _, row := range rows {
		cells := make([]Span, len(names))
		for i, name := range names {
			cells[i].Text = row[name]
		}
		table.Row(cells...)
	}
	return table
}

// fits reports whether a table can be shown with no column cut or dropped.
func (p *Printer) fits(t *Table, indent string) bool {
	widths := t.widths()
	return slices.Equal(widths, fit(widths, p.width-len(indent)))
}

// Package secret keeps secret values out of text, JSON and streams.
package secret

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/fault"
)

// Mask stands where a secret was.
const Mask = "***"

// Masker replaces a fixed set of values with Mask, also where colours or other
// hidden characters stand within one. It never changes, so it is safe for
// concurrent use. A nil Masker masks nothing.
type Masker struct {
	values []string
	// byFirst holds every form of every value by its first byte, longest first.
	byFirst [256][][]byte
	// pairs has a bit for each two bytes that a form may start with. It lets
	// one pass skip nearly all text, however many secrets there are.
	pairs [1 << 16 / 64]uint64
}

// NewMasker returns a Masker of the values that are not empty.
func NewMasker(values ...string) *Masker {
	m := &Masker{values: slices.Compact(slices.Sorted(slices.Values(values)))}
	var all []string
	for _, value := range m.values {
		all = append(all, forms(value)...)
	}
	slices.SortFunc(all, func(a, b string) int { return cmp.Or(len(b)-len(a), cmp.Compare(a, b)) })
	for _, form := range slices.Compact(all) {
		m.add([]byte(form))
	}
	return m
}

// forms returns the ways in which a value shows in output. Shells drop the
// newlines round it, terminals turn those within it into CRLF, and loggers put
// a prefix on each line.
func forms(value string) []string {
	value = strings.Trim(value, "\r\n")
	if value == "" {
		return nil
	}
	unix := strings.ReplaceAll(value, "\r\n", "\n")
	found := []string{value, unix, strings.ReplaceAll(unix, "\n", "\r\n")}
	for line := range strings.Lines(unix) {
		if line = strings.TrimSpace(line); telling(line) {
			found = append(found, line)
		}
	}
	return found
}

func (m *Masker) add(form []byte) {
	m.byFirst[form[0]] = append(m.byFirst[form[0]], form)
	for b := range 256 {
		// An underscore starts an underlined character.
		if second := byte(b); len(form) == 1 || second == form[1] || second == '_' || mayStartHidden(second) {
			pair := int(form[0])<<8 | b
			m.pairs[pair/64] |= 1 << (pair % 64)
		}
	}
}

// With returns a Masker of m's values and these.
func (m *Masker) With(values ...string) *Masker {
	switch {
	case len(values) == 0:
		return m
	case m == nil:
		return NewMasker(values...)
	}
	return NewMasker(slices.Concat(m.values, values)...)
}

// String returns s with each secret masked. Secrets that overlap become one Mask.
func (m *Masker) String(s string) string {
	if m.empty() {
		return s
	}
	masked, _, _ := m.scan(nil, []byte(s), 0, false)
	return string(masked)
}

func (m *Masker) empty() bool { return m == nil || len(m.values) == 0 }

// scan appends the masked text to out. The first covered bytes of text lie
// under a Mask that was already written. If more text may follow, scan stops
// where it cannot yet tell, and returns that tail and how much of it is covered.
func (m *Masker) scan(out, text []byte, covered int, more bool) (masked, tail []byte, tailCovered int) {
	done := covered
	i := m.candidate(text, 0)
	for ; i < len(text); i = m.candidate(text, i+1) {
		length, undecided := m.match(text, i, more)
		if undecided {
			break
		}
		if length == 0 {
			continue
		}
		if i >= done {
			out = append(append(out, text[done:i]...), Mask...)
		}
		if end := i + length; end > done {
			out = m.appendStyles(out, text[max(i, done):end])
			done = end
		}
	}
	if more {
		i = openSequence(text[:i]) // half an escape sequence waits, so that the next scan sees its start
	}
	if done < i {
		out = append(out, text[done:i]...)
	}
	return out, text[i:], max(0, done-i)
}

// candidate returns the first place at or after from where a secret may start.
// The last byte has no pair, so it always is one.
func (m *Masker) candidate(text []byte, from int) int {
	for ; from < len(text)-1; from++ {
		pair := uint16(text[from])<<8 | uint16(text[from+1])
		if m.pairs[pair/64]&(1<<(pair%64)) != 0 {
			break
		}
	}
	return from
}

// match returns the length of the longest secret that starts at text[i], or
// undecided if more text could complete a longer one.
func (m *Masker) match(text []byte, i int, more bool) (length int, undecided bool) {
	rest := text[i:]
	for _, form := range m.byFirst[rest[0]] {
		switch {
		case plainlyDiffers(rest, form):
			continue
		case bytes.HasPrefix(rest, form):
			return len(form), false
		case more && bytes.HasPrefix(form, rest):
			return 0, true
		case endsSequence(text, i):
			continue // no view shows the m of a colour, so only the exact bytes count
		}
		if length, undecided = shownAs(rest, form, more); length > 0 || undecided {
			return length, undecided
		}
	}
	return 0, false
}

// Error returns err with the secrets masked in all that it says.
func (m *Masker) Error(err error) *fault.Error {
	masked := *fault.From(err)
	masked.Message, masked.Suggestion = m.String(masked.Message), m.String(masked.Suggestion)
	return &masked
}

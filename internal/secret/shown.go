package secret

import (
	"bytes"
	"regexp"
	"unicode/utf8"
)

// A secret may be spread over this much text, which bounds what a Writer holds
// back. It leaves room for a few long links, and a colour for each character.
const (
	spreadBytes   = 16 << 10
	spreadPerByte = 64
)

// plainlyDiffers reports whether text differs from form before any byte that could be
// hidden or underlined. It spares nearly all text the slower shownAs.
func plainlyDiffers(text, form []byte) bool {
	for i, b := range text[:min(len(text), len(form))] {
		if mayStartHidden(b) {
			return false
		}
		if b != form[i] {
			return b != '_'
		}
	}
	return false
}

// shownAs returns the length of the start of text that a view shows as form,
// or 0. undecided says that more text could change the answer.
func shownAs(text, form []byte, more bool) (length int, undecided bool) {
	if reach := spreadBytes + spreadPerByte*len(form); len(text) >= reach {
		text, more = text[:reach], false
	}
	// The Cockpit drops a backspace, and a terminal lets it strike out a character.
	dropping := view{text: text, more: more}
	if dropping.shows(form) {
		return dropping.at, false
	}
	if dropping.undecided {
		return 0, true
	}
	striking := view{text: text, more: more, overstrike: true}
	if striking.shows(form) {
		return striking.at, false
	}
	return 0, striking.undecided
}

// view reads text as it is shown.
type view struct {
	text       []byte
	more       bool
	overstrike bool

	at        int
	undecided bool
}

func (v *view) shows(form []byte) bool {
	for len(form) > 0 {
		if !v.skipHidden(form) {
			return false
		}
		if v.overstrike && v.skipStruck(form) {
			continue
		}
		if v.undecided || v.text[v.at] != form[0] {
			return false
		}
		v.at, form = v.at+1, form[1:]
	}
	return true
}

// skipHidden moves to the next byte that is shown, or that is part of what is
// expected. It reports whether there is one.
func (v *view) skipHidden(expected []byte) bool {
	for v.at < len(v.text) {
		length, unfinished := hidden(v.text[v.at:])
		if unfinished && v.more {
			break
		}
		if length == 0 || bytes.HasPrefix(expected, v.text[v.at:v.at+length]) {
			return true
		}
		v.at += length
	}
	v.undecided = v.more
	return false
}

// skipStruck moves past a character and the backspace behind it. Bold is a
// character struck over itself, and underlining is one struck over _.
func (v *view) skipStruck(expected []byte) bool {
	_, size := utf8.DecodeRune(expected)
	if v.text[v.at] == '_' {
		size = 1
	} else if !bytes.HasPrefix(v.text[v.at:], expected[:size]) {
		return false
	}
	ahead := *v
	ahead.at += size
	if ahead.skipHidden([]byte{backspace}) && v.text[ahead.at] == backspace {
		v.at = ahead.at + 1
		return true
	}
	v.undecided = ahead.undecided
	return false
}

// lasting matches what still bears on the text behind it: a colour, a choice
// of character set, and the end of a link.
var lasting = regexp.MustCompile(`\x1b(?:\[[\d;:]*m|[()][0B]|\]8;;(?:\x07|\x1b\\))|[\x0e\x0f]`)

// appendStyles appends the styles that are set within masked text, so that what follows looks as it did.
// It appends none if they would spell a secret.
func (m *Masker) appendStyles(out, masked []byte) []byte {
	styles := bytes.Join(lasting.FindAll(masked, -1), nil)
	for i := range styles {
		for _, form := range m.byFirst[styles[i]] {
			if bytes.HasPrefix(styles[i:], form) {
				return out
			}
		}
	}
	return append(out, styles...)
}

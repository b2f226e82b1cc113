package capability

import (
	"bytes"
	"encoding/json"
	"strings"
	"testing"
	"unicode/utf8"
)

func depthOf(text []byte) (deepest int) {
	decoder, depth := json.NewDecoder(bytes.NewReader(text)), 0
	decoder.UseNumber()
	for token, err := decoder.Token(); err == nil; token, err = decoder.Token() {
		switch token {
		case json.Delim('['), json.Delim('{'):
			depth++
		case json.Delim(']'), json.Delim('}'):
			depth--
		}
		deepest = max(deepest, depth)
	}
	return deepest
}

func FuzzDepthIsThatOfTheDecoder(f *testing.F) {
	f.Add(`{"a": ["[[[\"[\\"]}`)
	f.Add(`[[{"a": []}]]`)
	f.Fuzz(func(t *testing.T, inner string) {
		text := []byte(strings.Repeat("[", MaxDepth-3) + inner + strings.Repeat("]", MaxDepth-3))
		if err := CheckJSON(text); json.Valid(text) && utf8.Valid(text) && (err != nil) != (depthOf(text) > MaxDepth) {
			t.Errorf("%q: %v", inner, err)
		}
	})
}

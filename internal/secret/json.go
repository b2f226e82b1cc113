package secret

import (
	"bytes"
	"encoding/json"
)

// JSON masks the secrets in raw's string values, however they are escaped.
// Keys, numbers, order and spacing stay as they are, and raw itself is returned
// when it holds no secret. Text that is not JSON comes back as a JSON string.
func (m *Masker) JSON(raw json.RawMessage) json.RawMessage {
	if len(raw) == 0 {
		return raw
	}
	if !json.Valid(raw) {
		return quote(m.String(string(raw)))
	}
	if m.empty() {
		return raw
	}
	return mapStrings(raw, m.String)
}

// mapStrings passes each string value of valid JSON through mask.
func mapStrings(raw json.RawMessage, mask func(string) string) json.RawMessage {
	var out []byte
	copied := 0
	for start := 0; start < len(raw); start++ {
		if raw[start] != '"' {
			continue
		}
		end := stringEnd(raw, start)
		if !isKey(raw[end:]) {
			value := unquote(raw[start:end])
			if masked := mask(value); masked != value {
				out = append(append(out, raw[copied:start]...), quote(masked)...)
				copied = end
			}
		}
		start = end - 1
	}
	if out == nil {
		return raw
	}
	return append(out, raw[copied:]...)
}

// stringEnd returns the index after the string that opens at start in valid JSON.
func stringEnd(raw []byte, start int) int {
	i := start + 1
	for ; raw[i] != '"'; i++ {
		if raw[i] == '\\' {
			i++
		}
	}
	return i + 1
}

func isKey(after []byte) bool {
	return bytes.HasPrefix(bytes.TrimLeft(after, " \t\r\n"), []byte(":"))
}

func unquote(literal []byte) string {
	if bytes.IndexByte(literal, '\\') < 0 {
		return string(literal[1 : len(literal)-1])
	}
	var value string
	_ = json.Unmarshal(literal, &value) // it is a string of valid JSON
	return value
}

func quote(value string) []byte {
	literal, _ := json.Marshal(value) // any string can be encoded
	return literal
}

package git

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// quotePath leaves a UTF-8 name as it is, and quotes any other as git does.
func quotePath(path string) string {
	if utf8.ValidString(path) {
		return path
	}
	return cQuote(path)
}

// cQuote quotes text in git's C style.
func cQuote(text string) string {
	const special, escaped = "\a\b\t\n\v\f\r\"\\", `abtnvfr"\`
	quoted := []byte{'"'}
	for _, b := range []byte(text) {
		switch i := strings.IndexByte(special, b); {
		case i >= 0:
			quoted = append(quoted, '\\', escaped[i])
		case b < ' ' || b > '~':
			quoted = fmt.Appendf(quoted, `\%03o`, b)
		default:
			quoted = append(quoted, b)
		}
	}
	return string(append(quoted, '"'))
}

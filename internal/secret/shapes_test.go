package secret

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"
	"unicode/utf8"
)

func TestCommonKeysAreMaskedAndProseIsNot(t *testing.T) {
	filler := strings.Repeat("aB3", 12)
	for text, want := range map[string]string{
		"key sk-proj-" + filler + ", then":                  "key ***, then",
		"ghp_" + filler + " AKIA" + strings.Repeat("Q7", 8): "*** ***",
		"\x1b[31mghp_\x1b[m" + filler + ", then":            "\x1b[31m***\x1b[m, then",
		"Authorization: Bearer " + filler:                   "Authorization: Bearer ***",
		"postgres://app:" + filler + "@db/shop":             "postgres://app:***@db/shop",
		"a\n-----BEGIN RSA PRIVATE KEY-----\nDEK-Info: x\n" + filler + "\n-----END RSA PRIVATE KEY-----\nb": "a\n***\nb",
		"the task-scheduler-of-the-whole-system is a Bearer of news":                                        "the task-scheduler-of-the-whole-system is a Bearer of news",
	} {
		if got := MaskKeys(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

var maskWithStyles = regexp.MustCompile(regexp.QuoteMeta(Mask) + "(?:" + lasting.String() + ")*")

func FuzzNoSecretSurvivesMasking(f *testing.F) {
	f.Add("hunter22", `{"a": ["hunter\u00322", "sk-hunter22"]}`, 3)
	f.Add("hunter22", "h\x1b[1mun\x1b]8;;x\a_\bte\u200br\br22\x1b[", 9)
	f.Fuzz(func(t *testing.T, secret, text string, cut int) {
		if strings.TrimSpace(secret) == "" || strings.Contains(secret, "*") {
			return
		}
		masker, whole := NewMasker(secret), text+secret+text
		var streamed strings.Builder
		writer, at := masker.Writer(&streamed), int(uint(cut)%uint(len(whole)))
		_, _ = writer.Write([]byte(whole[:at]))
		_, _ = writer.Write([]byte(whole[at:]))
		_ = writer.Close()
		rest := maskWithStyles.ReplaceAllString(streamed.String(), Mask)
		if streamed.String() != masker.String(whole) || strings.Contains(rest, secret) {
			t.Errorf("%q became %q in a stream, and %q at once", whole, &streamed, masker.String(whole))
		}
		if string(visible([]byte(secret))) == secret && utf8.ValidString(secret) {
			coloured := strings.Join(strings.Split(secret, ""), "\x1b[1m")
			if shown := string(visible([]byte(masker.String(coloured)))); strings.Contains(shown, secret) {
				t.Errorf("%q is shown as %q", coloured, shown)
			}
		}
		if masked := MaskKeysIn(masker.JSON([]byte(text))); json.Valid([]byte(text)) && !json.Valid(masked) {
			t.Errorf("%q became %q", text, masked)
		}
	})
}

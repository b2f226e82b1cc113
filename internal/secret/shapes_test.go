package secret

import (
	"encoding/json"
	"strings"
	"testing"
)

func TestCommonKeysAreMaskedAndProseIsNot(t *testing.T) {
	filler := strings.Repeat("aB3", 12)
	for text, want := range map[string]string{
		"key sk-proj-" + filler + ", then":                  "key ***, then",
		"ghp_" + filler + " AKIA" + strings.Repeat("Q7", 8): "*** ***",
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

func FuzzNoSecretSurvivesMasking(f *testing.F) {
	f.Add("hunter22", `{"a": ["hunter\u00322", "sk-hunter22"]}`, 3)
	f.Fuzz(func(t *testing.T, secret, text string, cut int) {
		if strings.TrimSpace(secret) == "" || strings.Contains(secret, "*") {
			return
		}
		masker, whole := NewMasker(secret), text+secret+text
		var streamed strings.Builder
		writer, at := masker.Writer(&streamed), int(uint(cut)%uint(len(whole)))
		_, _ = writer.Write([]byte(whole[:at]))
		_, _ = writer.Write([]byte(whole[at:]))
		if _ = writer.Close(); streamed.String() != masker.String(whole) || strings.Contains(streamed.String(), secret) {
			t.Errorf("%q became %q in a stream, and %q at once", whole, &streamed, masker.String(whole))
		}
		if masked := MaskKeysIn(masker.JSON([]byte(text))); json.Valid([]byte(text)) && !json.Valid(masked) {
			t.Errorf("%q became %q", text, masked)
		}
	})
}

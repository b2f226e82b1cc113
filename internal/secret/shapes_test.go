package secret

import (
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

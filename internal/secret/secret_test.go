package secret_test

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/secret"
)

func TestFromEnvTakesLongValuesWithSecretNames(t *testing.T) {
	got := secret.FromEnv([]string{
		"A_TOKEN=12345678", "B_SECRET=with=equals", "db_password=lower-case", "C_KEY=key-value",
		"SHORT_KEY=1234567", "ACCENTS_KEY=ééééééé", "MONKEY=not-a-secret", "A_TOKEN_FILE=/run/token", "", "NO_VALUE_KEY",
	})
	if want := []string{"12345678", "with=equals", "lower-case", "key-value"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestStringCoversEverySecret(t *testing.T) {
	const key = "BEGIN KEY\n  abcdefghij\n==\n"
	for name, c := range map[string]struct {
		secrets    []string
		text, want string
	}{
		"none":               {[]string{""}, "text", "text"},
		"repeated":           {[]string{"hunter2"}, "hunter2 hunter2hunter2 hunter", "*** ****** hunter"},
		"one byte":           {[]string{"x"}, "axbx", "a***b***"},
		"overlapping":        {[]string{"abcd", "cdef"}, "<abcdef>", "<***>"},
		"overlapping itself": {[]string{"abab"}, "ababab!", "***!"},
		"nested":             {[]string{"ab", "abcde", "c"}, "abcde abcd", "*** ******d"},
		"lines":              {[]string{key}, key, "***\n"},
		"lines with CRLF":    {[]string{key}, strings.ReplaceAll(key, "\n", "\r\n"), "***\r\n"},
		"line by line":       {[]string{key}, "> BEGIN KEY\n> abcdefghij\n> ==", "> ***\n> ***\n> =="},
	} {
		if got := secret.NewMasker(c.secrets...).String(c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", name, got, c.want)
		}
	}
}

func TestWithLeavesTheOriginalAlone(t *testing.T) {
	var none *secret.Masker
	one := none.With("one")
	two := one.With("two")
	got := []string{none.String("one two"), one.String("one two"), two.String("one two")}
	if want := []string{"one two", "*** two", "*** ***"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestJSONMasksOnlyStringValues(t *testing.T) {
	m := secret.NewMasker(`p"a/ss`, "12345678")
	for raw, want := range map[string]string{
		`{"z":"x p\"a/ss","a":[1.10,12345678]}`: `{"z":"x ***","a":[1.10,12345678]}`,
		`["\u0070\u0022a\/ss", "\u00e9\\"]`:     `["***", "\u00e9\\"]`,
		`{"12345678" : "12345678"}`:             `{"12345678" : "***"}`,
		`broken 12345678`:                       `"broken ***"`,
	} {
		if got := m.JSON(json.RawMessage(raw)); string(got) != want {
			t.Errorf("%s: got %s, want %s", raw, got, want)
		}
	}
	clean := json.RawMessage(`{ "a": "\u003c" }`)
	if got := m.JSON(clean); &got[0] != &clean[0] || len(got) != len(clean) {
		t.Errorf("JSON with no secret was rewritten: %s", got)
	}
}

func TestWriterHoldsBackOnlyWhatCouldBecomeASecret(t *testing.T) {
	var out bytes.Buffer
	w := secret.NewMasker("hunter2").Writer(&out)
	for _, step := range [][2]string{{"a hun", "a "}, {"t", "a "}, {"!", "a hunt!"}, {"hunter2", "a hunt!***"}, {"h", "a hunt!***"}} {
		if n, err := io.WriteString(w, step[0]); n != len(step[0]) || err != nil || out.String() != step[1] {
			t.Fatalf("after %q: wrote %d, %v, and passed on %q; want %q", step[0], n, err, &out, step[1])
		}
	}
	if err := w.Close(); err != nil || out.String() != "a hunt!***h" {
		t.Errorf("Close gave %v and %q", err, &out)
	}
}

// slowMask is the definition: every occurrence is hidden, and those that overlap share a mask.
func slowMask(text string, secrets []string) string {
	var out strings.Builder
	hiddenUntil := 0
	for i := range len(text) {
		visible := i >= hiddenUntil
		for _, s := range secrets {
			if strings.HasPrefix(text[i:], s) {
				hiddenUntil = max(hiddenUntil, i+len(s))
			}
		}
		if visible && i < hiddenUntil {
			out.WriteString(secret.Mask)
		} else if visible {
			out.WriteByte(text[i])
		}
	}
	return out.String()
}

func TestAnySplitIsMaskedLikeTheWhole(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(longest int) string {
		letters := make([]byte, 1+random.IntN(longest))
		for i := range letters {
			letters[i] = "aab\xff"[random.IntN(4)]
		}
		return string(letters)
	}
	for range 5000 {
		secrets, text := []string{word(4), word(6), word(9)}, word(60)
		m := secret.NewMasker(secrets...)
		var out bytes.Buffer
		w := m.Writer(&out)
		for rest := text; rest != ""; {
			n := random.IntN(min(len(rest), 8) + 1)
			_, _ = io.WriteString(w, rest[:n])
			rest = rest[n:]
		}
		_ = w.Close()
		if want := slowMask(text, secrets); m.String(text) != want || out.String() != want {
			t.Fatalf("%q in %q: String gave %q and Writer %q, want %q", secrets, text, m.String(text), &out, want)
		}
	}
}

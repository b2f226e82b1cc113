package secret_test

import (
	"bytes"
	"encoding/json"
	"io"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/secret"
)

// streamed masks text in writes whose sizes size gives.
func streamed(m *secret.Masker, text string, size func() int) string {
	var out strings.Builder
	w := m.Writer(&out)
	for text != "" {
		n := min(size(), len(text))
		_, _ = io.WriteString(w, text[:n])
		text = text[n:]
	}
	_ = w.Close()
	return out.String()
}

func TestASecretIsMaskedWhateverIsHiddenWithinIt(t *testing.T) {
	m := secret.NewMasker("tk-é_42", "line one\nline two", "31415926")
	for name, test := range map[string]struct{ text, want string }{
		"grep":                {"API=\x1b[01;31m\x1b[Ktk-\x1b[m\x1b[Ké_42!", "API=\x1b[01;31m\x1b[K***\x1b[m!"},
		"a colour that stays": {"tk-é\x1b[38;2;1;2;3m_42 on\x1b[0m", "***\x1b[38;2;1;2;3m on\x1b[0m"},
		"tput":                {"t\x1b(B\x1b[mk-é_42", "***\x1b(B\x1b[m"},
		"a link":              {"\x1b]8;;file:///a\x1b\\tk\x1b]8;;\x1b\\-é_42", "\x1b]8;;file:///a\x1b\\***\x1b]8;;\x1b\\"},
		"a link's address":    {"\x1b]8;;file:///tk-\x1b[1mé_42\ax", "\x1b]8;;file:///***\x1b[1m\ax"},
		"a title that has it": {"tk\x1b]0;tk-é_42\a-é_42", "***"},
		"a broken escape":     {"tk\x1b]-é\x1b\x01_42\n", "***\n"},
		"control characters":  {"t\x00k\a-\x7fé\r_\b42", "***"},
		"zero width":          {"t\u200bk\u00ad-\u009b1mé_4\ufe0f2", "***"},
		"bold":                {"t\btk\bk-\b-é\bé_\b_4\b42\b2.", "***."},
		"underlined":          {"t_\bk_\b-_\bé_\b__\b4_\b2.", "***."},
		"several lines":       {"line \x1b[1mone\x1b[m\r\nline two", "***\x1b[1m\x1b[m"},
		"within a colour":     {"tk\x1b[31415926m-é_42", "***"},
		"only a part":         {"\x1b[1mtk-\x1b[mé_4\x1b[", "\x1b[1mtk-\x1b[mé_4\x1b["},
		"visible between":     {"tk-\té_42 tk-\x1b[m\né_42", "tk-\té_42 tk-\x1b[m\né_42"},
	} {
		if got := m.String(test.text); got != test.want {
			t.Errorf("%s: got %q, want %q", name, got, test.want)
		}
		if got := streamed(m, test.text, func() int { return 1 }); got != test.want {
			t.Errorf("%s, byte by byte: got %q, want %q", name, got, test.want)
		}
		var got string
		raw, _ := json.Marshal(test.text)
		if err := json.Unmarshal(m.JSON(raw), &got); got != test.want || err != nil {
			t.Errorf("%s, in JSON: got %q, %v; want %q", name, got, err, test.want)
		}
	}
}

var (
	colours  = regexp.MustCompile(`\x1b\[[0-?]*[ -/]*[@-~]`)
	escapes  = regexp.MustCompile(colours.String() + `|\x1b[\]PX^_][^\x07\x1b\n]*(?:\x07|\x1b\\)|\x1b[ -/]*[0-~]|[\x00-\x07\x0b-\x1f\x7f]`)
	struck   = regexp.MustCompile(`.\x08`)
	styles   = regexp.MustCompile(`\x1b\[[\d;]*m`)
	allViews = map[string]func(string) string{
		"download":   func(log string) string { return log },
		"MCP's tail": func(log string) string { return colours.ReplaceAllString(log, "") },
		"Cockpit":    func(log string) string { return strings.ReplaceAll(escapes.ReplaceAllString(log, ""), "\b", "") },
		"terminal":   func(log string) string { return struck.ReplaceAllString(escapes.ReplaceAllString(log, ""), "") },
	}
)

func TestNoViewShowsASecretHoweverItIsDecoratedAndSplit(t *testing.T) {
	whole := []string{"\x1b[m", "\x1b[01;31m", "\x1b[K", "\x1b[?25l", "\x1b(B", "\x1b7", "\x1b]8;;http://a\a", "\x1b]8;;\x1b\\", "\x1bPq\x1b\\", "\x00", "\x7f", "\r"}
	broken := []string{"\x1b", "\x1b[", "\x1b[7", "\x1b]", "\x1b(", "\a", "\n", "\xc3"}
	letters := strings.Split("mKB7_é-a", "")
	for seed := range uint64(10000) {
		random := rand.New(rand.NewPCG(seed, 0))
		pick := func(from []string) string { return from[random.IntN(len(from))] }
		var value string
		for range 4 + random.IntN(6) {
			value += pick(letters)
		}
		between, wellFormed := whole, seed%2 == 0
		if !wellFormed {
			between = slices.Concat(broken, whole)
		}
		var text string
		for range 1 + random.IntN(3) {
			text += "\n"
			overstrike := wellFormed && random.IntN(2) == 0
			for _, letter := range strings.Split(value, "")[random.IntN(2):] {
				for random.IntN(3) == 0 {
					text += pick(between)
				}
				if overstrike {
					text += pick([]string{"", letter + "\b", "_\b", "_\b" + letter + "\x1b[m\b"})
				}
				text += letter
			}
		}

		m := secret.NewMasker(value)
		masked := m.String(text)
		if got := streamed(m, text, func() int { return random.IntN(8) }); got != masked {
			t.Fatalf("seed %d: %q in %q gave %q in a stream, and %q at once", seed, value, text, got, masked)
		}
		showing := false
		for name, show := range allViews {
			showing = showing || strings.Contains(show(text), value)
			if strings.Contains(show(masked), value) {
				t.Fatalf("seed %d: the %s shows %q in %q, masked from %q", seed, name, value, masked, text)
			}
		}
		// A secret's first letter may be taken from the end of an escape, and that escape is then lost.
		if !wellFormed || strings.ContainsAny(value[:1], "mKB7a") {
			continue
		}
		if got, want := styles.FindAllString(masked, -1), styles.FindAllString(text, -1); strings.Join(got, "") != strings.Join(want, "") {
			t.Fatalf("seed %d: %q lost colours of %q", seed, masked, text)
		}
		if !showing && masked != text && !strings.Contains(text, "\b") {
			t.Fatalf("seed %d: %q does not show %q, but became %q", seed, text, value, masked)
		}
	}
}

func TestWriterHoldsBackLittleOfEndlessHiddenText(t *testing.T) {
	for start, filler := range map[string]string{"hun": "\x1b[0m", "hunt": "\x00", "h\x1b]0;": "title", "h\x1b[": "1;", "\x1b[": "1;"} {
		var out bytes.Buffer
		w := secret.NewMasker("hunter2").Writer(&out)
		written, _ := io.WriteString(w, start)
		for range 200 {
			n, _ := io.WriteString(w, strings.Repeat(filler, 500))
			written += n
			if held := written - out.Len(); held > 20<<10 {
				t.Fatalf("after %q, %d bytes of %q are held back", start, held, filler)
			}
		}
	}
}

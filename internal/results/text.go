package results

import (
	"math"
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/secret"
)

// The names of what failed outside any test, and of a test without one.
const (
	wholePackage = "(package)"
	wholeSuite   = "(suite)"
	unnamed      = "(unnamed)"
)

const (
	// Once a run's messages add up to maxMessageBytes, each further failure
	// keeps a first line of shortMessage bytes.
	maxMessageBytes = 16 << 20
	shortMessage    = 120
	gap             = "\n[…]\n"
)

// clean masks before anything is removed, which could break a secret up, and
// again afterwards, when one may have come together.
func (c *Collection) clean(raw string) string {
	masked := c.mask(raw)
	if !strings.ContainsFunc(masked, unusual) {
		return masked
	}
	return c.mask(strings.ToValidUTF8(visible(masked), "\uFFFD"))
}

// visible drops what a view hides, except the zero-width joiners, which shape emoji and some scripts.
// A secret that has one inside it is still masked.
func visible(text string) string {
	var shown strings.Builder
	for {
		at := strings.IndexAny(text, "\u200c\u200d")
		if at < 0 {
			return shown.String() + secret.Visible(text)
		}
		end := at + len("\u200d")
		shown.WriteString(secret.Visible(text[:at]) + text[at:end])
		text = text[end:]
	}
}

func unusual(r rune) bool { return r > '~' || r < ' ' && r != '\n' && r != '\t' }

var oneLine = strings.NewReplacer("\n", " ", "\t", " ")

func (c *Collection) name(raw string) string {
	name := oneLine.Replace(strings.TrimSpace(c.clean(raw)))
	// A copy, so that the text round it can be freed.
	return strings.Clone(cutMiddle(name, execution.MaxTestName, "…"))
}

func (c *Collection) message(raw string, outcome execution.TestOutcome) string {
	full := c.messageBytes >= maxMessageBytes
	if raw == "" || full && outcome != execution.TestFailed {
		return ""
	}
	message := strings.TrimSpace(c.clean(raw))
	if full {
		message, _, _ = strings.Cut(message, "\n")
		return strings.Clone(start(message, shortMessage))
	}
	// What a Go test printed before it panicked matters less than the panic.
	if at := strings.Index(message, "\npanic: "); at >= execution.MaxTestMessage/4 && len(message) > execution.MaxTestMessage {
		message = start(message, execution.MaxTestMessage/4) + gap + message[at+1:]
	}
	message = cutMiddle(message, execution.MaxTestMessage, gap)
	c.messageBytes += len(message)
	return strings.Clone(message)
}

// cutMiddle keeps both ends of a long text: some runners put the cause first, and others last.
func cutMiddle(text string, limit int, mark string) string {
	if len(text) <= limit {
		return text
	}
	half := (limit - len(mark)) / 2
	return start(text, half) + mark + strings.ToValidUTF8(text[len(text)-half:], "")
}

// start returns the whole characters within the first bytes of text.
func start(text string, limit int) string {
	return strings.ToValidUTF8(text[:min(len(text), limit)], "")
}

// milliseconds is 0, which says unknown, for a time that no test can have taken.
func milliseconds(seconds float64) int64 {
	if seconds > 0 && seconds < math.MaxInt32 {
		return int64(math.Round(seconds*1e6)) / 1000
	}
	return 0
}

// transcript holds the start and the end of an output of any length.
type transcript struct{ text []byte }

const transcriptEnd = 256 << 10

func (t *transcript) add(text string, mask func(string) string) {
	t.text = append(t.text, text...)
	if len(t.text) <= 4*transcriptEnd {
		return
	}
	// Masked first, or the cut could leave half of a secret.
	masked := mask(string(t.text))
	if len(masked) > 2*transcriptEnd {
		masked = masked[:transcriptEnd] + gap + masked[len(masked)-transcriptEnd:]
	}
	t.text = append(t.text[:0], masked...)
}

func (t *transcript) String() string { return string(t.text) }

package adapter

import (
	"bytes"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"
)

const (
	maxMessage    = 8 << 20
	maxStderr     = 256 << 10
	maxDiagnostic = 300
)

var errTooLarge = fmt.Errorf("the final message is larger than %d MiB", maxMessage>>20)

var (
	escapeCode = regexp.MustCompile(`\x1b(\[[0-?]*[ -/]*[@-~]|\][^\x07\x1b\n]*(\x07|\x1b\\))`)
	errorLine  = regexp.MustCompile(`(?i)^error:`)
	// aside is a line that never says what went wrong.
	aside = regexp.MustCompile(`(?i)^(warning:|tip:|for more information|at .*:\d+|node\.js v|\W*$)`)
	// A number counts only as a status: a port or a stack frame can hold a 429 too.
	authFailure = regexp.MustCompile(`(?i)\b(status|code|http|error)\W{1,4}40[13]\b|unauthori[sz]ed|unauthenticated|not logged in|` +
		`(invalid|incorrect|missing)[ _]api[ _]key|api[ _]key[ _](not valid|invalid|expired)|missing environment variable\W+\w*key`)
	rateLimit = regexp.MustCompile(`(?i)\b(status|code|http|error)\W{1,4}429\b|too many requests|rate[ _-]?limit|usage limit|` +
		`resource_exhausted|quota exceeded|insufficient_quota|(exceeded|exhausted) your [a-z ]*(quota|capacity)`)
)

type masker = func(string) string

func unmasked(text string) string { return text }

// output is what a client left when it ended.
type output struct {
	code           int
	stdout, stderr string
	// overflowed says that the start of stdout is lost.
	overflowed bool
	// prompt is what the client was given, and may have echoed.
	prompt string
}

// ownLines is stderr without the lines of the prompt.
func (o output) ownLines() []string {
	asked := map[string]bool{}
	for _, line := range linesOf(o.prompt) {
		asked[line] = true
	}
	all := linesOf(o.stderr)
	own := slices.DeleteFunc(slices.Clone(all), func(line string) bool { return asked[line] })
	// A client that refuses its flags has not read the prompt, whatever that quotes.
	if slices.ContainsFunc(own, isUsage) && !slices.ContainsFunc(own, errorLine.MatchString) && errorLine.MatchString(all[0]) {
		return append(all[:1], own...)
	}
	return own
}

func linesOf(text string) []string {
	var lines []string
	for line := range strings.Lines(escapeCode.ReplaceAllString(text, "")) {
		if line = strings.TrimSpace(line); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func isUsage(line string) bool { return strings.HasPrefix(line, "Usage:") }

// complaint picks the line that says what went wrong: the last `error:` line,
// or else the last that says anything before the usage.
func complaint(lines []string) string {
	for _, line := range slices.Backward(lines) {
		if errorLine.MatchString(line) {
			return line
		}
	}
	if usage := slices.IndexFunc(lines, isUsage); usage >= 0 {
		lines = lines[:usage]
	}
	for _, line := range slices.Backward(lines) {
		if !aside.MatchString(line) {
			return line
		}
	}
	return ""
}

func statusOf(problem string) Status {
	switch {
	case rateLimit.MatchString(problem):
		return RateLimited
	case authFailure.MatchString(problem):
		return AuthFailed
	default:
		return Error
	}
}

// diagnostic makes one short, plain line. It masks while a secret of several
// lines is still whole, and again once no colour code can split one.
func diagnostic(text string, mask masker) string {
	text = mask(escapeCode.ReplaceAllString(mask(text), ""))
	var line []rune
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) }) {
		line = append(append(line, ' '), []rune(cut(word, maxDiagnostic+1))...)
		if len(line) > 1+maxDiagnostic {
			return string(line[1:maxDiagnostic]) + "…"
		}
	}
	return strings.TrimSpace(string(line))
}

// tail keeps the end of a stream, where clients say how a call went.
type tail struct {
	limit   int
	kept    []byte
	written int64
}

func (t *tail) Write(data []byte) (int, error) {
	t.written += int64(len(data))
	t.kept = append(t.kept, data...)
	if len(t.kept) > 2*t.limit {
		t.kept = append(t.kept[:0], t.kept[len(t.kept)-t.limit:]...)
	}
	return len(data), nil
}

func (t *tail) overflowed() bool { return t.written > int64(t.limit) }

// String leaves out a line whose start is lost: half a secret cannot be masked.
func (t *tail) String() string {
	if !t.overflowed() {
		return string(t.kept)
	}
	_, whole, _ := bytes.Cut(t.kept[len(t.kept)-t.limit:], []byte("\n"))
	return string(whole)
}

package secret

import (
	"encoding/json"
	"iter"
	"regexp"
	"strings"
	"sync"
)

// keyShapes match what well-known services issue. Where a shape has a group,
// only that is the secret.
var keyShapes = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`-----BEGIN [A-Z ]*PRIVATE KEY-----[^-]*(?:-{1,4}[^-]+)*(?:-----END [A-Z ]*PRIVATE KEY-----)?`,
		`\bsk-[\w-]{20,}`,                           // OpenAI, Anthropic
		`\b[sr]k_(?:live|test)_\w{16,}`,             // Stripe
		`\b(?:gh[pousr]|github_pat|npm|hf)_\w{30,}`, // GitHub, npm, Hugging Face
		`\bglpat-[\w-]{20,}`,                        // GitLab
		`\bxox[abeprs]-[\w-]{10,}`,                  // Slack
		`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`,             // AWS
		`\bAIza[\w-]{35}`,                           // Google
		`\bmj[a-z]_\w{26,}`,                         // Majordomus
		`\beyJ[\w-]{8,}\.eyJ[\w-]{8,}\.[\w-]{8,}`,   // JWT
		`\bBearer +([\w.~+/-]{20,}=*)`,
		`://[^\s/:@]+:([^\s/@]{8,})@`, // a password in a URL
	}, "|"))
})

// MaskKeys masks whatever in text has the shape of a key, though nobody declared it.
func MaskKeys(text string) string {
	if strings.IndexByte(text, escape) >= 0 {
		// A colour within a key, or just before it, spoils its shape.
		shown := string(visible([]byte(text)))
		var keys []string
		for start, end := range findKeys(shown) {
			keys = append(keys, shown[start:end])
		}
		text = NewMasker(keys...).String(text)
	}
	var masked strings.Builder
	done := 0
	for start, end := range findKeys(text) {
		masked.WriteString(text[done:start] + Mask)
		done = end
	}
	return masked.String() + text[done:]
}

// findKeys yields the start and the end of each key.
func findKeys(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for _, match := range keyShapes().FindAllStringSubmatchIndex(text, -1) {
			start, end := match[0], match[1]
			for group := 2; group < len(match); group += 2 {
				if match[group] >= 0 {
					start, end = match[group], match[group+1]
				}
			}
			if !yield(start, end) {
				return
			}
		}
	}
}

// MaskKeysIn is MaskKeys for the strings of valid JSON.
func MaskKeysIn(raw json.RawMessage) json.RawMessage { return mapStrings(raw, MaskKeys) }

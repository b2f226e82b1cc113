package mcp

import (
	"encoding/json"
	"fmt"
	"strings"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

const (
	// MaxResultBytes is the most that a result takes on the wire.
	MaxResultBytes = 64 << 10
	// answerBytes of it are for the answer, as text and as structured content.
	// The rest is for notes and the envelope.
	answerBytes = MaxResultBytes - 8<<10
	// maxRefusal is the most characters of an error's message or remedy. They fit in that rest even if each is escaped.
	maxRefusal = 500

	shortestText = 64
)

func fits(answer json.RawMessage) bool {
	if len(answer) > answerBytes/2 {
		return false
	}
	structured, _ := json.Marshal(answer) // both as the library will write them
	text, _ := json.Marshal(string(answer))
	return len(structured)+len(text) <= answerBytes
}

// result returns the answer, cut if it must be. Notices are in its JSON too, as some clients show the model nothing else.
func result(answer json.RawMessage, notices ...string) *protocol.CallToolResult {
	whole := gjson.ParseBytes(answer)
	var cut *cutter
	for most := answerBytes / 2; !fits(answer); most /= 2 {
		if most == 0 {
			return refusal(fault.New(fault.TooLarge, "the result is larger than 64 KiB, and cannot be cut").Suggest("Read it with the CLI or over HTTP."))
		}
		cut = &cutter{most: most}
		answer = cut.write(nil, "", whole)
	}
	if cut != nil {
		rest := "Ask for less, or read all of it with the CLI or over HTTP."
		if id := whole.Get("id").Str; whole.Get("capability").Exists() {
			rest = fmt.Sprintf("All of it is at `majordomus executions show %s --json` and GET /executions/%[1]s.", id)
		}
		notices = append(notices, fmt.Sprintf("This result was cut to fit 64 KiB, in: %.300s. %s", strings.Join(cut.paths, ", "), rest))
	}
	if len(notices) > 0 {
		answer = withField(answer, noticeField, strings.Join(notices, " "))
	}
	made := &protocol.CallToolResult{Content: []protocol.Content{protocol.NewTextContent(string(answer))}, RawStructuredContent: answer}
	for _, notice := range notices {
		made.Content = append(made.Content, protocol.NewTextContent(notice))
	}
	return made
}

// withField returns a JSON object with one more text at its end.
func withField(object json.RawMessage, name, text string) json.RawMessage {
	value, _ := plainjson.Marshal(text) // a string always encodes
	return withRawField(object, name, string(value))
}

func withRawField(object json.RawMessage, name, value string) json.RawMessage {
	others := strings.TrimSuffix(strings.TrimPrefix(strings.TrimSpace(string(object)), "{"), "}")
	if others != "" {
		others += ","
	}
	return fmt.Appendf(nil, `{%s%q:%s}`, others, name, value)
}

// cutter shortens the long lists and texts of a JSON value, and keeps its shape.
type cutter struct {
	// most is about how many bytes one list or text may keep.
	most  int
	paths []string
}

func (c *cutter) write(out []byte, path string, value gjson.Result) []byte {
	switch start := len(out); {
	case value.Type == gjson.String && len(value.Str) > max(c.most, shortestText):
		c.paths = append(c.paths, path[1:])
		kept := strings.ToValidUTF8(value.Str[:max(c.most, shortestText)], "")
		text, _ := plainjson.Marshal(kept + "…") // a string always encodes
		return append(out, text...)
	case value.Type != gjson.JSON:
		return append(out, value.Raw...)
	default:
		out = append(out, value.Raw[0])
		value.ForEach(func(key, member gjson.Result) bool {
			if value.IsArray() && len(out)-start > c.most {
				c.paths = append(c.paths, strings.TrimPrefix(path, "."))
				return false
			}
			if len(out) > start+1 {
				out = append(out, ',')
			}
			if value.IsObject() {
				out = append(out, key.Raw+":"...)
			}
			out = c.write(out, path+"."+key.String(), member)
			return true
		})
		return append(out, value.Raw[0]+2) // in ASCII, } is { plus 2, and ] is [ plus 2
	}
}

// refusal has no structured content, as clients hold that to the output schema.
func refusal(err error) *protocol.CallToolResult {
	failure := fault.From(err)
	return protocol.NewToolResultError(strings.TrimSpace(fmt.Sprintf("%s: %.*s\n%.*s", failure.Code, maxRefusal, failure.Message, maxRefusal, failure.Suggestion)))
}

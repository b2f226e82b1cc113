package adapter

import (
	"encoding/json"
	"errors"
	"slices"
	"strings"
)

const (
	maxConclusion = 1000
	maxItem       = 400
	maxItems      = 100
)

// Answer is an advisor's opinion. Its lists are never null.
type Answer struct {
	Conclusion  string     `json:"conclusion"`
	Stance      Stance     `json:"stance"`
	Confidence  Confidence `json:"confidence,omitempty"`
	Assumptions []string   `json:"assumptions"`
	Risks       []string   `json:"risks"`
	Actions     []string   `json:"actions"`
	Falsifiers  []string   `json:"falsifiers"`
} // @name Answer

// Stance is how an answer stands to what was proposed.
type Stance string // @name Stance

// The stances.
const (
	Supports     Stance = "supports"
	Opposes      Stance = "opposes"
	Alternative  Stance = "alternative"
	Inconclusive Stance = "inconclusive"
)

// Confidence is how sure an advisor says that it is.
type Confidence string // @name Confidence

// The confidences.
const (
	Low    Confidence = "low"
	Medium Confidence = "medium"
	High   Confidence = "high"
)

// The schema offers these, and Normalise accepts them.
var (
	stances     = []Stance{Supports, Opposes, Alternative, Inconclusive}
	confidences = []Confidence{Low, Medium, High}
)

// AnswerSchema is the JSON Schema of an answer, in the strict form that
// structured output needs: every property required, and none added.
func AnswerSchema() json.RawMessage {
	type object = map[string]any
	text := object{"type": "string"}
	list := object{"type": "array", "items": text}
	schema, _ := json.Marshal(object{ // maps of strings always marshal
		"type":                 "object",
		"additionalProperties": false,
		"required":             []string{"conclusion", "stance", "confidence", "assumptions", "risks", "actions", "falsifiers"},
		"properties": object{
			"conclusion":  text,
			"stance":      object{"type": "string", "enum": stances},
			"confidence":  object{"type": "string", "enum": confidences},
			"assumptions": list,
			"risks":       list,
			"actions":     list,
			"falsifiers":  list,
		},
	})
	return schema
}

// draft is an answer as a model wrote it. Decoding forgives the keys' letter case.
type draft struct {
	Conclusion, Stance, Confidence          any
	Assumptions, Risks, Actions, Falsifiers any
}

// normalise judges a final message: Completed with its answer, Empty or Malformed.
func normalise(message string, mask masker) (*Answer, Status) {
	message = strings.TrimSpace(strings.TrimPrefix(message, "\uFEFF"))
	if message == "" {
		return nil, Empty
	}
	d, ok := onlyDraft(message)
	if !ok {
		return nil, Malformed
	}
	return &Answer{
		Conclusion:  cut(mask(textOf(d.Conclusion)), maxConclusion),
		Stance:      oneOf(d.Stance, stances, Inconclusive),
		Confidence:  oneOf(d.Confidence, confidences, ""),
		Assumptions: listOf(d.Assumptions, mask),
		Risks:       listOf(d.Risks, mask),
		Actions:     listOf(d.Actions, mask),
		Falsifiers:  listOf(d.Falsifiers, mask),
	}, Completed
}

// onlyDraft finds the one object with a conclusion; of two, neither can be
// trusted. It goes on from where each attempt stopped, so the time is linear.
func onlyDraft(message string) (found draft, ok bool) {
	if message[0] != '{' && json.Valid([]byte(message)) {
		return draft{}, false // JSON of another shape, which is not prose
	}
	for rest := message; ; {
		start := strings.IndexByte(rest, '{')
		if start < 0 {
			return found, ok
		}
		rest = rest[start:]
		if !strings.HasPrefix(strings.TrimLeft(rest[1:], " \t\r\n"), `"`) {
			rest = rest[1:]
			continue
		}
		var d draft
		decoder := json.NewDecoder(strings.NewReader(rest))
		decoder.UseNumber()
		err := decoder.Decode(&d)
		if syntax, is := errors.AsType[*json.SyntaxError](err); is {
			rest = rest[max(syntax.Offset-1, 1):]
			continue
		}
		if err != nil {
			return found, ok // the message ends inside this object
		}
		rest = rest[decoder.InputOffset():]
		if textOf(d.Conclusion) == "" {
			continue
		}
		if ok {
			return draft{}, false
		}
		found, ok = d, true
	}
}

func textOf(value any) string {
	text, _ := value.(string)
	return strings.TrimSpace(text)
}

func oneOf[T ~string](value any, known []T, fallback T) T {
	if word := T(strings.ToLower(textOf(value))); slices.Contains(known, word) {
		return word
	}
	return fallback
}

// listOf takes a lone value as a list of one, and keeps an item that is not
// text as its JSON: a risk in the wrong shape is still a risk.
func listOf(value any, mask masker) []string {
	items, isList := value.([]any)
	if !isList {
		items = []any{value}
	}
	list := []string{}
	for _, item := range items {
		text, isText := item.(string)
		if !isText && item != nil {
			encoded, _ := json.Marshal(maskWithin(item, mask)) // it came from JSON
			text = string(encoded)
		}
		if text = strings.TrimSpace(text); text != "" {
			list = append(list, cut(mask(text), maxItem))
		}
		if len(list) == maxItems {
			break
		}
	}
	return list
}

// maskWithin masks a decoded value's texts, before escapes can disguise a secret.
func maskWithin(value any, mask masker) any {
	switch value := value.(type) {
	case string:
		return mask(value)
	case []any:
		for i, item := range value {
			value[i] = maskWithin(item, mask)
		}
	case map[string]any:
		for key, item := range value {
			value[key] = maskWithin(item, mask)
		}
	}
	return value
}

// cut keeps the first limit characters.
func cut(text string, limit int) string {
	for i := range text {
		if limit == 0 {
			return strings.Clone(text[:i]) // or the whole text would stay in memory
		}
		limit--
	}
	return text
}

package capability

import (
	"cmp"
	"strconv"

	"github.com/google/jsonschema-go/jsonschema"
)

// The sizes of a page of a list.
const (
	DefaultPage = 50
	MaxPage     = 1000
)

// Page is the part of a list's input that selects a page.
type Page struct {
	Limit  int    `json:"limit,omitempty" jsonschema:"The most items to return."`
	Cursor string `json:"cursor,omitempty" jsonschema:"The next_cursor of the page before."`
}

// Constrain implements Constrainer.
func (Page) Constrain(properties map[string]*jsonschema.Schema) {
	Bound(properties["limit"], 1, DefaultPage, MaxPage)
}

// Size returns the limit, or its default.
func (p Page) Size() int { return cmp.Or(p.Limit, DefaultPage) }

// Bound gives an integer property its range and its default.
func Bound(property *jsonschema.Schema, least, usual, most int) {
	property.Minimum, property.Maximum = new(float64(least)), new(float64(most))
	property.Default = []byte(strconv.Itoa(usual))
}

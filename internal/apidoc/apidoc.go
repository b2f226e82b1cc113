// Package apidoc copies the descriptions of output fields from the OpenAPI
// document into a capability's schema. They are written as Go comments, which
// swag can read and reflection cannot.
package apidoc

import (
	"cmp"
	"encoding/json"
	"fmt"
	"path"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/capability"
)

// answersLike maps a capability whose output OpenAPI does not describe to one that has the same output.
var answersLike = map[string]string{"verify": "executions.verified", "verify.run": "executions.verified"}

// CapabilityOf returns the id of the capability behind an OpenAPI operation, if it has one.
func CapabilityOf(operationID string) string {
	if operationID == "history" {
		return "ledger.history" // the route was released under this id
	}
	return operationID
}

// Document is an OpenAPI document, indexed. It is safe for concurrent use.
type Document struct {
	// responses has the schema of each route's 200, by capability.
	responses  map[string]gjson.Result
	components map[string]gjson.Result
}

// Read indexes an OpenAPI document in JSON.
func Read(openAPI []byte) *Document {
	d := &Document{responses: map[string]gjson.Result{}, components: gjson.GetBytes(openAPI, "components.schemas").Map()}
	for _, route := range gjson.GetBytes(openAPI, "paths").Map() {
		for _, operation := range route.Map() {
			d.responses[CapabilityOf(operation.Get("operationId").Str)] = operation.Get("responses.200.content.application/json.schema")
		}
	}
	return d
}

// OutputSchema returns a capability's output schema, with the document's description on each field that has none.
func (d *Document) OutputSchema(c capability.Descriptor) json.RawMessage {
	documented := d.responses[cmp.Or(answersLike[c.ID], c.ID)]
	if c.Kind != capability.Direct && answersLike[c.ID] == "" {
		// The route answers with an Execution, whose output swag narrows in a second schema.
		documented = documented.Get("allOf.1.properties.output")
	}
	if !documented.Exists() {
		return c.OutputSchema
	}
	return json.RawMessage(d.describe(gjson.ParseBytes(c.OutputSchema), d.resolve(documented)))
}

// describe returns schema with the descriptions of documented, its counterpart in the document, at every depth.
func (d *Document) describe(schema, documented gjson.Result) string {
	if !schema.IsObject() || !documented.Exists() {
		return schema.Raw
	}
	description := documented.Get("description")
	documented = d.resolve(documented)
	members := mapMembers(schema, func(keyword string, value gjson.Result) string {
		switch keyword {
		case "items", "additionalProperties":
			return d.describe(value, documented.Get(keyword))
		case "properties":
			fields := documented.Get(keyword).Map()
			return object(mapMembers(value, func(name string, field gjson.Result) string { return d.describe(field, fields[name]) }))
		default:
			return value.Raw
		}
	})
	if description.Exists() && !schema.Get("description").Exists() {
		members = append(members, `"description":`+description.Raw)
	}
	return object(members)
}

// resolve follows a reference, which is wrapped in allOf where it has a description.
func (d *Document) resolve(schema gjson.Result) gjson.Result {
	if reference := cmp.Or(schema.Get("$ref").Str, schema.Get("allOf.0.$ref").Str); reference != "" {
		return d.components[path.Base(reference)]
	}
	return schema
}

// mapMembers returns an object's members as text, each with a new value. It keeps their order, which a map would lose.
func mapMembers(of gjson.Result, edit func(name string, value gjson.Result) string) (members []string) {
	of.ForEach(func(name, value gjson.Result) bool {
		members = append(members, fmt.Sprintf("%s:%s", name.Raw, edit(name.Str, value)))
		return true
	})
	return members
}

func object(members []string) string { return "{" + strings.Join(members, ",") + "}" }

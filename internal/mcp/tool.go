package mcp

import (
	"encoding/json"
	"fmt"
	"strings"
	"sync"

	protocol "github.com/mark3labs/mcp-go/mcp"

	"github.com/majordomus/majordomus/docs"
	"github.com/majordomus/majordomus/internal/apidoc"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
)

const (
	keyParameter = "idempotency_key"
	keySchema    = `{"type":"string","description":"A new random text for each run. Repeat it only to retry a call whose answer was lost: that returns the earlier execution, and runs nothing."}`
	noticeField  = "notice"
	noticeSchema = `{"type":"string"}`

	// executionSchema outlines an execution. Spelt out in every tool, the whole
	// schema would crowd an agent's context; executions_get has it.
	executionSchema = `{"type":"object","required":["id","state"],"properties":{` +
		`"id":{"type":"string"},"state":{"type":"string"},"output":%s,"error":{"type":"object"},` +
		`"repository":{"type":"object","description":"The commit and tree that it ran on, and changed_paths."},` +
		`"log_tail":{"type":"string"},"notice":{"type":"string"}}}`
)

func toolName(id string) string { return strings.ReplaceAll(id, ".", "_") }

// api parses the OpenAPI document on first use. The core tools have no output schema, and never need it.
var api = sync.OnceValue(func() *apidoc.Document { return apidoc.Read(docs.OpenAPIJSON) })

// describeFully also gives each field of the output the description that OpenAPI has for it.
func describeFully(d capability.Descriptor) protocol.Tool {
	d.OutputSchema = api().OutputSchema(d)
	return describe(d)
}

func describe(d capability.Descriptor) protocol.Tool {
	lookUp := d.Kind == capability.Direct && d.Effect == execution.Read
	program := d.Kind == capability.Process
	tool := protocol.Tool{
		Name: toolName(d.ID), Title: d.Title, Description: d.Description,
		RawInputSchema: withProperties(d.InputSchema), RawOutputSchema: withProperty(d.OutputSchema, noticeField, noticeSchema),
		// A declared command may deploy, whatever it does to the checkout.
		Annotations: protocol.ToolAnnotation{
			Title: d.Title, ReadOnlyHint: &lookUp, IdempotentHint: new(d.Kind == capability.Direct),
			DestructiveHint: new(!lookUp && d.Kind != capability.Builtin), OpenWorldHint: &program,
		},
	}
	if d.Kind == capability.Direct {
		return tool
	}
	tool.RawInputSchema = withProperty(d.InputSchema, keyParameter, keySchema)
	tool.RawOutputSchema = fmt.Appendf(nil, executionSchema, d.OutputSchema)
	if !program {
		tool.Description += " Returns the execution, with the result in output."
		return tool
	}
	if !strings.HasSuffix(d.ID, "."+d.Title) {
		tool.Description = d.Title + ": " + tool.Description
	}
	if d.Effect == execution.RepositoryMutation {
		tool.Description += " It may change files."
	}
	tool.Description += " Returns the execution, with the checkout and commit that it ran on and the end of its log. After 50 s it may still be running."
	return tool
}

// withProperty adds a property at the end of a schema's, and leaves the others in their order.
func withProperty(schema json.RawMessage, name, property string) json.RawMessage {
	return editProperties(schema, func(properties json.RawMessage) json.RawMessage { return withRawField(properties, name, property) })
}

// withProperties adds an empty "properties" to a schema that lacks it, as some clients end the session otherwise.
func withProperties(schema json.RawMessage) json.RawMessage {
	return editProperties(schema, func(properties json.RawMessage) json.RawMessage { return properties })
}

func editProperties(schema json.RawMessage, edit func(json.RawMessage) json.RawMessage) json.RawMessage {
	var parts map[string]json.RawMessage
	if json.Unmarshal(schema, &parts) != nil {
		return schema
	}
	if parts["properties"] == nil {
		parts["properties"] = json.RawMessage("{}")
	}
	parts["properties"] = edit(parts["properties"])
	edited, _ := json.Marshal(parts) // every part is JSON
	return edited
}

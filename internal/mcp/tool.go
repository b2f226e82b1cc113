package mcp

import (
	"encoding/json"
	"fmt"
	"strings"

	protocol "github.com/mark3labs/mcp-go/mcp"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
)

const (
	keyParameter = "idempotency_key"
	keySchema    = `{"type":"string","description":"A new random text for each run. Repeat it only to retry a call whose answer was lost: that returns the earlier execution, and runs nothing."}`

	// executionSchema outlines an execution. Spelt out in every tool, the whole
	// schema would crowd an agent's context; executions_get has it.
	executionSchema = `{"type":"object","required":["id","state"],"properties":{` +
		`"id":{"type":"string"},"state":{"type":"string"},"output":%s,"error":{"type":"object"},` +
		`"repository":{"type":"object","description":"The commit and tree that it ran on, and changed_paths."},` +
		`"log_tail":{"type":"string"}}}`
)

func toolName(id string) string { return strings.ReplaceAll(id, ".", "_") }

func describe(d capability.Descriptor) protocol.Tool {
	lookUp := d.Kind == capability.Direct && d.Effect == execution.Read
	program := d.Kind == capability.Process
	tool := protocol.Tool{
		Name: toolName(d.ID), Title: d.Title, Description: d.Description,
		RawInputSchema: d.InputSchema, RawOutputSchema: d.OutputSchema,
		// A declared command may deploy, whatever it does to the checkout.
		Annotations: protocol.ToolAnnotation{
			Title: d.Title, ReadOnlyHint: &lookUp, IdempotentHint: new(d.Kind == capability.Direct),
			DestructiveHint: new(!lookUp && d.Kind != capability.Builtin), OpenWorldHint: &program,
		},
	}
	if d.Kind == capability.Direct {
		return tool
	}
	tool.RawInputSchema = withKeyParameter(d.InputSchema)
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

// withKeyParameter adds a property at the end, and leaves the others in their order.
func withKeyParameter(schema json.RawMessage) json.RawMessage {
	var parts map[string]json.RawMessage
	if json.Unmarshal(schema, &parts) != nil {
		return schema
	}
	others := strings.TrimSuffix(strings.TrimPrefix(string(parts["properties"]), "{"), "}")
	if others != "" {
		others += ","
	}
	parts["properties"] = fmt.Appendf(nil, `{%s%q:%s}`, others, keyParameter, keySchema)
	extended, _ := json.Marshal(parts) // every part is JSON
	return extended
}

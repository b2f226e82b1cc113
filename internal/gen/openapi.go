package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/getkin/kin-openapi/openapi2"
	"github.com/getkin/kin-openapi/openapi2conv"
	"github.com/getkin/kin-openapi/openapi3"
	"github.com/goccy/go-yaml"
	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/apidoc"
	"github.com/majordomus/majordomus/internal/capability"
)

func openAPI(ctx context.Context, scratch string, capabilities []capability.Descriptor) (asJSON, asYAML []byte, err error) {
	doc, err := annotations(ctx, scratch)
	if err != nil {
		return nil, nil, err
	}
	// Relative to the document itself, which holds under any base path.
	doc.Servers = openapi3.Servers{{URL: "."}}
	doc.Components.SecuritySchemes = openapi3.SecuritySchemes{"token": {Value: openapi3.NewSecurityScheme().WithType("http").WithScheme("bearer")}}
	doc.Security = openapi3.SecurityRequirements{{"token": {}}, {}} // a server on loopback may need none
	failure := openapi3.NewResponse().WithDescription("An error, with its code, cause and remedy.").
		WithJSONSchemaRef(openapi3.NewSchemaRef("#/components/schemas/ErrorResponse", nil))
	for path, item := range doc.Paths.Map() {
		for method, operation := range item.Operations() {
			operation.Responses.Set("default", &openapi3.ResponseRef{Value: failure})
			dropEmptyContent(operation)
			id := apidoc.CapabilityOf(operation.OperationID)
			if i := slices.IndexFunc(capabilities, func(d capability.Descriptor) bool { return d.ID == id }); i >= 0 {
				if err := describe(operation, method, path, capabilities[i]); err != nil {
					return nil, nil, err
				}
			}
		}
	}

	if asJSON, err = json.MarshalIndent(doc, "", "  "); err != nil {
		return nil, nil, err
	}
	if err := validate(ctx, asJSON); err != nil {
		return nil, nil, err
	}
	asYAML, err = yaml.JSONToYAML(asJSON)
	return append(asJSON, '\n'), asYAML, err
}

// annotations runs swag, which writes Swagger 2.0, and converts what it wrote.
func annotations(ctx context.Context, scratch string) (*openapi3.T, error) {
	swag := exec.CommandContext(ctx, "go", "tool", "swag", "init", "--dir", "server", "--generalInfo", "server.go",
		"--parseDependencyLevel", "1", "--parseInternal", "--packagePrefix", "github.com/majordomus/majordomus",
		"--requiredByDefault", "--overridesFile", "internal/gen/swag-overrides", "--outputTypes", "json", "--output", scratch)
	// swag exits with 0 after a type that it could not read.
	if said, err := swag.CombinedOutput(); err != nil || strings.Contains(string(said), "Error parsing") {
		return nil, fmt.Errorf("swag failed:\n%s", said)
	}
	written, err := os.ReadFile(filepath.Join(scratch, "swagger.json"))
	if err != nil {
		return nil, err
	}
	var swagger openapi2.T
	if err := json.Unmarshal(written, &swagger); err != nil {
		return nil, err
	}
	return openapi2conv.ToV3(&swagger)
}

// dropEmptyContent undoes the conversion's body for a response that has none.
func dropEmptyContent(operation *openapi3.Operation) {
	for _, response := range operation.Responses.Map() {
		for mediaType, content := range response.Value.Content {
			if content.Schema == nil {
				delete(response.Value.Content, mediaType)
			}
		}
	}
}

// describe fills in a route that binds a capability, so that the annotation
// need not repeat the registry. A parameter that the annotation declares is left as it is.
func describe(operation *openapi3.Operation, method, path string, d capability.Descriptor) error {
	if operation.OperationID == d.ID {
		operation.Summary, operation.Description = d.Title, fmt.Sprintf("%s Needs the role %s.", d.Description, d.Role)
	}
	var input openapi3.Schema
	// OpenAPI 3.0 has no word for a string's media type.
	inputSchema := bytes.ReplaceAll(d.InputSchema, []byte(`"contentMediaType":`), []byte(`"x-media-type":`))
	if err := json.Unmarshal(inputSchema, &input); err != nil {
		return err
	}
	for _, key := range gjson.GetBytes(d.InputSchema, "properties|@keys").Array() {
		name := key.String()
		var parameter *openapi3.Parameter
		switch {
		case operation.Parameters.GetByInAndName(openapi3.ParameterInQuery, name) != nil:
			delete(input.Properties, name)
			continue
		case strings.Contains(path, "{"+name+"}"):
			parameter = openapi3.NewPathParameter(name)
		case method == http.MethodGet && input.Properties[name].Value.Type.Is("object"):
			delete(input.Properties, name) // only a body can hold it
			continue
		case method == http.MethodGet:
			parameter = openapi3.NewQueryParameter(name).WithRequired(slices.Contains(input.Required, name))
		default:
			continue
		}
		schema := input.Properties[name].Value
		parameter.Description, schema.Description = schema.Description, ""
		operation.AddParameter(parameter.WithSchema(schema))
		delete(input.Properties, name)
		input.Required = slices.DeleteFunc(input.Required, func(required string) bool { return required == name })
	}
	if operation.RequestBody == nil && len(input.Properties) > 0 {
		body := openapi3.NewRequestBody().WithRequired(len(input.Required) > 0).WithJSONSchema(&input)
		operation.RequestBody = &openapi3.RequestBodyRef{Value: body}
	}
	return nil
}

func validate(ctx context.Context, document []byte) error {
	doc, err := openapi3.NewLoader().LoadFromData(document)
	if err != nil {
		return err
	}
	return doc.Validate(ctx)
}

// Package docs embeds the descriptions of the API and of majordomus.yaml.
package docs

import _ "embed"

// The OpenAPI 3.0 document, in both of its forms.
var (
	//go:embed generated/openapi.json
	OpenAPIJSON []byte
	//go:embed generated/openapi.yaml
	OpenAPIYAML []byte
)

// ConfigSchema is the JSON Schema of majordomus.yaml.
//
//go:embed generated/majordomus.schema.json
var ConfigSchema []byte

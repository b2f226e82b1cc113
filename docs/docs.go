// Package docs embeds the API's description, so that the server can serve it.
package docs

import _ "embed"

// The OpenAPI 3.0 document, in both of its forms.
var (
	//go:embed generated/openapi.json
	OpenAPIJSON []byte
	//go:embed generated/openapi.yaml
	OpenAPIYAML []byte
)

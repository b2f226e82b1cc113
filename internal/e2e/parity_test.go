package e2e

import (
	"io"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/getkin/kin-openapi/openapi3"
	"github.com/getkin/kin-openapi/openapi3filter"
	"github.com/getkin/kin-openapi/routers"
	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/e2e/harness"
)

// description returns the served OpenAPI document, made strict: a field that it
// does not name fails validation.
func (p *project) description() *openapi3.T {
	p.t.Helper()
	doc, err := openapi3.NewLoader().LoadFromData([]byte(p.Do("GET", "/openapi.json", "").Body))
	must(p.t, err)
	must(p.t, doc.Validate(p.t.Context()))
	for name, schema := range doc.Components.Schemas {
		if schema.Value.Type.Is("object") && schema.Value.AdditionalProperties.Schema == nil {
			if len(schema.Value.Properties) == 0 {
				p.t.Errorf("the schema %s has lost its properties", name)
			}
			schema.Value.WithoutAdditionalProperties()
		}
	}
	return doc
}

// conforms sends a request, and validates the response against the route's description.
func (p *project) conforms(doc *openapi3.T, method, route, path, body string, status int) harness.Response {
	p.t.Helper()
	response := p.Do(method, path, body)
	if response.Status != status {
		p.t.Fatalf("%s %s: got %d %s, want %d", method, path, response.Status, response.Body, status)
	}
	must(p.t, openapi3filter.ValidateResponse(p.t.Context(), &openapi3filter.ResponseValidationInput{
		RequestValidationInput: &openapi3filter.RequestValidationInput{
			Request: &http.Request{Method: method},
			Route:   &routers.Route{Spec: doc, Operation: doc.Paths.Value(route).GetOperation(method)},
		},
		Status: response.Status, Header: response.Header, Body: io.NopCloser(strings.NewReader(response.Body)),
		Options: &openapi3filter.Options{IncludeResponseStatus: true},
	}))
	return response
}

func TestRealResponsesFitTheOpenAPIDescription(t *testing.T) {
	t.Parallel()
	p := newProject(t, sayAndTouch)
	doc := p.description()
	p.conforms(doc, "POST", "/executions", "/executions", `{"capability":"command.say"}`, 202)
	p.conforms(doc, "POST", "/executions", "/executions", `{"capability":"command.touch"}`, 400)
	for _, body := range []string{`{"capability":"command.fail"}`, `{"capability":"command.touch","input":{"path":"a"}}`, `{"capability":"command.say"}`} {
		id := gjson.Get(p.conforms(doc, "POST", "/executions", "/executions?wait=1m", body, 200).Body, "id").Str
		p.conforms(doc, "POST", "/executions/{id}/cancel", "/executions/"+id+"/cancel", "", 200)
		for _, tail := range []string{"", "/events", "/log"} {
			p.conforms(doc, "GET", "/executions/{id}"+tail, "/executions/"+id+tail, "", 200)
		}
	}
	p.conforms(doc, "GET", "/executions/{id}", "/executions/none", "", 404)
	p.conforms(doc, "GET", "/capabilities/{id}", "/capabilities/command.say", "", 200)
	for _, path := range []string{"/executions", "/capabilities", "/repository", "/healthz"} {
		p.conforms(doc, "GET", path, path, "", 200)
	}
}

func TestEverySurfaceShowsTheSameFields(t *testing.T) {
	t.Parallel()
	p := newProject(t, sayAndTouch)
	id := p.Run("command.touch", `{"path":"lib/a.go"}`).ID
	overHTTP := p.Do("GET", "/executions/"+id, "").Body

	equal(t, "executions show --json", decode[any](t, harness.CLI(t, p.Dir, "executions", "show", id, "--json").Stdout), decode[any](t, overHTTP))

	for name, d := range map[string]dial{"HTTP": {}, "stdio": {stdio: true}} {
		equal(t, "executions_get over "+name, p.agent(d).call("executions_get", `{"id":"`+id+`"}`).StructuredContent, decode[any](t, overHTTP))
	}

	shown := harness.CLI(t, p.Dir, "executions", "show", id).Stdout
	var walk func(key, value gjson.Result) bool
	walk = func(key, value gjson.Result) bool {
		if !strings.Contains(shown, key.Str) {
			t.Errorf("`executions show` lacks the field %s:\n%s", key.Str, shown)
		}
		if value.Type == gjson.JSON {
			value.ForEach(walk)
		} else if !strings.Contains(shown, value.String()) {
			t.Errorf("`executions show` lacks the value of %s:\n%s", key.Str, shown)
		}
		return true
	}
	gjson.Parse(overHTTP).ForEach(walk)

	// The registry's schema comes from the Go type by another road than OpenAPI's.
	registry := decode[capability.Descriptor](t, p.Do("GET", "/capabilities/executions.get", "").Body)
	equal(t, "fields in OpenAPI and in the registry",
		fieldsOf(p.description().Components.Schemas["Execution"].Value), fieldsOf(new(decode[openapi3.Schema](t, registry.OutputSchema))))
}

// fieldsOf lists a schema's fields at every depth, a required one with a "!".
func fieldsOf(schema *openapi3.Schema) (fields []string) {
	if len(schema.AllOf) == 1 {
		return fieldsOf(schema.AllOf[0].Value)
	}
	if schema.Items != nil {
		return fieldsOf(schema.Items.Value)
	}
	for _, name := range slices.Sorted(maps.Keys(schema.Properties)) {
		inner := fieldsOf(schema.Properties[name].Value)
		if slices.Contains(schema.Required, name) {
			name += "!"
		}
		fields = append(fields, name)
		for _, field := range inner {
			fields = append(fields, name+"."+field)
		}
	}
	return fields
}

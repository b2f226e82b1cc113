package server

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strconv"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

const maxBody = 1 << 20

// direct answers with a Direct capability, whose input is the query string and
// the path's parameters.
func (s *Server) direct(c *gin.Context, id string) error {
	target, err := s.app.Registry.Get(id)
	if err != nil {
		return err
	}
	values, err := parseQuery(c)
	if err != nil {
		return err
	}
	for _, param := range c.Params {
		values.Add(param.Key, param.Value)
	}
	input, err := target.InputFromText(values)
	if err != nil {
		return err
	}
	output, err := target.Invoke(c.Request.Context(), input)
	if err != nil {
		return err
	}
	if target.Polled {
		return replyIfChanged(c, output)
	}
	return reply(c, http.StatusOK, output)
}

// write starts an execution, waits for it, and answers with it or with its error.
// Its input is the body, if there is one, and the path's parameters.
func (s *Server) write(c *gin.Context, id string) error {
	if _, err := query(c); err != nil {
		return err
	}
	input := map[string]json.RawMessage{}
	if c.Request.ContentLength != 0 {
		if err := bindBody(c, &input, "an object that fits the input_schema of /capabilities/"+id); err != nil {
			return err
		}
	}
	for _, param := range c.Params {
		if input == nil { // the body was null
			input = map[string]json.RawMessage{}
		}
		input[param.Key], _ = json.Marshal(param.Value) // a string always encodes
	}
	encoded, err := plainjson.Marshal(input)
	if err != nil {
		return err
	}
	x, err := s.app.Engine.Start(c.Request.Context(), execution.Request{Capability: id, Input: encoded}, idempotencyKey(c))
	if err != nil {
		return err
	}
	return s.replyWithResult(c, x.ID)
}

func (s *Server) replyWithResult(c *gin.Context, id string) error {
	c.Header("Location", s.basePath+"executions/"+id)
	x, err := s.app.Engine.Result(c.Request.Context(), id)
	if err != nil {
		return err
	}
	return reply(c, http.StatusOK, x)
}

// parseQuery refuses a query that net/http would quietly read in part, since a
// dropped filter gives a wrong answer.
func parseQuery(c *gin.Context) (url.Values, error) {
	values, err := url.ParseQuery(c.Request.URL.RawQuery)
	if err != nil {
		return nil, fault.New(fault.InvalidInput, "the query cannot be read: %v", err).
			Suggest("Percent-encode its values, as `curl -G --data-urlencode` does.")
	}
	return values, nil
}

// query returns the query string of a route that takes only the known names.
func query(c *gin.Context, known ...string) (url.Values, error) {
	values, err := parseQuery(c)
	for name := range values {
		if !slices.Contains(known, name) {
			return nil, fault.New(fault.InvalidInput, "%.80q is not a query parameter of this route", name).
				Suggest("It takes: %s.", cmp.Or(strings.Join(known, ", "), "none"))
		}
		if len(values[name]) > 1 {
			return nil, fault.New(fault.InvalidInput, "%s is given %d times", name, len(values[name])).Suggest("Give it once.")
		}
	}
	return values, err
}

// number reads a whole number from least to most. For an empty text it returns usual.
func number(name, text string, least, usual, most int64) (int64, error) {
	if text == "" {
		return usual, nil
	}
	value, err := strconv.ParseInt(text, 10, 64)
	if err != nil || value < least || value > most {
		return 0, fault.New(fault.InvalidInput, "%s: %.80q is not a whole number from %d to %d", name, text, least, most).
			Suggest("Leave it out for the default, %d.", usual)
	}
	return value, nil
}

// readBody returns a JSON body that is within the limits.
func readBody(c *gin.Context) ([]byte, error) {
	body, err := readUpTo(c, maxBody)
	if err != nil {
		return nil, err
	}
	body = bytes.TrimPrefix(body, []byte("\ufeff"))
	return body, capability.CheckJSON(body)
}

// bindBody reads the body into target, and refuses a field that target lacks.
// example shows a caller what is expected.
func bindBody(c *gin.Context, target any, example string) error {
	body, err := readBody(c)
	if err != nil {
		return err
	}
	decoder := json.NewDecoder(bytes.NewReader(body))
	decoder.DisallowUnknownFields()
	var problem string
	err = decoder.Decode(target)
	mistyped, isMistyped := errors.AsType[*json.UnmarshalTypeError](err)
	switch {
	case errors.Is(err, io.EOF):
		problem = "it is empty"
	case isMistyped && mistyped.Field == "":
		problem = "it is not a JSON object"
	case isMistyped:
		problem = mistyped.Field + " has the wrong type"
	case err != nil:
		problem = strings.TrimPrefix(err.Error(), "json: ")
	case len(bytes.TrimSpace(body[decoder.InputOffset():])) > 0:
		problem = "more follows the JSON object"
	default:
		return nil
	}
	return fault.New(fault.InvalidInput, "the request body cannot be used: %.200s", problem).Suggest("Send JSON such as %s.", example)
}

func accepts(c *gin.Context, mediaType string) bool {
	c.Header("Vary", "Accept")
	return strings.Contains(c.GetHeader("Accept"), mediaType)
}

func readUpTo(c *gin.Context, limit int64) ([]byte, error) {
	tooLarge := fault.New(fault.TooLarge, "the request body is larger than %d MiB", limit>>20).Suggest("Put large input in a file, and pass its path.")
	if c.Request.ContentLength > limit {
		return nil, tooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(c.Writer, c.Request.Body, limit))
	if _, over := errors.AsType[*http.MaxBytesError](err); over {
		return nil, tooLarge
	} else if err != nil {
		return nil, fault.New(fault.InvalidInput, "the request body broke off: %v", err).Suggest("Send it again.")
	}
	return body, nil
}

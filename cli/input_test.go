package cli

import (
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/decode"
)

var typed = capability.Descriptor{ID: "command.typed", InputSchema: []byte(`{"properties": {
	"text": {"type": "string"}, "count": {"type": "integer"}, "fast": {"type": "boolean"}, "tags": {"type": "array"}}}`)}

func inputOf(flag string, assignments ...string) (string, error) {
	fields, err := readInput("-", strings.NewReader(flag))
	if err != nil {
		return "", err
	}
	input, err := buildInput(typed, fields, assignments)
	return string(input), err
}

func TestValuesTakeTheirTypesFromTheSchema(t *testing.T) {
	for _, test := range []struct {
		flag string
		args []string
		want string
	}{
		{`{}`, []string{"text=007", "count=007", "fast=TRUE"}, `{"count":7,"fast":true,"text":"007"}`},
		{`{}`, []string{"text=a=<b>", `tags=["x"]`}, `{"tags":["x"],"text":"a=<b>"}`},
		{`{"text":"old","count":9007199254740993}`, []string{"text="}, `{"count":9007199254740993,"text":""}`},
		{"\uFEFF{\r\n\"fast\": false\r\n}\r\n\r\n", nil, `{"fast":false}`},
	} {
		if got, err := inputOf(test.flag, test.args...); err != nil || got != test.want {
			t.Errorf("%q %q gave %s, %v; want %s", test.flag, test.args, got, err, test.want)
		}
	}
}

func TestBadInputIsRefusedWithoutRepeatingItsValue(t *testing.T) {
	for _, test := range []struct {
		flag string
		args []string
		want string
	}{
		{`{}`, []string{"hunter2"}, "argument 1 after the name is not KEY=VALUE"},
		{`{}`, []string{"count=hunter2"}, "count must be a whole number"},
		{`{}`, []string{"fast=hunter2"}, "fast must be true or false"},
		{`{}`, []string{"tags=hunter2"}, "tags must be a JSON array"},
		{`{}`, []string{"text=", "text=hunter2"}, "text is given twice"},
		{`{}`, []string{"text=hunter2\xff"}, "the value of text is not valid UTF-8"},
		{`["hunter2"]`, nil, "--input is not a JSON object"},
		{`null`, nil, "--input is not a JSON object"},
		{``, nil, "--input is empty"},
		{"{\"text\": \"hunter2\",\n}", nil, "--input is not JSON: line 2: invalid character '}' looking for beginning of object key string"},
		{strings.Repeat(" ", decode.MaxSmall) + "{}", nil, "--input is larger than 1 MiB"},
	} {
		_, err := inputOf(test.flag, test.args...)
		if err == nil || err.Error() != test.want || exitCodeOf(fault.From(err).Code) != exitUsage {
			t.Errorf("%.40q %q gave %v, want %s", test.flag, test.args, err, test.want)
		}
	}
}

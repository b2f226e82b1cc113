package config

import (
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"io"
	"reflect"
	"slices"
)

// Definition returns the digest of all that bears on what a command and its needs do, and on
// which files they depend. It is empty for a command that is not declared.
func (c *Config) Definition(name string) string {
	command := c.Command(name)
	if command == nil {
		return ""
	}
	if known, ok := c.definitions.Load(name); ok {
		return known.(string)
	}
	sum := sha256.New()
	writeFields(sum, withoutCosmetics(*command))
	if len(command.Inputs) > 0 {
		fmt.Fprintf(sum, "shared %q\n", c.SharedInputs)
	}
	for _, need := range command.Needs {
		fmt.Fprintf(sum, "need %s\n", c.Definition(need))
	}
	digest := hex.EncodeToString(sum.Sum(nil))
	c.definitions.Store(name, digest)
	return digest
}

// InputsDigest changes when the inputs of a declared command or of its needs do.
func (c *Config) InputsDigest(name string) string {
	sum := sha256.New()
	fmt.Fprintf(sum, "%q\n", c.SharedInputs)
	for _, command := range c.WithNeeds(name) {
		fmt.Fprintf(sum, "%q\n", command.Inputs)
	}
	return hex.EncodeToString(sum.Sum(nil))
}

// RunsTheSame reports whether a command that c declares does the same in other, whatever inputs each gives it.
func (c *Config) RunsTheSame(other *Config, name string) bool {
	return other.Command(name) != nil && slices.EqualFunc(c.WithNeeds(name), other.WithNeeds(name), func(ours, theirs *Command) bool {
		a, b := withoutCosmetics(*ours), withoutCosmetics(*theirs)
		a.Inputs, b.Inputs = nil, nil
		return reflect.DeepEqual(a, b)
	})
}

// withoutCosmetics clears a command's wording, who may start it and when, and where it runs.
func withoutCosmetics(c Command) Command {
	c.Title, c.Description = "", ""
	c.Role, c.Requires, c.Approval, c.Schedule = "", "", "", nil
	c.Isolated, c.Queue = false, ""
	c.needLines, c.requiresLine = nil, 0
	if c.Dir == "." {
		c.Dir = ""
	}
	c.Params = slices.Clone(c.Params)
	for i := range c.Params {
		p := &c.Params[i]
		p.Description, p.Enum, p.Pattern, p.Secret = "", nil, nil, false
	}
	return c
}

// writeFields leaves out what is empty, so that a new key does not change the digest of a command that does not use it.
func writeFields(to io.Writer, c Command) {
	for field, value := range reflect.ValueOf(c).Fields() {
		if value.IsZero() || (value.Kind() == reflect.Slice && value.Len() == 0) {
			continue
		}
		encoded, _ := json.Marshal(value.Interface()) // it is plain data
		fmt.Fprintf(to, "%s %s\n", field.Name, encoded)
	}
}

// Package capability is the registry of everything that Majordomus can do.
// Each surface (HTTP, MCP, the CLI, the Cockpit, the manual) is derived from it.
package capability

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"time"

	"github.com/majordomus/majordomus/internal/envelope"
	"github.com/majordomus/majordomus/internal/store"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

// Descriptor is what callers are told about a capability.
type Descriptor struct {
	ID          string           `json:"id" example:"command.test"`
	Title       string           `json:"title"`
	Description string           `json:"description"`
	Effect      execution.Effect `json:"effect"`
	// The least role that may call it.
	Role auth.Role `json:"role"`
	Kind Kind      `json:"kind"`
	// It runs in a throw-away checkout of the parameter ref.
	Isolated bool `json:"isolated,omitempty"`
	// It runs on a worker of this queue.
	Queue string `json:"queue,omitempty"`
	// The gate that the content must pass as it starts.
	Requires string `json:"requires,omitempty"`
	// The role of a second person, who must agree to each run.
	Approval auth.Role `json:"approval,omitempty"`
	// Only a person may call it: not over MCP, and not from a running command.
	PeopleOnly bool `json:"people_only,omitempty"`
	// Set when only this route starts it. It is then absent from POST /executions, forms and MCP.
	Route string `json:"route,omitempty"`
	// A JSON Schema. A property that is writeOnly is a secret.
	InputSchema json.RawMessage `json:"input_schema"`
	// A JSON Schema.
	OutputSchema json.RawMessage `json:"output_schema"`
} // @name Capability

// List is every capability that can be started, sorted by id.
type List struct {
	Items []Descriptor `json:"items"`
	// Why some are missing, such as a mistake in majordomus.yaml.
	Problems []fault.Error `json:"problems"`
} // @name CapabilityList

// Kind says how a call to a capability is carried out.
type Kind string // @name CapabilityKind

const (
	// Direct capabilities answer at once and record nothing, unless they are started as an execution.
	Direct Kind = "direct"
	// Builtin capabilities are always executions, and need no slot.
	Builtin Kind = "builtin"
	// Process capabilities are executions that run a program, and wait for a slot or a turn.
	Process Kind = "process"
)

// Capability is a typed function with its descriptor.
type Capability struct {
	Descriptor
	// Timeout ends a run that takes longer. Zero is no limit.
	Timeout time.Duration
	// MaskKeys has what looks like a key masked in the stored input, for free text that people paste.
	MaskKeys bool
	// LeavesNoLine keeps its executions out of the ledger.
	LeavesNoLine bool
	// Polled says that its answer can change with no notice, so that callers ask again and again.
	Polled bool
	// Salvage returns the output that an execution had stored when the server died. It may be nil.
	Salvage func(view store.View, executionID string) (json.RawMessage, error)
	// IsCustom reports whether an admitted input sets some parameter to other than its default. It may be nil.
	IsCustom func(json.RawMessage) bool
	// Situate returns the task and the checkout that an admitted input is about, or refuses it. It may be nil.
	Situate func(context.Context, json.RawMessage) (Situation, error)
	// Target returns what a run of an admitted input would run on now. It is set with Requires or Approval.
	Target func(context.Context, json.RawMessage) (Target, error)
	// Recheck is for a capability that is not in the registry. As a queued run starts, it says if that is no longer allowed. It may be nil.
	Recheck func() error
	// Terms is added to the Fingerprint: whatever else must not change while a call is queued.
	Terms string
	// Declare is set for a declared command. It returns the definition in the throw-away checkout at root, or with "" in the served checkout.
	Declare func(root string) envelope.Declared
	// Steps are the command lines that it runs.
	Steps []execution.DefinedStep
	// Definitions is the file that a worker reads the command from.
	Definitions string
	// Withheld names further secrets that a worker must keep from the command.
	Withheld []string

	input        *inputSchema
	outputSchema func() json.RawMessage
	run          func(context.Context, Call, json.RawMessage) (any, error)
}

// Describe returns the descriptor with its output schema. Only callers who list capabilities need that, so a start does not derive it.
func (c *Capability) Describe() Descriptor {
	d := c.Descriptor
	d.OutputSchema = c.outputSchema()
	return d
}

// Situation is what an execution is about, where that is not the served checkout and the caller's task.
type Situation struct {
	// TaskID replaces the caller's task, and NoTask drops it.
	TaskID string
	NoTask bool
	// With a Stamp, the execution speaks of that checkout, and the served one is not looked at.
	Host, Checkout string
	Stamp          *execution.Repository
	// Writes has it wait for the writers' turn, whatever its capability's effect.
	Writes bool
	// With a Revision, it runs in a throw-away checkout of that.
	Revision    *execution.Revision
	Diagnostics []execution.Diagnostic
}

// Target is what a run would run on.
type Target struct {
	Content, Commit string
	// Clean says that the content is the commit's.
	Clean bool
}

// SituationOf returns what an admitted input is about.
func (c *Capability) SituationOf(ctx context.Context, input json.RawMessage) (Situation, error) {
	if c.Situate == nil {
		return Situation{}, nil
	}
	return c.Situate(ctx, input)
}

// New makes a capability that runs as an execution. Its schemas come from In
// and Out, unless the descriptor has an input schema. A handler may return an output
// beside an error, and both are recorded.
//
// A schema that does not compile is a programming error, so New panics.
func New[In, Out any](d Descriptor, handler func(context.Context, Call, In) (*Out, error)) *Capability {
	if d.InputSchema == nil {
		d.InputSchema = SchemaOf[In]()
	}
	return &Capability{
		Descriptor:   d,
		input:        newInputSchema(d.ID, d.InputSchema),
		outputSchema: SchemaOf[Out],
		run: func(ctx context.Context, call Call, raw json.RawMessage) (any, error) {
			var input In
			decoder := json.NewDecoder(bytes.NewReader(raw))
			decoder.UseNumber()
			if err := decoder.Decode(&input); err != nil {
				return nil, fault.New(fault.InvalidInput, "the input of %s cannot be read: %v", d.ID, err)
			}
			output, err := handler(ctx, call, input)
			if output == nil {
				return nil, err
			}
			return output, err
		},
	}
}

// NewDirect makes a capability of the kind Direct.
func NewDirect[In, Out any](d Descriptor, handler func(context.Context, In) (*Out, error)) *Capability {
	d.Kind = Direct
	return New(d, func(ctx context.Context, _ Call, input In) (*Out, error) { return handler(ctx, input) })
}

// Admit checks the caller's role and the input, and returns the input in
// compact form. No input is the empty object.
func (c *Capability) Admit(caller auth.Caller, input json.RawMessage) (json.RawMessage, error) {
	if err := caller.Require(c.Role, c.ID); err != nil {
		return nil, err
	}
	if c.PeopleOnly && (caller.Actor.Kind == execution.ViaMCP || caller.ParentID != "" || auth.IsJob(caller.Actor)) {
		return nil, fault.New(fault.Forbidden, "%s is for a person to decide, and not for an agent, a CI job or a running command", c.ID).
			Suggest("Ask an admin to do it in a terminal or in the Cockpit.")
	}
	return c.input.check(input)
}

// Run calls the handler with input that Admit returned.
func (c *Capability) Run(ctx context.Context, call Call, input json.RawMessage) (any, error) {
	return c.run(ctx, call, input)
}

// Invoke calls a Direct capability as the caller in ctx, and records nothing.
func (c *Capability) Invoke(ctx context.Context, input json.RawMessage) (any, error) {
	if c.Kind != Direct {
		return nil, fault.New(fault.InvalidInput, "%s runs only as an execution", c.ID).Suggest("Use %s.", cmp.Or(c.Route, "POST /executions"))
	}
	input, err := c.Admit(auth.CallerFrom(ctx), input)
	if err != nil {
		return nil, err
	}
	return c.Run(ctx, nil, input)
}

// Fingerprint changes when the terms on which a call was admitted change: the
// effect, the role or the parameters.
func (c *Capability) Fingerprint() string {
	sum := sha256.Sum256(fmt.Appendf(nil, "%s\n%s\n%s%s", c.Effect, c.Role, c.InputSchema, c.Terms))
	return hex.EncodeToString(sum[:8])
}

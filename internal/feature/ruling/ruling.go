// Package ruling lets people correct the record of evidence: accept a definition, retract a run, or have a checkout's reads forgotten.
package ruling

import (
	"context"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/secret"
	"github.com/majordomus/majordomus/internal/store"
)

// The ids of the capabilities.
const (
	AcceptID  = "evidence.accept"
	RetractID = "evidence.retract"
	ForgetID  = "evidence.forget"
)

// Module rules on one server's record.
type Module struct{ Now func() time.Time }

// Capabilities returns those of the module "evidence".
func (m Module) Capabilities() []*capability.Capability {
	return []*capability.Capability{
		change(capability.Descriptor{
			ID: AcceptID, Title: "Accept a definition", Role: auth.Admin, PeopleOnly: true,
			Description: "Lets one definition of a command count under a gate with `definitions: served`, and lets verify.run run it.",
		}, m.accept),
		change(capability.Descriptor{
			ID: RetractID, Title: "Retract a run", Role: auth.Admin, PeopleOnly: true,
			Description: "Withdraws a run from the evidence, for good. Withdrawing a failure revives no earlier pass.",
		}, m.retract),
		change(capability.Descriptor{
			ID: ForgetID, Title: "Forget a checkout's undeclared reads", Role: auth.Reporter,
			Description: "Forgets the undeclared reads of the runs in a person's checkout, as `majordomus verify --forget` does for those of an editor or a search.",
		}, forget),
	}
}

// change makes a capability that works inside the transaction that ends its execution.
func change[In, Out any](d capability.Descriptor, apply func(*store.Tx, capability.Call, auth.Caller, In) (Out, error)) *capability.Capability {
	d.Effect, d.Kind = execution.StateMutation, capability.Builtin
	return capability.NewMasked(d, func(ctx context.Context, call capability.Call, in In) (*Out, error) {
		output := new(Out)
		call.Commit(func(tx *store.Tx) (err error) {
			*output, err = apply(tx, call, auth.CallerFrom(ctx), in)
			return err
		})
		return output, nil
	})
}

func (m Module) ruling(call capability.Call, why string) execution.Ruling {
	x := call.Execution()
	return execution.Ruling{By: x.Actor.Name, At: execution.At(m.Now()), Why: strings.TrimSpace(why), ExecutionID: x.ID}
}

const maxWhy = 2000

// RetractInput is the input of evidence.retract.
type RetractInput struct {
	ID  string `json:"id" jsonschema:"The execution to withdraw."`
	Why string `json:"why" jsonschema:"The reason, which stays on the run."`
}

// Constrain implements capability.Constrainer.
func (RetractInput) Constrain(properties map[string]*jsonschema.Schema) {
	capability.NotBlank(properties["why"])
	properties["why"].MaxLength = new(maxWhy)
}

// Retraction is the output of evidence.retract.
type Retraction struct {
	// The execution that was withdrawn.
	Run        string          `json:"run"`
	Capability string          `json:"capability"`
	Variant    string          `json:"variant,omitempty"`
	State      execution.State `json:"state"`
	Why        string          `json:"why"`
} // @name Retraction

func (m Module) retract(tx *store.Tx, call capability.Call, _ auth.Caller, in RetractInput) (Retraction, error) {
	row, err := tx.Execution(in.ID)
	switch x := row.Execution; {
	case err != nil:
		return Retraction{}, err
	case !evidence.IsCheck(x):
		return Retraction{}, fault.New(fault.InvalidInput, "%s is a run of %s, which is no evidence", x.ID, x.Capability).Suggest("Name the run of a command.")
	case !x.State.Final():
		return Retraction{}, fault.New(fault.Refused, "%s has not ended", x.ID).Suggest("Cancel it, or retract it once it has.")
	case x.Retracted != nil:
		return Retraction{}, fault.New(fault.Refused, "%s was retracted already, by %s", x.ID, x.Retracted.By).Suggest("Run the command again for new evidence.")
	}
	x, ruling := row.Execution, m.ruling(call, in.Why)
	done := Retraction{Run: x.ID, Capability: x.Capability, Variant: x.Variant, State: x.State, Why: ruling.Why}
	call.Record(ledgerline.Entry{Event: ledgerline.EvidenceRetracted, TaskID: x.TaskID, Payload: done, Verbatim: true})
	return done, tx.Retract(row, ruling)
}

// AcceptInput is the input of evidence.accept.
type AcceptInput struct {
	ID      string `json:"id,omitempty" jsonschema:"An execution whose definition to accept. Give this, or command and digest."`
	Command string `json:"command,omitempty" jsonschema:"The command's name."`
	Digest  string `json:"digest,omitempty" jsonschema:"The definition_digest, as a run or a verified answer has it."`
	Why     string `json:"why,omitempty" jsonschema:"The reason, which stays on its runs."`
}

// Constrain implements capability.Constrainer.
func (AcceptInput) Constrain(properties map[string]*jsonschema.Schema) {
	properties["why"].MaxLength = new(maxWhy)
}

// Acceptance is the output of evidence.accept.
type Acceptance struct {
	Command string `json:"command"`
	Digest  string `json:"digest"`
	Why     string `json:"why,omitempty"`
} // @name Acceptance

func (m Module) accept(tx *store.Tx, call capability.Call, _ auth.Caller, in AcceptInput) (Acceptance, error) {
	done, err := in.definition(tx.View)
	if err != nil {
		return done, err
	}
	if earlier, err := tx.Acceptance(done.Command, done.Digest); err != nil {
		return done, err
	} else if earlier != nil {
		return done, fault.New(fault.Refused, "%s accepted that definition of %s already, in %s", earlier.By, done.Command, earlier.ExecutionID).
			Suggest("`majordomus verified` says what else a check lacks.")
	}
	ruling := m.ruling(call, in.Why)
	done.Why = ruling.Why
	call.Record(ledgerline.Entry{Event: ledgerline.EvidenceAccepted, Payload: done, Verbatim: true})
	return done, tx.Accept(done.Command, done.Digest, ruling)
}

func (in AcceptInput) definition(view store.View) (Acceptance, error) {
	// The handler gets the input as it is stored, in which secrets are masked.
	if strings.Contains(in.Command, secret.Mask) {
		return Acceptance{}, fault.New(fault.InvalidInput, "the command's name, %.80q, holds a secret or what looks like a key, and so cannot be recorded", in.Command).
			Suggest("Rename the command, or change the secret.")
	}
	if in.ID == "" && config.IsName(in.Command) && execution.IsDigest(in.Digest) {
		return Acceptance{Command: in.Command, Digest: in.Digest}, nil
	} else if in.ID == "" || in.Command+in.Digest != "" {
		return Acceptance{}, fault.New(fault.InvalidInput, "give either the id of a run, or a command's name and the whole digest of its definition").
			Suggest("`majordomus verified --json` shows both for a command that is redefined.")
	}
	row, err := view.Execution(in.ID)
	name, _ := row.Execution.CommandName()
	if err == nil && row.Execution.DefinitionDigest == "" {
		err = fault.New(fault.InvalidInput, "%s does not say which definition of a command it ran", in.ID).Suggest("Name the command, in a checkout that has that definition.")
	}
	return Acceptance{Command: name, Digest: row.Execution.DefinitionDigest}, err
}

// ForgetInput is the input of evidence.forget.
type ForgetInput struct {
	Host string `json:"host" jsonschema:"The checkout's machine, as its runs have it."`
	Path string `json:"path" jsonschema:"The checkout's folder there."`
}

// Forgotten is the output of evidence.forget.
type Forgotten struct {
	// How many runs had reads that were remembered.
	Runs int `json:"runs"`
} // @name Forgotten

func forget(tx *store.Tx, _ capability.Call, caller auth.Caller, in ForgetInput) (Forgotten, error) {
	runs, err := evidence.Forget(tx, caller, in.Host, in.Path)
	return Forgotten{runs}, err
}

package executions

import (
	"context"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/command"
)

// ExecInput is the input of exec.
type ExecInput struct {
	Argv []string `json:"argv" jsonschema:"The program and its arguments."`
	Dir  string   `json:"dir,omitempty" jsonschema:"The folder that it ran in, from the root."`
}

// Exec describes the runs of an argv that are reported. The server never runs one.
func Exec() *capability.Capability {
	return capability.New(capability.Descriptor{
		ID: execution.ExecCapability, Title: "A reported run of any program", Effect: execution.RepositoryMutation, Role: auth.Reporter,
		Kind: capability.Process, Route: "POST /reports",
		Description: "What `majordomus exec -- ARGV` records: a program that ran in another checkout.",
	}, func(context.Context, capability.Call, ExecInput) (*command.Output, error) {
		return nil, fault.New(fault.Refused, "the server runs no argv").Suggest("Use `majordomus exec -- ARGV`.")
	})
}

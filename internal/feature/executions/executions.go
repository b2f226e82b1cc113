// Package executions has the capabilities that look at executions and cancel them.
package executions

import (
	"cmp"
	"context"
	"path"
	"path/filepath"
	"strings"
	"time"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/engine"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/when"
)

// Module looks at the executions of one server.
type Module struct {
	Engine   *engine.Engine
	Store    *store.Store
	Registry *capability.Registry
	Judges   *evidence.Judges
	Now      func() time.Time
}

// Capabilities returns those of the module "executions".
func (m Module) Capabilities() []*capability.Capability {
	return append(m.decisions(),
		capability.NewDirect(capability.Descriptor{
			ID: "executions.get", Title: "Get an execution", Effect: execution.Read, Role: auth.Viewer,
			Description: "Returns one execution: its state, input and output, the commit and tree that it ran on, and the paths that it changed. It can wait for the end.",
		}, m.get),
		capability.NewDirect(capability.Descriptor{
			ID: "executions.list", Title: "List executions", Effect: execution.Read, Role: auth.Viewer,
			Description: "Lists executions, newest first, without their changed paths. Filters combine: ask which runs changed a path, or which ran on a commit.",
		}, m.list),
		m.LogCapability(),
		capability.NewDirect(capability.Descriptor{
			ID: "executions.cancel", Title: "Cancel an execution", Effect: execution.StateMutation, Role: auth.Reporter,
			Description: "Stops an execution, its processes and all that it started. Cancelling one that has ended changes nothing. A reporter may cancel only its own reports.",
		}, m.cancel),
	)
}

// LogCapability returns executions.log.
func (m Module) LogCapability() *capability.Capability {
	return capability.NewDirect(capability.Descriptor{
		ID: "executions.log", Title: "Read an execution's log", Effect: execution.Read, Role: auth.Viewer,
		Description: "Returns a page of an execution's log as text: from an offset, or its end.",
	}, m.log)
}

// IDInput names an execution.
type IDInput struct {
	ID string `json:"id" jsonschema:"The execution's id."`
}

// GetInput is the input of executions.get.
type GetInput struct {
	IDInput
	Wait string `json:"wait,omitempty" jsonschema:"How long to wait for its end, such as 30s."`
}

func (m Module) get(ctx context.Context, in GetInput) (*execution.Execution, error) {
	limit, err := ParseWait(in.Wait)
	if err != nil {
		return nil, err
	}
	return found(m.Engine.Wait(ctx, in.ID, limit))
}

// ParseWait reads how long a caller is willing to wait. The empty text is not at all.
func ParseWait(text string) (time.Duration, error) {
	limit, ok := when.Span(cmp.Or(text, "0"))
	if !ok {
		return 0, fault.New(fault.InvalidInput, "wait: %.80q is not a span of time", text).Suggest("Give a unit, as in 30s or 5m.")
	}
	return limit, nil
}

func (m Module) cancel(ctx context.Context, in IDInput) (*execution.Execution, error) {
	return found(m.Engine.Cancel(ctx, in.ID))
}

// ListInput is the input of executions.list.
type ListInput struct {
	Capability string `json:"capability,omitempty" jsonschema:"Only runs of this capability id, such as command.test."`
	State      string `json:"state,omitempty" jsonschema:"Only those in this state."`
	Awaiting   string `json:"awaiting,omitempty" jsonschema:"Only those that are queued for this."`
	Actor      string `json:"actor,omitempty" jsonschema:"Only those that this user or token started."`
	Task       string `json:"task,omitempty" jsonschema:"Only those of this task id."`
	Branch     string `json:"branch,omitempty" jsonschema:"Only those that started on this branch."`
	Since      string `json:"since,omitempty" jsonschema:"Only those created since then: 90m, 7d, a date or an ISO time."`
	Until      string `json:"until,omitempty" jsonschema:"Only those created then or earlier. A date takes in its whole day."`
	Commit     string `json:"commit,omitempty" jsonschema:"Only those that started on this commit, or ran for a pull request with this head. A prefix is enough."`
	MovedTo    string `json:"moved_to,omitempty" jsonschema:"Only those during which HEAD moved to this commit. A prefix is enough."`
	Content    string `json:"content,omitempty" jsonschema:"Only those that started on this content, whichever commit had it. A prefix is enough."`
	Path       string `json:"path,omitempty" jsonschema:"Only those that changed this file, or something in this folder. It starts at the root, and is no pattern."`
	Parent     string `json:"parent,omitempty" jsonschema:"Only those that this execution started."`
	Commands   bool   `json:"commands,omitempty" jsonschema:"Only runs of declared commands and of exec's programs, and no writes of records."`
	Order      string `json:"order,omitempty" jsonschema:"What newest means. The default is created; ended leaves out those that have not."`
	capability.Page
}

// Constrain implements capability.Constrainer.
func (in ListInput) Constrain(properties map[string]*jsonschema.Schema) {
	in.Page.Constrain(properties)
	properties["state"].Enum = capability.Enum(execution.States...)
	properties["awaiting"].Enum = capability.Enum(execution.AwaitingApproval)
	properties["order"].Enum = capability.Enum("created", "ended")
}

func (m Module) list(ctx context.Context, in ListInput) (*execution.List, error) {
	since, err := when.Since(in.Since, m.Now())
	if err != nil {
		return nil, err
	}
	until, err := when.Until(in.Until, m.Now())
	if err != nil {
		return nil, err
	}
	commit, err := commitPrefix("commit", in.Commit)
	if err != nil {
		return nil, err
	}
	movedTo, err := commitPrefix("moved_to", in.MovedTo)
	if err != nil {
		return nil, err
	}
	content, err := commitPrefix("content", in.Content)
	if err != nil {
		return nil, err
	}
	var changed string
	if in.Path != "" {
		if changed = path.Clean(in.Path); changed == "." || !filepath.IsLocal(changed) {
			return nil, fault.New(fault.InvalidInput, "path: %.80q is not below the repository's root", in.Path).
				Suggest("Name a file or a folder from the root, such as lib/auth.")
		}
	}
	// A name with no dot is a command's, as it is for `majordomus run`.
	if in.Capability != "" && in.Capability != execution.ExecCapability && !strings.Contains(in.Capability, ".") {
		in.Capability = "command." + in.Capability
	}
	list, err := m.Store.Executions(ctx, store.Filter{
		Capability: in.Capability, State: in.State, Actor: in.Actor, TaskID: in.Task, Branch: in.Branch, ParentID: in.Parent, Commands: in.Commands,
		Commit: commit, MovedTo: movedTo, Content: content, Path: changed, Since: since, Until: until, Cursor: in.Cursor, Limit: in.Size(),
		Awaiting: in.Awaiting, ByEnd: in.Order == "ended",
	})
	runs := make([]*execution.Execution, len(list.Items))
	for i := range list.Items {
		list.Items[i] = list.Items[i].Brief()
		runs[i] = &list.Items[i]
	}
	m.Judges.Weigh(ctx, runs...)
	return found(list, err)
}

func commitPrefix(filter, text string) (string, error) {
	prefix := strings.ToLower(text)
	if strings.Trim(prefix, "0123456789abcdef") != "" {
		return "", fault.New(fault.InvalidInput, "%s: %.80q is not the start of an id", filter, text).
			Suggest("Give hexadecimal digits, as `git rev-parse` prints them. For a branch, use the filter branch.")
	}
	return prefix, nil
}

// found turns a value and an error into a capability's result, which has no output if there is an error.
func found[T any](value T, err error) (*T, error) {
	if err != nil {
		return nil, err
	}
	return &value, nil
}

// Package checkout is a caller's own checkout, as the CLI and `majordomus mcp` speak
// for it: it remembers the active task, and adds the checkout's facts to calls about tasks.
package checkout

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/renameio/v2"
	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/task"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/ledgerline"
	"github.com/majordomus/majordomus/internal/local/report"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// Desk is one worktree.
type Desk struct {
	here git.Location
	// reports is the folder in which its undelivered reports wait.
	reports string
}

// At returns the desk of a worktree.
func At(here git.Location) Desk { return Desk{here: here} }

// With returns a desk that knows of the reports which a reporter has not delivered.
func (d Desk) With(reporter *report.Reporter) Desk { return Desk{d.here, reporter.Folder} }

func (d Desk) memory() string { return filepath.Join(d.here.GitDir, "majordomus", "task") }

// Task returns the id of the task that calls from here are linked to, or "".
func (d Desk) Task() string {
	// A command that Majordomus runs acts for its execution's task.
	if id := os.Getenv("MAJORDOMUS_TASK"); id != "" || os.Getenv("MAJORDOMUS_EXECUTION") != "" || d.here.GitDir == "" {
		return id
	}
	id, _ := os.ReadFile(d.memory()) // there is none before the first start
	return strings.TrimSpace(string(id))
}

// remember may fail harmlessly: the server knows which task is where.
func (d Desk) remember(id string) {
	if id == "" {
		_ = os.Remove(d.memory())
	} else if dir := filepath.Dir(d.memory()); os.MkdirAll(dir, 0o700) == nil {
		_ = renameio.WriteFile(d.memory(), []byte(id+"\n"), 0o600, renameio.WithTempDir(dir))
	}
}

func host() string {
	name, _ := os.Hostname()
	return cmp.Or(name, "unknown")
}

// Holds reports whether a task is active in this worktree.
func (d Desk) Holds(t task.Task) bool {
	return t.State == task.Active && t.Host == host() && t.Checkout == d.here.Root
}

// Find returns the named task, or else this worktree's, with its baseline. It is nil if there is none.
func (d Desk) Find(ctx context.Context, server *client.Client, id string) (*task.Detail, error) {
	if id = cmp.Or(id, os.Getenv("MAJORDOMUS_TASK")); id != "" {
		return show(ctx, server, id)
	}
	query := url.Values{"state": {string(task.Active)}, "host": {host()}, "checkout": {d.here.Root}}
	list, err := client.Persist[task.List](ctx, server, client.Request{Path: "/tasks", Query: query})
	if err != nil {
		return nil, err
	}
	if len(list.Value.Items) > 0 {
		d.remember(list.Value.Items[0].ID)
		return show(ctx, server, list.Value.Items[0].ID)
	}
	// One that was moved away is still meant, so that the refusal can say where it went.
	if id = d.Task(); id != "" {
		if found, err := show(ctx, server, id); !fault.Is(err, fault.NotFound) && (err != nil || found.State == task.Active) {
			return found, err
		}
	}
	d.remember("")
	return nil, nil
}

func show(ctx context.Context, server *client.Client, id string) (*task.Detail, error) {
	reply, err := client.Persist[*task.Detail](ctx, server, client.Request{Path: "/tasks/" + url.PathEscape(id), Query: url.Values{"baseline": {"true"}}})
	return reply.Value, err
}

// ErrNoTask refuses a call that needs the worktree's task.
var ErrNoTask = fault.New(fault.NotFound, "this checkout has no active task").
	Suggest("Start one with `majordomus start TITLE --scope PATHS`, or take one over with `majordomus start --resume ID`.")

// noTask does not send someone off to start a task whose role would not let them.
func noTask(ctx context.Context, server *client.Client, c capability.Descriptor) error {
	session, err := client.Call[struct{ Role auth.Role }](ctx, server, client.Request{Path: "/session"})
	return cmp.Or[error](err, auth.Caller{Role: session.Value.Role}.Require(c.Role, c.ID), ErrNoTask)
}

// Complete adds what a capability's input can say of this checkout: its task, its facts, its branch.
func (d Desk) Complete(ctx context.Context, server *client.Client, c capability.Descriptor, input json.RawMessage) (json.RawMessage, error) {
	var fields map[string]json.RawMessage
	if !Concerns(c.ID) || json.Unmarshal(input, &fields) != nil || fields == nil {
		return input, nil
	}
	set := func(name string, value any) { fields[name], _ = plainjson.Marshal(value) } // all are plain data
	takes := func(name string) bool { return gjson.GetBytes(c.InputSchema, "properties."+name).Exists() }
	if c.ID == task.ResolveID && fields["branch"] == nil {
		set("branch", cmp.Or(git.BranchAt(ctx, d.here.Root), ledgerline.Detached))
	}
	if !takes("checkout.properties") {
		return plainjson.Marshal(fields)
	}
	var found *task.Detail
	if resume := gjson.ParseBytes(fields["resume"]).Str; takes("task_id") || resume != "" {
		var err error
		found, err = d.Find(ctx, server, cmp.Or(resume, gjson.ParseBytes(fields["task_id"]).Str))
		switch {
		case err != nil:
			return nil, err
		case found == nil && capability.Module(c.ID) == "task":
			return nil, noTask(ctx, server, c)
		case found != nil && resume == "":
			set("task_id", found.ID)
		}
	}
	facts := d.observe(ctx, c.ID, found)
	// Over whatever was given: an agent does not get to describe its own checkout.
	set("checkout", facts)
	return plainjson.Marshal(fields)
}

// observe returns the facts that a capability has a use for.
func (d Desk) observe(ctx context.Context, id string, of *task.Detail) task.Checkout {
	if capability.Module(id) != "task" {
		of = nil
	}
	stamper := git.NewStamper(d.here.Root, "")
	defer stamper.Close()
	facts := task.Observe(ctx, stamper, host(), d.here.Root, of)
	if id != task.StartID {
		facts.Fork, facts.Dirty = "", nil
	}
	if (id == task.CheckID || id == task.FinishID) && report.FailureWaits(d.reports, facts.Content) {
		facts.Content, facts.Unknown = "", "a run that failed on it has not reached the server, and `majordomus exec --flush` sends it"
	}
	return facts
}

// Concerns reports whether a capability is about tasks.
func Concerns(id string) bool {
	return slices.Contains([]string{"task", "decision", "question"}, capability.Module(id))
}

// Learn notes that an execution has brought a task here, or has ended one.
func (d Desk) Learn(x execution.Execution) {
	ended := x.Capability == task.FinishID || (x.Capability == task.HandoverID && gjson.GetBytes(x.Output, "closed").Bool())
	switch {
	case x.State != execution.Succeeded:
	case x.Capability == task.StartID:
		d.remember(x.TaskID)
	case ended:
		d.remember("")
	}
}

// Measure says in the output of task.resolve how far this checkout's HEAD has moved, and not the server's.
func (d Desk) Measure(ctx context.Context, output json.RawMessage) (json.RawMessage, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(output, &fields); err != nil {
		return nil, err
	}
	delete(fields, "moved")
	if moved := git.DistanceFrom(ctx, d.here.Root, gjson.GetBytes(output, "commit").Str); moved != nil {
		fields["moved"], _ = json.Marshal(moved) // two numbers
	}
	return plainjson.Marshal(fields)
}

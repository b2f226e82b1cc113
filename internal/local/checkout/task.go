package checkout

import (
	"cmp"
	"context"
	"encoding/json"
	"net/url"
	"os"
	"path/filepath"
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
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

func (c Checkout) memory() string { return filepath.Join(c.here.GitDir, "majordomus", "task") }

// Task returns the id of the task that calls from here are linked to, or "".
func (c Checkout) Task() string {
	// A command that Majordomus runs acts for its execution's task.
	if id := os.Getenv("MAJORDOMUS_TASK"); id != "" || os.Getenv("MAJORDOMUS_EXECUTION") != "" || c.here.GitDir == "" {
		return id
	}
	id, _ := os.ReadFile(c.memory()) // there is none before the first start
	return strings.TrimSpace(string(id))
}

// remember notes this worktree's task, or with "" forgets it. It may fail harmlessly: the server knows which task is where.
func (c Checkout) remember(id string) {
	if id == "" {
		_ = os.Remove(c.memory())
	} else if dir := filepath.Dir(c.memory()); os.MkdirAll(dir, 0o700) == nil {
		_ = renameio.WriteFile(c.memory(), []byte(id+"\n"), 0o600, renameio.WithTempDir(dir))
	}
}

func host() string {
	name, _ := os.Hostname()
	return cmp.Or(name, "unknown")
}

// Holds reports whether a task is active in this worktree.
func (c Checkout) Holds(t task.Task) bool {
	return t.State == task.Active && t.Host == host() && t.Checkout == c.here.Root
}

// Find returns the named task, or else this worktree's, with its baseline. It is nil if there is none.
func (c Checkout) Find(ctx context.Context, server *client.Client, id string) (*task.Detail, error) {
	if id = cmp.Or(id, os.Getenv("MAJORDOMUS_TASK")); id != "" {
		return show(ctx, server, id)
	}
	query := url.Values{"state": {string(task.Active)}, "host": {host()}, "checkout": {c.here.Root}}
	list, err := client.Persist[task.List](ctx, server, client.Request{Path: "/tasks", Query: query})
	if err != nil {
		return nil, err
	}
	if len(list.Value.Items) > 0 {
		c.remember(list.Value.Items[0].ID)
		return show(ctx, server, list.Value.Items[0].ID)
	}
	// A task that has moved to another checkout is still returned, so that the refusal can say where it went.
	if id = c.Task(); id != "" {
		found, err := show(ctx, server, id)
		isOver := fault.Is(err, fault.NotFound) || (err == nil && found.State != task.Active)
		if !isOver {
			return found, err
		}
	}
	c.remember("")
	return nil, nil
}

func show(ctx context.Context, server *client.Client, id string) (*task.Detail, error) {
	reply, err := client.Persist[*task.Detail](ctx, server, client.Request{Path: "/tasks/" + url.PathEscape(id), Query: url.Values{"baseline": {"true"}}})
	return reply.Value, err
}

// ErrNoTask refuses a call that needs the worktree's task.
var ErrNoTask = fault.New(fault.NotFound, "this checkout has no active task").
	Suggest("Start one with `majordomus start TITLE --scope PATHS`, or take one over with `majordomus start --resume ID`.")

// noTask returns ErrNoTask, or else the refusal of a caller whose role could not make the call even with a task.
func noTask(ctx context.Context, server *client.Client, d capability.Descriptor) error {
	session, err := client.Call[struct{ Role auth.Role }](ctx, server, client.Request{Path: "/session"})
	return cmp.Or[error](err, auth.Caller{Role: session.Value.Role}.Require(d.Role, d.ID), ErrNoTask)
}

// learn notes that an execution has brought a task here, or has ended one.
func (c Checkout) learn(x execution.Execution) {
	ended := x.Capability == task.FinishID || (x.Capability == task.HandoverID && gjson.GetBytes(x.Output, "closed").Bool())
	switch {
	case x.State != execution.Succeeded:
	case x.Capability == task.StartID:
		c.remember(x.TaskID)
	case ended:
		c.remember("")
	}
}

// measure says in the output of task.resolve how far this checkout's HEAD has moved, and not the server's.
func (c Checkout) measure(ctx context.Context, output json.RawMessage) (json.RawMessage, error) {
	var fields map[string]json.RawMessage
	if err := json.Unmarshal(output, &fields); err != nil {
		return nil, err
	}
	delete(fields, "moved")
	if moved := git.DistanceFrom(ctx, c.here.Root, gjson.GetBytes(output, "commit").Str); moved != nil {
		fields["moved"], _ = json.Marshal(moved) // two numbers
	}
	return plainjson.Marshal(fields)
}

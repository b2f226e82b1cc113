package dispatch

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"go.temporal.io/api/enums/v1"
	temporalclient "go.temporal.io/sdk/client"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
)

// ListID is the id of the capability.
const ListID = "queues.list"

// pollSpan is how long after its last poll began a worker counts as alive. Temporal keeps a poll open for a minute.
const pollSpan = 75 * time.Second

// List is the output of queues.list.
type List struct {
	// Absent if the server was started without --temporal.
	Temporal *Temporal `json:"temporal,omitempty"`
	Items    []Queue   `json:"items"`
} // @name QueueList

// Temporal is the one that the server uses.
type Temporal struct {
	Address   string `json:"address"`
	Namespace string `json:"namespace"`
	// Why it cannot be used now. Only busy workers are then listed.
	Problem string `json:"problem,omitempty"`
} // @name Temporal

// Queue is one that a command names, or that has unfinished executions.
type Queue struct {
	Name     string   `json:"name"`
	Commands []string `json:"commands"`
	// How many executions wait for a worker.
	Queued  int      `json:"queued"`
	Workers []Worker `json:"workers"`
} // @name Queue

// Worker is a process that polls a queue, or runs something from it. One that has died is listed for up to 75 s.
type Worker struct {
	ID   string `json:"id" example:"4242@build-1/k3j9x0"`
	Host string `json:"host"`
	// When it last asked for work. A busy worker does not ask.
	PolledAt *execution.Time `json:"polled_at,omitempty" format:"date-time"`
	// The ids of its executions.
	Running []string `json:"running"`
} // @name Worker

// NewWorkerID returns a worker's identity, which also names its own queue.
func NewWorkerID() string {
	host, _ := os.Hostname() // absent where it is unknown
	return fmt.Sprintf("%d@%s/%s", os.Getpid(), host, strings.ToLower(rand.Text()[:6]))
}

// Capability returns queues.list.
func (d *Dispatcher) Capability() *capability.Capability {
	return capability.NewDirect(capability.Descriptor{
		ID: ListID, Title: "List the queues", Effect: execution.Read, Role: auth.Viewer,
		Description: "Lists each queue with its commands, its workers and what they run.",
	}, d.list)
}

func (d *Dispatcher) list(ctx context.Context, _ struct{}) (*List, error) {
	dispatched, err := d.Engine.Dispatched(ctx)
	if err != nil {
		return nil, err
	}
	queues := map[string]*Queue{}
	named := func(name string) *Queue {
		queues[name] = cmp.Or(queues[name], &Queue{Name: name, Commands: []string{}, Workers: []Worker{}})
		return queues[name]
	}
	if file, err := d.Config.Current(); err == nil { // the list of capabilities tells of a broken file
		for _, command := range file.Commands {
			if command.Queue != "" {
				q := named(command.Queue)
				q.Commands = append(q.Commands, command.Name)
			}
		}
	}
	for _, x := range dispatched {
		if q := named(x.Queue); x.StartedAt == nil {
			q.Queued++
		} else {
			w := q.worker(x.Holder)
			w.Running = append(w.Running, x.ID)
		}
	}
	list := &List{Items: []Queue{}}
	if d.temporal != nil {
		list.Temporal = &Temporal{Address: d.Settings.Address, Namespace: cmp.Or(d.Settings.Namespace, temporalclient.DefaultNamespace)}
		if err := d.addPollers(ctx, queues); err != nil {
			list.Temporal.Problem = fmt.Sprintf("%.300s", err)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(queues)) {
		slices.SortFunc(queues[name].Workers, func(a, b Worker) int { return cmp.Or(cmp.Compare(a.Host, b.Host), cmp.Compare(a.ID, b.ID)) })
		list.Items = append(list.Items, *queues[name])
	}
	return list, nil
}

func (d *Dispatcher) addPollers(ctx context.Context, queues map[string]*Queue) error {
	if len(queues) == 0 {
		return Reach(ctx, d.temporal, d.own)
	}
	ctx, cancel := context.WithTimeout(ctx, callLimit)
	defer cancel()
	for name, q := range queues {
		about, err := d.temporal.DescribeTaskQueue(ctx, name, enums.TASK_QUEUE_TYPE_ACTIVITY)
		if err != nil {
			return err
		}
		for _, poller := range about.GetPollers() {
			if at := poller.GetLastAccessTime().AsTime(); time.Since(at) < pollSpan {
				q.worker(poller.GetIdentity()).PolledAt = new(execution.At(at))
			}
		}
	}
	return nil
}

func (q *Queue) worker(id string) *Worker {
	i := slices.IndexFunc(q.Workers, func(w Worker) bool { return w.ID == id })
	if i < 0 {
		_, host, _ := strings.Cut(id, "@")
		host, _, _ = strings.Cut(host, "/")
		i = len(q.Workers)
		q.Workers = append(q.Workers, Worker{ID: id, Host: host, Running: []string{}})
	}
	return &q.Workers[i]
}

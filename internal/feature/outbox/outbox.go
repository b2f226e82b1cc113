// Package outbox sends what leaves the server: statuses and notices. A message
// is stored with the change that it tells of, and sent until it arrives.
package outbox

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"time"

	"github.com/cenkalti/backoff/v5"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/secret"
	"github.com/majordomus/majordomus/internal/store"
)

const (
	firstRetry   = time.Second
	slowestRetry = 5 * time.Minute
	// longestWait bounds what a receiver may ask for.
	longestWait = time.Hour
	// patience is how long a message that expires is tried.
	patience = 3 * 24 * time.Hour
	// kept is how long a message is listed after its end.
	kept     = 14 * 24 * time.Hour
	maxError = 1000
)

// Target is where messages go.
type Target struct {
	// Send makes one attempt. It may put what it sent into the payload. Its error may be a *Failure.
	Send func(context.Context, *store.Outgoing) error
	// Current is set if Send works out each message's content anew, as for a commit's status.
	// Such a message never expires, and need not wait behind another that fails.
	Current bool
}

// Outbox sends each target's messages in order, and the targets side by side.
type Outbox struct {
	Store  *store.Store
	Logger *slog.Logger
	Now    func() time.Time
	// Find returns the target that a name has in the served configuration now.
	Find func(name string) (Target, error)
	// Secrets returns the values to mask.
	Secrets func() []string
	// Changed is called after a message was added or tried. It must not block.
	Changed func()

	mu sync.Mutex
	// start is nil unless Run is under way.
	start func(target string, hurry <-chan struct{})
	// lanes has an entry for each target with a running sender. A signal on it ends that sender's wait for a retry.
	lanes map[string]chan struct{}
}

// Add queues a message, as part of a change.
func (o *Outbox) Add(tx *store.Tx, m store.Outgoing) error {
	m.CreatedAt = o.Now()
	tx.AfterCommit(func() {
		o.open(m.Target)
		o.Changed()
	})
	return tx.Enqueue(m)
}

// Run sends until ctx ends. What an earlier server left is sent at once.
func (o *Outbox) Run(ctx context.Context) {
	var senders sync.WaitGroup
	o.mu.Lock()
	o.lanes = map[string]chan struct{}{}
	o.start = func(target string, hurry <-chan struct{}) { senders.Go(func() { o.drain(ctx, target, hurry) }) }
	o.mu.Unlock()

	for ctx.Err() == nil {
		if err := o.resume(ctx); err != nil && ctx.Err() == nil {
			o.Logger.Error("the outbox cannot be read", "error", err)
		}
		rest(ctx, time.Hour, nil)
		// A failure here leaves the old messages for the next time.
		_ = o.Store.Write(ctx, func(tx *store.Tx) error { return tx.PruneOutbox(o.Now().Add(-kept)) })
	}
	o.mu.Lock()
	o.start = nil
	o.mu.Unlock()
	senders.Wait()
}

func (o *Outbox) resume(ctx context.Context) error {
	targets, err := o.Store.View(ctx).WaitingTargets()
	for _, target := range targets {
		o.open(target)
	}
	return err
}

// open starts a sender for a target, unless one is running.
func (o *Outbox) open(target string) {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.start != nil && o.lanes[target] == nil {
		o.lanes[target] = make(chan struct{}, 1)
		o.start(target, o.lanes[target])
	}
}

// Hurry has a target's next message tried now, though its last attempt has just failed.
func (o *Outbox) Hurry(target string) {
	o.open(target)
	o.mu.Lock()
	defer o.mu.Unlock()
	select {
	case o.lanes[target] <- struct{}{}:
	default:
	}
}

// drain sends a target's messages until none waits.
func (o *Outbox) drain(ctx context.Context, target string, hurry <-chan struct{}) {
	retries := backoff.NewExponentialBackOff()
	retries.InitialInterval, retries.MaxInterval, retries.Multiplier = firstRetry, slowestRetry, 2
	retries.Reset()
	for ctx.Err() == nil {
		found, err := o.sendNext(ctx, target)
		if err != nil {
			rest(ctx, max(retries.NextBackOff(), min(waitAskedIn(err), longestWait)), hurry)
			continue
		}
		retries.Reset()
		if !found && o.closeIfEmpty(ctx, target) {
			break
		}
	}
}

// closeIfEmpty removes a target's lane if no message waits. It checks under the lock, so a message that is added meanwhile is not left without a sender.
func (o *Outbox) closeIfEmpty(ctx context.Context, target string) bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if next, err := o.Store.View(ctx).OldestWaiting(target); err != nil || next != nil {
		return false
	}
	delete(o.lanes, target)
	return true
}

// sendNext makes one attempt. Its error says that the target should be given a rest.
func (o *Outbox) sendNext(ctx context.Context, name string) (found bool, _ error) {
	view := o.Store.View(ctx)
	target, failure := o.Find(name)
	next := view.OldestWaiting
	if target.Current {
		next = view.LeastTriedWaiting
	}
	m, err := next(name)
	if m == nil || err != nil {
		return false, err
	}
	if failure == nil {
		failure = target.Send(ctx, m)
	}
	if failure != nil && ctx.Err() != nil {
		return true, ctx.Err()
	}
	o.noteOutcome(m, failure)
	// Even a server that is stopping notes what has arrived, so as not to send it twice.
	err = o.Store.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		tx.AfterCommit(o.Changed)
		if err := tx.NoteAttempt(*m); err != nil || m.State != store.Waiting || target.Current {
			return err
		}
		return tx.GiveUpWaiting(name, o.Now().Add(-patience), "given up after three days: "+m.Error)
	})
	if m.State == store.Waiting {
		return true, errors.Join(failure, err)
	}
	return true, err
}

func (o *Outbox) noteOutcome(m *store.Outgoing, failure error) {
	m.Attempts++
	m.TriedAt = o.Now()
	if failure == nil {
		m.State, m.Error = store.Sent, ""
		return
	}
	m.Error = execution.Cut(secret.NewMasker(o.Secrets()...).String(failure.Error()), maxError)
	if isFinal(failure) {
		m.State = store.Undelivered
	}
	if m.Attempts == 1 || isFinal(failure) {
		o.Logger.Warn("a delivery failed", "id", m.ID, "target", m.Target, "event", m.Event, "state", m.State, "error", m.Error)
	}
}

func rest(ctx context.Context, span time.Duration, hurry <-chan struct{}) {
	select {
	case <-time.After(span):
	case <-hurry:
	case <-ctx.Done():
	}
}

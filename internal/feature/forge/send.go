package forge

import (
	"context"
	"crypto/sha256"
	"fmt"
	"slices"
	"time"

	"github.com/majordomus/majordomus/internal/feature/forge/api"
	"github.com/majordomus/majordomus/internal/feature/outbox"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// Target is the forge's name in the outbox.
const Target = "forge"

const (
	// rewordRest is the least time between two pending statuses of one commit. GitHub takes 1,000 for each.
	rewordRest = 30 * time.Second
	// refusalRest is how long a status that the forge has refused is not offered again.
	refusalRest = time.Hour
)

// queueStatus queues a head's status if the forge shows a different one. The message names only the commit, which is judged again as it is sent.
func (m *Module) queueStatus(ctx context.Context, c connection, head *followed) error {
	view, status := m.Store.View(ctx), m.statusOf(ctx, c, head)
	// A message that still waits is enough: once it has been sent, the outbox wakes this loop again.
	last, err := view.NewestAbout(Target, head.ID)
	if err != nil || (last != nil && last.State == store.Waiting) {
		return err
	}
	shown, err := view.Shown(head.ID)
	if err != nil {
		return err
	}
	isPending := status.State == api.Pending
	switch {
	case shown == nil && head.dormant && isPending: // an old branch gets no pending status
	case shown != nil && shown.Digest == c.digest(status): // the forge has it
	case shown != nil && isPending && shown.State == string(api.Pending) && m.Now().Sub(shown.SentAt) < rewordRest:
	case last != nil && last.State == store.Undelivered && last.Payload == payloadOf(status) && m.Now().Sub(last.TriedAt) < refusalRest:
	default:
		return m.Store.Write(ctx, func(tx *store.Tx) error {
			return m.Outbox.Add(tx, store.Outgoing{Target: Target, Event: "status", Subject: head.ID})
		})
	}
	return nil
}

// digest identifies a status together with its forge and repository, so that a change of either sends it again.
func (c connection) digest(status api.Status) string {
	return fmt.Sprintf("%.16x", sha256.Sum256(fmt.Appendf(nil, "%q %q %s", c.settings.URL, c.settings.Repository, payloadOf(status))))
}

func payloadOf(status api.Status) string {
	text, _ := plainjson.Marshal(status) // strings always encode
	return string(text)
}

// AsTarget returns the forge as the outbox sends to it.
func (m *Module) AsTarget() outbox.Target { return outbox.Target{Send: m.send, Current: true} }

// send judges a commit, and posts its status unless the forge shows that already, or it is no longer a head.
func (m *Module) send(ctx context.Context, message *store.Outgoing) error {
	if m.setting() == nil {
		return &outbox.Failure{Err: errNoForge, Final: true}
	}
	c, err := m.connect(ctx)
	if err != nil {
		return err
	}
	client, err := c.client()
	if err != nil {
		return err
	}
	view, commit := m.Store.View(ctx), message.Subject
	heads, err := view.Heads()
	if err != nil {
		return err
	}
	judged, err := m.judge(ctx, c, slices.DeleteFunc(heads, func(head store.Head) bool { return head.Commit != commit }))
	if err != nil || len(judged) == 0 {
		message.Payload = ""
		return err
	}
	status := m.statusOf(ctx, c, judged[0])
	message.Payload = payloadOf(status)
	if shown, err := view.Shown(commit); err != nil || (shown != nil && shown.Digest == c.digest(status)) {
		return err
	}

	outdated := m.outdated.Load()
	// The forge may take a status though its reply is lost. So what it shows counts as unknown until the reply has come.
	if err := m.forgetShown(ctx, commit); err != nil {
		return err
	}
	if err := client.SetStatus(ctx, status); err != nil {
		return err
	}
	return m.Store.Write(ctx, func(tx *store.Tx) error {
		if m.outdated.Load() != outdated {
			return nil // a pipeline that began meanwhile may lack it, so it is sent again
		}
		return tx.SetShown(commit, store.Shown{State: string(status.State), Digest: c.digest(status), SentAt: m.Now()})
	})
}

func (m *Module) forgetShown(ctx context.Context, commit string) error {
	return m.Store.Write(ctx, func(tx *store.Tx) error { return tx.SetShown(commit, store.Shown{SentAt: m.Now()}) })
}

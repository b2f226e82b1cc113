package forge

import (
	"cmp"
	"context"
	"net/http"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/forge/api"
	"github.com/majordomus/majordomus/internal/notice"
	"github.com/majordomus/majordomus/internal/store"
)

const (
	// MaxHook is the most that GitHub sends.
	MaxHook = 25 << 20
	// hookMemory is how long a delivery's id is kept to spot repeats. A later repeat only causes one more fetch.
	hookMemory = 30 * 24 * time.Hour
)

// HookReceipt answers a delivery from the forge.
type HookReceipt struct {
	// accepted, repeated for a delivery that was handled before, or ignored for an event of no interest.
	Outcome string `json:"outcome" enums:"accepted,repeated,ignored"`
} // @name HookReceipt

var errNoHooks = fault.New(fault.NotFound, "this server takes no hooks").Suggest("Set `forge.webhook_secret` in the served majordomus.yaml.")

// TakesHooks returns nil if the server is set up for hooks, and otherwise why it is not.
func (m *Module) TakesHooks() error {
	_, err := m.hookSecret()
	return err
}

func (m *Module) hookSecret() (string, error) {
	setting := m.setting()
	if setting == nil || setting.WebhookSecret == "" {
		return "", errNoHooks
	}
	secret := m.Getenv(setting.WebhookSecret)
	if secret == "" {
		return "", errUnset(setting.WebhookSecret)
	}
	return secret, nil
}

// Receive handles a hook. It only wakes the loop that fetches: the heads, and which are a fork's, are read from the forge and not from the hook.
func (m *Module) Receive(ctx context.Context, header http.Header, body []byte) (HookReceipt, error) {
	setting := m.setting()
	secret, err := m.hookSecret()
	if setting == nil || err != nil {
		return HookReceipt{}, cmp.Or[error](err, errNoHooks)
	}
	hook, err := api.ReadHook(setting.Kind, secret, header, body)
	if err != nil {
		return HookReceipt{}, err
	}
	if hook.Push == nil && hook.PullRequest == nil && hook.Outdated == "" {
		return HookReceipt{Outcome: "ignored"}, nil
	}
	c, err := m.connect(ctx)
	if err != nil {
		return HookReceipt{}, err
	}
	// A hook of a whole organisation tells of its other repositories too.
	if !strings.EqualFold(hook.Repository, c.settings.Repository) {
		return HookReceipt{Outcome: "ignored"}, nil
	}
	var isNew bool
	err = m.Store.Write(ctx, func(tx *store.Tx) (err error) {
		isNew, err = tx.NoteHook(hook.ID, m.Now(), m.Now().Add(-hookMemory))
		return err
	})
	if err != nil || !isNew {
		return HookReceipt{Outcome: "repeated"}, err
	}
	if hook.Outdated != "" {
		return HookReceipt{Outcome: "accepted"}, m.sendAgain(ctx, hook.Outdated)
	}
	if hook.Push != nil {
		m.news.tell(tips{pushes: []api.Push{*hook.Push}})
	} else {
		m.news.tell(tips{pulls: []api.PullRequest{*hook.PullRequest}, listPulls: true})
	}
	return HookReceipt{Outcome: "accepted"}, nil
}

// sendAgain forgets what the forge shows for a commit, and wakes the loop that compares that with its verdict.
func (m *Module) sendAgain(ctx context.Context, commit string) error {
	if shown, err := m.Store.View(ctx).Shown(commit); shown == nil || err != nil {
		return err
	}
	m.outdated.Add(1)
	defer m.Feed.Publish(notice.Notice{Topic: notice.Repository})
	return m.forgetShown(ctx, commit)
}

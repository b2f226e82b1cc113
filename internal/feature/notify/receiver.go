package notify

import (
	"context"
	"crypto/sha256"
	"fmt"
	"net/url"
	"slices"
	"strings"

	webhooks "github.com/standard-webhooks/standard-webhooks/libraries/go"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/outbox"
	"github.com/majordomus/majordomus/internal/store"
)

const restartRemedy = "Set it in the environment that the server starts in, and start it again."

// nameOf returns a receiver's name in the outbox. It depends on the address alone, and shows no more of that than the host.
func nameOf(r config.Receiver) string {
	if r.URLFrom != "" {
		return r.URLFrom
	}
	address, _ := url.Parse(r.URL) // the configuration has checked it
	return fmt.Sprintf("%s~%.4x", address.Host, sha256.Sum256([]byte(r.URL)))
}

// receiver is a configured receiver with its environment variables resolved.
type receiver struct {
	config.Receiver
	address string
	// signer is nil where there is no secret.
	signer *webhooks.Webhook
}

func (m *Module) resolve(setting config.Receiver) (receiver, *fault.Error) {
	r := receiver{Receiver: setting, address: setting.URL}
	for _, variable := range []string{r.URLFrom, r.Secret} {
		if variable != "" && m.valueOf(variable) == "" {
			return r, fault.New(fault.Unavailable, "the variable %s, which `notify` names, is unset or empty", variable).Suggest(restartRemedy)
		}
	}
	if r.URLFrom != "" {
		r.address = m.valueOf(r.URLFrom)
		if _, err := url.Parse(r.address); err != nil || !execution.IsWebAddress(r.address) {
			return r, fault.New(fault.Unavailable, "the variable %s holds no http or https URL", r.URLFrom).Suggest(restartRemedy)
		}
	}
	if r.Secret != "" {
		var err error
		if r.signer, err = webhooks.NewWebhook(m.valueOf(r.Secret)); err != nil {
			return r, fault.New(fault.Unavailable, "the variable %s holds no Standard Webhooks secret, which is whsec_ and a key in Base64", r.Secret).
				Suggest("Make one with `echo whsec_$(openssl rand -base64 32)`. " + restartRemedy)
		}
	}
	return r, nil
}

// valueOf reads a variable, without the line end that a value from a file often has.
func (m *Module) valueOf(variable string) string { return strings.TrimSpace(m.Getenv(variable)) }

// Find returns the receiver that has a name now, as the outbox sends to it.
func (m *Module) Find(name string) (outbox.Target, error) {
	file := m.served()
	if file == nil {
		return outbox.Target{}, fmt.Errorf("the served %s is missing or cannot be read", config.FileName)
	}
	i := slices.IndexFunc(file.Notify, func(r config.Receiver) bool { return nameOf(r) == name })
	if i < 0 {
		return outbox.Target{}, &outbox.Failure{Err: fmt.Errorf("the served %s no longer lists this receiver", config.FileName), Final: true}
	}
	r, problem := m.resolve(file.Notify[i])
	if problem != nil {
		return outbox.Target{}, problem
	}
	return outbox.Target{Send: func(ctx context.Context, message *store.Outgoing) error { return r.send(ctx, message.Payload, m.Now()) }}, nil
}

// Targets returns the receivers, each with what is wrong in its settings.
func (m *Module) Targets() (targets []outbox.TargetHealth) {
	for _, r := range m.receivers() {
		name := nameOf(r)
		if slices.ContainsFunc(targets, func(other outbox.TargetHealth) bool { return other.Name == name }) {
			continue
		}
		_, problem := m.resolve(r)
		targets = append(targets, outbox.TargetHealth{Name: name, Problem: problem, Unsigned: r.Secret == "" && r.Format == config.WebhookFormat})
	}
	return targets
}

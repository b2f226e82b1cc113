package identity

import (
	"context"
	"crypto"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"sync"
	"sync/atomic"
	"time"

	"github.com/coreos/go-oidc/v3/oidc"
	"github.com/go-jose/go-jose/v4"

	"github.com/majordomus/majordomus/internal/fault"
)

const (
	// fetchRest is the least time between two fetches, however many unknown keys are named.
	fetchRest = 10 * time.Second
	// Keys are fetched again after keysFresh. While the issuer is down, the old ones serve until keysUsable.
	keysFresh    = time.Hour
	keysUsable   = 24 * time.Hour
	fetchTimeout = 5 * time.Second
	maxKeySet    = 1 << 20
)

// issuerClient follows no redirect, which could lead to a host that no rule names.
var issuerClient = &http.Client{CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse }}

// issuerKeys caches one issuer's keys. oidc.RemoteKeySet would fetch for every
// wrong token, and does not tell an outage from a bad signature.
type issuerKeys struct {
	issuer string
	held   atomic.Pointer[keySet]

	fetching sync.Mutex
	tried    time.Time
	failure  error
}

type keySet struct {
	jose.JSONWebKeySet
	fetched time.Time
}

// find returns the keys with an id. Its error says that the issuer could not be asked.
func (k *issuerKeys) find(ctx context.Context, id string, now time.Time) ([]crypto.PublicKey, error) {
	if keys := k.cached(id, now.Add(-keysFresh)); keys != nil {
		return keys, nil
	}
	err := k.refresh(ctx, now)
	if keys := k.cached(id, now.Add(-keysUsable)); keys != nil || err == nil {
		return keys, nil
	}
	return nil, fault.New(fault.Unavailable, "the keys of %s cannot be fetched: %.200v", k.issuer, err).
		Suggest("Try again soon, and check that the server can reach that issuer.")
}

func (k *issuerKeys) cached(id string, since time.Time) (keys []crypto.PublicKey) {
	if held := k.held.Load(); held != nil && held.fetched.After(since) {
		for _, key := range held.Key(id) {
			keys = append(keys, key.Key)
		}
	}
	return keys
}

func (k *issuerKeys) refresh(ctx context.Context, now time.Time) error {
	k.fetching.Lock()
	defer k.fetching.Unlock()
	if now.Sub(k.tried) < fetchRest {
		return k.failure
	}
	// Others wait for the same answer, so a caller who hangs up must not spoil it.
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), fetchTimeout)
	defer cancel()
	fetched := &keySet{fetched: now}
	k.tried = now
	if k.failure = k.fetch(ctx, &fetched.JSONWebKeySet); k.failure == nil {
		k.held.Store(fetched)
	}
	return k.failure
}

func (k *issuerKeys) fetch(ctx context.Context, into *jose.JSONWebKeySet) error {
	provider, err := oidc.NewProvider(oidc.ClientContext(ctx, issuerClient), k.issuer)
	if err != nil {
		return err
	}
	var discovered struct {
		Keys string `json:"jwks_uri"`
	}
	if err := provider.Claims(&discovered); err != nil {
		return err
	}
	if originOf(discovered.Keys) != originOf(k.issuer) {
		return fmt.Errorf("they are at %s, which is another host", discovered.Keys)
	}
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, discovered.Keys, nil)
	if err != nil {
		return err
	}
	response, err := issuerClient.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return fmt.Errorf("it answered with %s", response.Status)
	}
	return json.NewDecoder(io.LimitReader(response.Body, maxKeySet)).Decode(into)
}

func originOf(text string) string {
	address, err := url.Parse(text)
	if err != nil {
		return ""
	}
	return address.Scheme + "://" + address.Host
}

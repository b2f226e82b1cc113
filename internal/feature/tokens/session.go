package tokens

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
)

// SessionLife is how long a sign-in lasts, unless its token ends first.
const SessionLife = 30 * 24 * time.Hour

var errSignedOut = fault.New(fault.Unauthorized, "this sign-in has ended").Suggest("Sign in again.")

// session is a sign-in that has been used since the server started.
type session struct {
	key   *key
	proof hash
	valid context.Context
	end   context.CancelCauseFunc
}

// proofOf hashes a cookie together with its token. Only this is stored, and it cannot be used in place of either.
func proofOf(cookie string, token *key) hash {
	return sha256.Sum256(append([]byte(cookie), token.hash[:]...))
}

// SignIn trades a token for the value of a cookie. from is the caller's network address.
func (k *Keyring) SignIn(ctx context.Context, secret, from string) (cookie string, _ auth.Caller, _ error) {
	if IsPersonal(strings.TrimSpace(secret)) {
		return "", auth.Caller{}, fault.New(fault.Unauthorized, "a personal token cannot sign a browser in").Suggest("Sign in through the provider.")
	}
	found, err := k.find(strings.TrimSpace(secret), from, k.failedLogins)
	if err != nil {
		return "", auth.Caller{}, err
	}
	caller, err := k.callerOf(found)
	if err != nil {
		return "", caller, err
	}
	cookie = rand.Text() + "." + found.Name
	proof, now := proofOf(cookie, found), k.options.Now()
	return cookie, caller, k.options.Store.Write(ctx, func(tx *store.Tx) error { return tx.InsertSession(proof[:], now, now.Add(SessionLife)) })
}

// Cookie returns who a cookie stands for, and a context that ends with the sign-in.
func (k *Keyring) Cookie(ctx context.Context, cookie string) (auth.Caller, context.Context, error) {
	if InBrowser.owns(cookie) {
		caller, err := k.personBehind(cookie)
		return caller, caller.Grant, err
	}
	s, err := k.session(ctx, cookie)
	if err != nil {
		return auth.Caller{}, nil, err
	}
	caller, err := k.callerOf(s.key)
	return caller, s.valid, cmp.Or(err, context.Cause(s.valid))
}

func (k *Keyring) session(ctx context.Context, cookie string) (*session, error) {
	_, name, _ := strings.Cut(cookie, ".")
	for _, named := range k.everNamed(name) {
		proof := proofOf(cookie, named)
		expires, err := k.options.Store.View(ctx).SessionExpiry(proof[:])
		if err != nil {
			return nil, err
		}
		if k.options.Now().Before(expires) {
			return k.track(named, proof, expires), nil
		}
	}
	return nil, errSignedOut
}

func (k *Keyring) track(token *key, proof hash, expires time.Time) *session {
	k.mu.Lock()
	defer k.mu.Unlock()
	if k.sessions[proof] == nil {
		s := &session{key: token, proof: proof}
		s.valid, s.end = context.WithCancelCause(token.valid)
		k.sessions[proof] = s
		time.AfterFunc(expires.Sub(k.options.Now()), func() { k.forget(s) })
	}
	return k.sessions[proof]
}

func (k *Keyring) forget(s *session) {
	s.end(errSignedOut)
	k.mu.Lock()
	defer k.mu.Unlock()
	delete(k.sessions, s.proof)
}

// SignOut ends a sign-in. One that has ended already is left as it is.
func (k *Keyring) SignOut(ctx context.Context, cookie string) error {
	if InBrowser.owns(cookie) {
		return k.Surrender(ctx, cookie)
	}
	s, err := k.session(ctx, cookie)
	if errors.Is(err, errSignedOut) {
		return nil
	} else if err != nil {
		return err
	}
	if err := k.options.Store.Write(ctx, func(tx *store.Tx) error { return tx.DeleteSession(s.proof[:]) }); err != nil {
		return err
	}
	k.forget(s)
	return nil
}

// everNamed returns all tokens with a name. It includes revoked ones, so that their browsers can be told why they were signed out.
func (k *Keyring) everNamed(name string) []*key {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(k.byHash)), func(held *key) bool { return held.Name != name })
}

package tokens

import (
	"context"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

// The provider is asked only at a sign-in, so these bound how long a role that it took away can last.
// Both count from that sign-in.
const (
	BrowserLife       = 12 * time.Hour
	PersonalTokenLife = 24 * time.Hour
)

var personPattern = lazyregexp.New(`^[A-Za-z0-9][A-Za-z0-9._@+'-]{0,127}$`)

// Person is someone for whom the provider has just vouched.
type Person struct {
	Issuer, Subject string
	// Names are what they could be called, the best first.
	Names []string
	// Role is empty if no rule matches them.
	Role auth.Role
}

// Admit signs a person's browser in, and returns the value of its cookie.
// Their earlier sign-ins end if their role is no longer the same.
func (k *Keyring) Admit(ctx context.Context, person Person, from string) (cookie string, _ SignIn, _ error) {
	k.changing.Lock()
	defer k.changing.Unlock()
	outdated := k.passesWhere(func(p *pass) bool {
		return p.Issuer == person.Issuer && p.Subject == person.Subject && p.Role != person.Role
	})
	if err := k.endPasses(ctx, outdated); err != nil {
		return "", SignIn{}, err
	}
	if person.Role == "" {
		return "", SignIn{}, fault.New(fault.Forbidden, "the provider knows you, but no rule of this server gives you a role").
			Suggest("Ask an admin to add your group or your address. An address counts only once the provider has verified it.")
	}
	name, err := k.nameOf(ctx, person)
	if err != nil {
		return "", SignIn{}, err
	}
	return k.issuePass(ctx, SignIn{
		Kind: InBrowser, Name: name, Role: person.Role, Issuer: person.Issuer, Subject: person.Subject,
		From: from, ExpiresAt: execution.At(k.options.Now().Add(BrowserLife)),
	})
}

// nameOf returns a person's permanent name. At their first sign-in they get the first of their Names that is free.
func (k *Keyring) nameOf(ctx context.Context, person Person) (string, error) {
	err := k.options.Store.Write(ctx, func(tx *store.Tx) error {
		for _, name := range person.Names {
			if !personPattern.MatchString(name) {
				continue
			}
			if err := tx.BindPerson(auth.PersonPrefix+strings.ToLower(name), person.Issuer, person.Subject); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return "", err
	}
	name, err := k.options.Store.View(ctx).PersonName(person.Issuer, person.Subject)
	if err == nil && name == "" {
		err = fault.New(fault.Forbidden, "your username and your address are missing, cannot be a name, or belong to another account here").
			Suggest("At the provider, choose another username of letters and digits, or verify an address.")
	}
	return name, err
}

// vouchForPerson is Vouch for a person's run after a restart. Which sign-in started it is no longer known, so it takes the one that expires last.
func (k *Keyring) vouchForPerson(caller auth.Caller) (auth.Caller, error) {
	var longest *pass
	for _, p := range k.passesWhere(func(p *pass) bool { return p.Name == caller.Actor.Name && p.Role.Covers(caller.Role) }) {
		if longest == nil || p.ExpiresAt.After(longest.ExpiresAt.Time) {
			longest = p
		}
	}
	if longest == nil || k.hasExpired(longest) {
		return auth.Caller{}, errPassEnded
	}
	caller.Grant = longest.valid
	return caller, nil
}

package tokens

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
)

// SignInKind says what holds a sign-in.
type SignInKind string // @name SignInKind

// The kinds.
const (
	InBrowser     SignInKind = "browser"
	PersonalToken SignInKind = "token"
)

// secretPrefixes mark people's secrets. The cookie of a token's sign-in never has one: it starts with a capital or a digit.
var secretPrefixes = map[SignInKind]string{InBrowser: "mjb_", PersonalToken: "mjp_"}

var errPassEnded = fault.New(fault.Unauthorized, "this sign-in has ended").Suggest("Sign in again, in the Cockpit or with `majordomus login URL`.")

// SignIn describes a person's browser sign-in or personal token. It never holds the secret.
type SignIn struct {
	ID      string     `json:"id"`
	Kind    SignInKind `json:"kind"`
	Name    string     `json:"name" example:"@ada"`
	Role    auth.Role  `json:"role"`
	Issuer  string     `json:"issuer"`
	Subject string     `json:"subject"`
	// What the machine that holds a personal token calls itself.
	Machine string `json:"machine,omitempty"`
	// The network address that asked for it.
	From      string         `json:"from"`
	CreatedAt execution.Time `json:"created_at" format:"date-time"`
	ExpiresAt execution.Time `json:"expires_at" format:"date-time"`
} // @name PersonSignIn

// SignInList has sign-ins by name, and then by age.
type SignInList struct {
	Items []SignIn `json:"items"`
} // @name PersonSignInList

// pass is a sign-in as the server holds it.
type pass struct {
	SignIn
	hash hash
	// valid ends when the sign-in is ended or expires.
	valid context.Context
	end   context.CancelCauseFunc
}

// IsPersonal reports whether a token is a person's own, from `majordomus login`.
func IsPersonal(token string) bool { return PersonalToken.owns(token) }

func (kind SignInKind) owns(secret string) bool {
	return strings.HasPrefix(secret, secretPrefixes[kind])
}

// openPasses reads the stored sign-ins, and ends those that were made under other identity settings.
func (k *Keyring) openPasses(ctx context.Context) error {
	stored, err := k.options.Store.View(ctx).SignIns()
	if err != nil {
		return err
	}
	var outdated []*pass
	for _, one := range stored {
		var signIn SignIn
		if err := json.Unmarshal(one.Record, &signIn); err != nil {
			return err
		}
		held := k.holdPass(signIn, hash(one.Hash))
		if one.Terms != k.options.PeopleTerms {
			outdated = append(outdated, held)
		}
	}
	return k.endPasses(ctx, outdated)
}

func (k *Keyring) holdPass(signIn SignIn, sum hash) *pass {
	held := &pass{SignIn: signIn, hash: sum}
	held.valid, held.end = context.WithCancelCause(context.Background())
	time.AfterFunc(signIn.ExpiresAt.Sub(k.options.Now()), func() { held.end(errPassEnded) })
	k.mu.Lock()
	defer k.mu.Unlock()
	k.passes[sum] = held
	return held
}

// issuePass stores a sign-in, and forgets those that have expired.
func (k *Keyring) issuePass(ctx context.Context, signIn SignIn) (secret string, _ SignIn, _ error) {
	if err := k.endPasses(ctx, k.passesWhere(k.hasExpired)); err != nil {
		return "", SignIn{}, err
	}
	signIn.ID, signIn.CreatedAt = strings.ToLower(rand.Text()[:12]), execution.At(k.options.Now())
	secret = secretPrefixes[signIn.Kind] + rand.Text()
	sum := sha256.Sum256([]byte(secret))
	record, err := json.Marshal(signIn)
	if err == nil {
		err = k.options.Store.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
			return tx.InsertSignIn(store.StoredSignIn{Hash: sum[:], Terms: k.options.PeopleTerms, Record: record})
		})
	}
	if err != nil {
		return "", SignIn{}, err
	}
	k.holdPass(signIn, sum)
	return secret, signIn, nil
}

// endPasses ends sign-ins, and with them every request and child token that stands on one.
func (k *Keyring) endPasses(ctx context.Context, passes []*pass) error {
	if len(passes) == 0 {
		return nil
	}
	err := k.options.Store.Write(context.WithoutCancel(ctx), func(tx *store.Tx) error {
		for _, p := range passes {
			if err := tx.DeleteSignIn(p.hash[:]); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	for _, p := range passes {
		delete(k.passes, p.hash)
		p.end(errPassEnded)
	}
	return nil
}

func (k *Keyring) passesWhere(wanted func(*pass) bool) []*pass {
	k.mu.Lock()
	defer k.mu.Unlock()
	return slices.DeleteFunc(slices.Collect(maps.Values(k.passes)), func(p *pass) bool { return !wanted(p) })
}

// hasExpired asks the clock too, since a timer stands still while the machine sleeps.
func (k *Keyring) hasExpired(p *pass) bool {
	return p.valid.Err() != nil || !k.options.Now().Before(p.ExpiresAt.Time)
}

func (k *Keyring) passOf(secret string) (*pass, error) {
	k.mu.Lock()
	found := k.passes[sha256.Sum256([]byte(secret))]
	k.mu.Unlock()
	if found == nil || k.hasExpired(found) {
		return nil, errPassEnded
	}
	return found, nil
}

func (k *Keyring) personBehind(secret string) (auth.Caller, error) {
	p, err := k.passOf(secret)
	if err != nil {
		return auth.Caller{}, err
	}
	actor := execution.Actor{Name: p.Name, Issuer: p.Issuer, Subject: p.Subject}
	return auth.Caller{Actor: actor, Role: p.Role, Person: p.Name, Grant: p.valid}, nil
}

// Surrender ends the sign-in of a person's cookie or personal token. Any other secret is left as it is.
func (k *Keyring) Surrender(ctx context.Context, secret string) error {
	sum := sha256.Sum256([]byte(secret))
	return k.endPasses(ctx, k.passesWhere(func(p *pass) bool { return p.hash == sum }))
}

// SignIns returns people's sign-ins and personal tokens to the admin in ctx.
func (k *Keyring) SignIns(ctx context.Context) (SignInList, error) {
	if err := requireAdmin(ctx); err != nil {
		return SignInList{}, err
	}
	return listOf(k.passesWhere(func(p *pass) bool { return !k.hasExpired(p) })), nil
}

// EndSignIns ends the sign-in with an id, or all those of a name, for the admin in ctx.
func (k *Keyring) EndSignIns(ctx context.Context, idOrName string) (SignInList, error) {
	if err := requireAdmin(ctx); err != nil {
		return SignInList{}, err
	}
	k.changing.Lock()
	defer k.changing.Unlock()
	passes := k.passesWhere(func(p *pass) bool { return p.ID == idOrName || strings.EqualFold(p.Name, idOrName) })
	if len(passes) == 0 {
		return SignInList{}, fault.New(fault.NotFound, "no sign-in has the id or the name %.80q", idOrName).Suggest("`majordomus sign-ins list` shows them.")
	}
	return listOf(passes), k.endPasses(ctx, passes)
}

func listOf(passes []*pass) SignInList {
	items := []SignIn{}
	for _, p := range passes {
		items = append(items, p.SignIn)
	}
	slices.SortFunc(items, func(a, b SignIn) int {
		return cmp.Or(cmp.Compare(a.Name, b.Name), a.CreatedAt.Compare(b.CreatedAt.Time))
	})
	return SignInList{Items: items}
}

package tokens

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
	"github.com/majordomus/majordomus/internal/text/when"
)

const tokenPrefix = "mjt_"

// Token describes an access token. It never holds the secret.
type Token struct {
	// The actor of whatever is done with it.
	Name      string          `json:"name" example:"ci"`
	Role      auth.Role       `json:"role"`
	CreatedAt *execution.Time `json:"created_at,omitempty" format:"date-time"`
	CreatedBy string          `json:"created_by,omitempty"`
	// The signed-in person who made it, or made the token that did. For an approval, it counts as them.
	Person string `json:"person,omitempty"`
	// Absent if it never expires.
	ExpiresAt *execution.Time `json:"expires_at,omitempty" format:"date-time"`
	Expired   bool            `json:"expired,omitempty"`
	// It is MAJORDOMUS_ADMIN_TOKEN, which only a restart can change.
	FromEnvironment bool `json:"from_environment,omitempty"`
} // @name Token

// NewToken is a token with its secret, which is shown this once.
type NewToken struct {
	Token
	Secret string `json:"token" example:"mjt_…"`
} // @name NewToken

// TokenList is every token that is not revoked, by name.
type TokenList struct {
	Items []Token `json:"items"`
} // @name TokenList

// TokenRequest asks for a token.
type TokenRequest struct {
	Name string    `json:"name" example:"ci"`
	Role auth.Role `json:"role"`
	// A span such as 90d, a date, an ISO time or never, which is the default.
	Expires string `json:"expires,omitempty" example:"90d"`
} // @name TokenRequest

func requireAdmin(ctx context.Context) error {
	return auth.CallerFrom(ctx).Require(auth.Admin, "managing tokens")
}

// Create makes a token for the admin in ctx.
func (k *Keyring) Create(ctx context.Context, request TokenRequest) (NewToken, error) {
	if err := requireAdmin(ctx); err != nil {
		return NewToken{}, err
	}
	token, err := request.describe(k.options.Now())
	if err != nil {
		return NewToken{}, err
	}
	token.CreatedBy, token.Person = auth.CallerFrom(ctx).Actor.Name, auth.CallerFrom(ctx).Person
	wasOpen := !k.Required()
	ctx = context.WithoutCancel(ctx) // making the first token ends all anonymous calls, this one included
	made, err := k.issue(ctx, token)
	if err == nil && wasOpen {
		err = k.ensureAdmin(ctx)
	}
	return made, err
}

func (r TokenRequest) describe(now time.Time) (Token, error) {
	token := Token{Name: r.Name, Role: auth.Role(strings.ToLower(string(r.Role))), CreatedAt: new(execution.At(now))}
	switch {
	case !auth.IsPlainName(r.Name):
		return token, fault.New(fault.InvalidInput, "%.80q cannot name a token", r.Name).
			Suggest("Use up to 64 letters, digits and . _ @ -, and start with a letter or a digit.")
	case slices.Contains(execution.Sources, execution.Source(strings.ToLower(r.Name))):
		return token, fault.New(fault.InvalidInput, "%q names a source in verify_trust, so it cannot name a token", r.Name).Suggest("Choose another name.")
	case !slices.Contains(auth.Roles, token.Role):
		return token, fault.New(fault.InvalidInput, "%.80q is not a role", r.Role).Suggest("Choose viewer, reporter, worker, operator or admin.")
	case r.Expires == "", strings.EqualFold(r.Expires, "never"):
		return token, nil
	}
	expires, ok := when.Instant(r.Expires)
	if span, isSpan := when.Span(r.Expires); isSpan {
		expires, ok = now.Add(span), true
	}
	if !ok || !expires.After(now) {
		return token, fault.New(fault.InvalidInput, "expires: %.80q is not a time in the future", r.Expires).Suggest("Give a span such as 90d, a date, or never.")
	}
	token.ExpiresAt = new(execution.At(expires))
	return token, nil
}

func (k *Keyring) issue(ctx context.Context, token Token) (NewToken, error) {
	k.changing.Lock()
	defer k.changing.Unlock()
	if err := k.refuseJobName(token.Name); err != nil {
		return NewToken{}, err
	}
	if taken := k.named(token.Name); len(taken) > 0 {
		return NewToken{}, fault.New(fault.Refused, "there is a token named %s already", taken[0].Name).Suggest("Revoke it first, or choose another name.")
	}
	secret := tokenPrefix + rand.Text()
	sum := sha256.Sum256([]byte(secret))
	record, err := json.Marshal(token)
	if err == nil {
		err = k.options.Store.Write(ctx, func(tx *store.Tx) error {
			return tx.InsertToken(store.StoredToken{Hash: sum[:], Name: token.Name, Record: record})
		})
	}
	if err != nil {
		return NewToken{}, err
	}
	k.hold(token, sum, false)
	return NewToken{token, secret}, nil
}

// ensureAdmin makes an admin token if tokens are needed and nobody can make them.
func (k *Keyring) ensureAdmin(ctx context.Context) error {
	if !k.Required() || len(k.admins()) > 0 {
		return nil
	}
	name := AdminName
	for n := 2; len(k.named(name)) > 0; n++ {
		name = fmt.Sprintf("%s-%d", AdminName, n)
	}
	made, err := k.issue(ctx, Token{Name: name, Role: auth.Admin, CreatedAt: new(execution.At(k.options.Now()))})
	if err == nil {
		k.options.OnAdminToken(made)
	}
	return err
}

// admins returns the tokens that can manage tokens now.
func (k *Keyring) admins() []Token {
	return slices.DeleteFunc(k.list(), func(t Token) bool { return t.Role != auth.Admin || t.Expired })
}

// List returns the tokens to the admin in ctx.
func (k *Keyring) List(ctx context.Context) (TokenList, error) {
	if err := requireAdmin(ctx); err != nil {
		return TokenList{}, err
	}
	return TokenList{Items: k.list()}, nil
}

func (k *Keyring) list() []Token {
	k.mu.Lock()
	defer k.mu.Unlock()
	tokens := []Token{}
	for _, held := range k.byHash {
		if token := held.Token; token.FromEnvironment || k.byName[strings.ToLower(token.Name)] == held {
			token.Expired = token.ExpiresAt != nil && !k.options.Now().Before(token.ExpiresAt.Time)
			tokens = append(tokens, token)
		}
	}
	slices.SortFunc(tokens, func(a, b Token) int { return cmp.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name)) })
	return tokens
}

// Revoke ends a token, and with it every request, sign-in and child token that stands on it.
func (k *Keyring) Revoke(ctx context.Context, name string) (Token, error) {
	if err := requireAdmin(ctx); err != nil {
		return Token{}, err
	}
	k.changing.Lock()
	defer k.changing.Unlock()
	named := k.named(name)
	if len(named) == 0 {
		return Token{}, fault.New(fault.NotFound, "there is no token named %.80q", name).Suggest("`majordomus tokens list` shows the names.")
	}
	held := named[0]
	if held.FromEnvironment {
		return Token{}, fault.New(fault.Refused, "%s is MAJORDOMUS_ADMIN_TOKEN, which is not stored", held.Name).
			Suggest("Change or unset that variable, and restart the server.")
	}
	if admins := k.admins(); len(admins) == 1 && admins[0].Name == held.Name && !admins[0].FromEnvironment {
		return Token{}, fault.New(fault.Refused, "%s is the last admin token, and without it nobody could manage tokens", held.Name).
			Suggest("Make another first, with `majordomus tokens create NAME --role admin`, and then revoke this one.")
	}
	if err := k.options.Store.Write(ctx, func(tx *store.Tx) error { return tx.RevokeToken(name) }); err != nil {
		return Token{}, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	delete(k.byName, strings.ToLower(name))
	held.end(held.revoked())
	return held.Token, nil
}

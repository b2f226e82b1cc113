// Package tokens decides who a credential stands for: it keeps the tokens, and
// the sign-ins of browsers and of people.
package tokens

import (
	"context"
	"crypto/sha256"
	"encoding/json"
	"strings"
	"sync"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
)

// AdminName is the name of MAJORDOMUS_ADMIN_TOKEN, and of the token that a first start prints.
const AdminName = "admin"

// unguessable is the length from which a correct token skips the limit on wrong guesses.
// Otherwise one guesser could lock out a whole team that shares a proxy's address.
const unguessable = 24

type hash = [sha256.Size]byte

// Options say when a token is needed.
type Options struct {
	Store *store.Store
	Now   func() time.Time
	// Required asks for tokens even if none is stored.
	Required bool
	// AdminToken is never stored. Setting it asks for tokens too.
	AdminToken string
	// JobNames are those of the CI rules, which no token may have.
	JobNames []string
	// OnAdminToken gets the admin token that the server makes when it needs tokens and has no admin.
	OnAdminToken func(NewToken)
	// PeopleTerms is a digest of the settings that give people their roles. A sign-in ends when they change.
	PeopleTerms string
}

// Keyring holds a server's tokens. It is safe for concurrent use.
type Keyring struct {
	options Options
	// open ends when the server starts to ask for tokens.
	open         context.Context
	endOpen      context.CancelCauseFunc
	guesses      *limiter
	failedLogins *limiter
	begunLogins  *limiter

	// changing is held over a write to the store, and mu only over the maps.
	changing sync.Mutex
	mu       sync.Mutex
	byHash   map[hash]*key
	// byName has the tokens that are not revoked, by their name in lower case.
	byName   map[string]*key
	sessions map[hash]*session
	passes   map[hash]*pass
	// logins are by their code.
	logins map[string]*waitingLogin
}

// key is a token as the server holds it.
type key struct {
	Token
	hash hash
	// valid ends, with the reason as its cause, when the token is revoked or expires.
	valid context.Context
	end   context.CancelCauseFunc
}

const askForToken = "Ask an admin for a token. Send it as `Authorization: Bearer …`, or give it to `majordomus login URL` or in MAJORDOMUS_TOKEN."

var (
	errNoToken      = fault.New(fault.Unauthorized, "this server needs a token").Suggest(askForToken)
	errUnknownToken = fault.New(fault.Unauthorized, "this server does not know that token").Suggest(askForToken)
)

var errTooManyGuesses = fault.New(fault.Busy, "too many wrong tokens came from this address").Suggest("Wait a few seconds, and check the token.")

// None returns a keyring that knows no token, and so asks for none.
func None() *Keyring {
	k := &Keyring{
		byHash: map[hash]*key{}, byName: map[string]*key{}, sessions: map[hash]*session{},
		guesses: newLimiter(100, time.Second), failedLogins: newLimiter(10, 5*time.Second),
		passes: map[hash]*pass{}, logins: map[string]*waitingLogin{}, begunLogins: newLimiter(100, time.Second),
	}
	k.open, k.endOpen = context.WithCancelCause(context.Background())
	return k
}

// Open reads the stored tokens.
func Open(ctx context.Context, options Options) (*Keyring, error) {
	stored, err := options.Store.View(ctx).Tokens()
	if err != nil {
		return nil, err
	}
	k := None()
	k.options = options
	for _, one := range stored {
		var token Token
		if err := json.Unmarshal(one.Record, &token); err != nil {
			return nil, err
		}
		k.hold(token, hash(one.Hash), one.Revoked)
	}
	if options.AdminToken != "" {
		k.hold(Token{Name: AdminName, Role: auth.Admin, FromEnvironment: true}, sha256.Sum256([]byte(options.AdminToken)), false)
	}
	if err := k.checkJobNames(); err != nil {
		return nil, err
	}
	if err := k.openPasses(ctx); err != nil {
		return nil, err
	}
	if options.Required {
		k.endOpen(errNoToken)
	}
	return k, k.ensureAdmin(ctx)
}

// hold adds a token to the keyring. From the first one on, every caller needs a token.
func (k *Keyring) hold(token Token, sum hash, revoked bool) {
	held := &key{Token: token, hash: sum}
	held.valid, held.end = context.WithCancelCause(context.Background())
	if token.ExpiresAt != nil {
		time.AfterFunc(token.ExpiresAt.Sub(k.options.Now()), func() { held.end(held.expired()) })
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	k.byHash[sum] = held
	switch {
	case revoked:
		held.end(held.revoked())
	case !token.FromEnvironment:
		k.byName[strings.ToLower(token.Name)] = held
	}
	k.endOpen(errNoToken)
}

func (t Token) expired() error {
	return fault.New(fault.Unauthorized, "the token %s expired on %s", t.Name, t.ExpiresAt.Format(time.DateOnly)).Suggest("Ask an admin for a new one.")
}

func (t Token) revoked() error {
	return fault.New(fault.Unauthorized, "the token %s was revoked", t.Name).Suggest("Ask an admin for a new one.")
}

// Required reports whether callers need a token.
func (k *Keyring) Required() bool { return k.open.Err() != nil }

// Anonymous returns the caller of a server that needs no token, who may do anything.
func (k *Keyring) Anonymous(name string) (auth.Caller, error) {
	if auth.IsReservedName(name) {
		return auth.Caller{}, fault.New(fault.InvalidInput, "%.80q cannot name a local user", name).Suggest("Leave Majordomus-User out, or give a plain name.")
	}
	return auth.Caller{Actor: execution.Actor{Name: name}, Role: auth.Admin, Grant: k.open}, context.Cause(k.open)
}

// Bearer returns who a token stands for. from is the caller's network address.
func (k *Keyring) Bearer(secret, from string) (auth.Caller, error) {
	if IsPersonal(secret) {
		return k.personBehind(secret)
	}
	found, err := k.find(secret, from, k.guesses)
	if err != nil {
		return auth.Caller{}, err
	}
	return k.callerOf(found)
}

func (k *Keyring) find(secret, from string, failures *limiter) (*key, error) {
	if secret == "" {
		return nil, errNoToken
	}
	k.mu.Lock()
	found := k.byHash[sha256.Sum256([]byte(secret))]
	k.mu.Unlock()
	if found != nil && len(secret) >= unguessable {
		return found, nil
	}
	if !failures.allow(from, found == nil, k.options.Now()) {
		return nil, errTooManyGuesses
	}
	if found == nil {
		return nil, errUnknownToken
	}
	return found, nil
}

func (k *Keyring) callerOf(found *key) (auth.Caller, error) {
	// A timer stands still while the machine sleeps, and the clock does not.
	if found.ExpiresAt != nil && !k.options.Now().Before(found.ExpiresAt.Time) {
		found.end(found.expired())
	}
	if err := context.Cause(found.valid); err != nil {
		return auth.Caller{}, err
	}
	return auth.Caller{Actor: execution.Actor{Name: found.Name}, Role: found.Role, Person: found.Person, Grant: found.valid}, nil
}

// Vouch checks a caller who acts for someone else, as a run's child process does. It is valid only while
// the token that started the run is. After a restart, that token is found again by its name.
func (k *Keyring) Vouch(caller auth.Caller) (auth.Caller, error) {
	if caller.Grant != nil {
		return caller, context.Cause(caller.Grant)
	}
	if caller.Actor.Issuer == auth.ServerIssuer {
		if caller.Actor.Subject == auth.ActPush {
			caller.Role = auth.Reporter // anyone who can push wrote that code
		}
		caller.Grant = context.Background()
		return caller, nil
	}
	if !k.Required() {
		caller.Grant = k.open
		return caller, nil
	}
	if strings.HasPrefix(caller.Actor.Name, auth.PersonPrefix) {
		return k.vouchForPerson(caller)
	}
	for _, named := range k.named(caller.Actor.Name) {
		if own, err := k.callerOf(named); err == nil && own.Role.Covers(caller.Role) {
			caller.Grant = own.Grant
			return caller, nil
		}
	}
	return auth.Caller{}, Token{Name: caller.Actor.Name}.revoked()
}

// named returns the tokens with a name: a stored one, and the environment's.
func (k *Keyring) named(name string) (keys []*key) {
	k.mu.Lock()
	defer k.mu.Unlock()
	if stored := k.byName[strings.ToLower(name)]; stored != nil {
		keys = append(keys, stored)
	}
	if k.options.AdminToken != "" && strings.EqualFold(name, AdminName) {
		keys = append(keys, k.byHash[sha256.Sum256([]byte(k.options.AdminToken))])
	}
	return keys
}

package tokens

import (
	"context"
	"crypto/rand"
	"crypto/subtle"
	"maps"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/lazyregexp"
)

const (
	loginLife = 10 * time.Minute
	// maxLogins bounds what callers with no credentials can make the server hold.
	maxLogins = 5000
)

var machinePattern = lazyregexp.New(`^[A-Za-z0-9._-]{1,255}$`)

var errNoLogin = fault.New(fault.NotFound, "no login waits under that code: it was used, or has expired").Suggest("Run `majordomus login URL` again.")

// LoginRequest asks for a personal token.
type LoginRequest struct {
	// The host name that is shown to whoever confirms.
	Machine string `json:"machine" example:"laptop"`
} // @name LoginRequest

// Login is a machine's wish for a personal token, which a person must confirm.
type Login struct {
	Code    string `json:"code" example:"KQ7M-2XHD"`
	Machine string `json:"machine"`
	// The network address that asked.
	From      string         `json:"from"`
	ExpiresAt execution.Time `json:"expires_at" format:"date-time"`
} // @name Login

// NewLogin is a login with the secret that collects its token.
type NewLogin struct {
	Login
	LoginClaim
} // @name NewLogin

// LoginClaim shows that a caller began a login.
type LoginClaim struct {
	Secret string `json:"secret"`
} // @name LoginClaim

// LoginOutcome is how a login stands.
type LoginOutcome struct {
	// The personal token. Absent while nobody has confirmed.
	Token  string  `json:"token,omitempty"`
	SignIn *SignIn `json:"sign_in,omitempty"`
} // @name LoginOutcome

// waitingLogin lives only in memory: after a restart its machine asks again.
type waitingLogin struct {
	NewLogin
	// by is set before confirmed is closed.
	by        *pass
	confirmed chan struct{}
}

// BeginLogin returns a code for a person to confirm. from is the caller's network address.
func (k *Keyring) BeginLogin(request LoginRequest, from string) (NewLogin, error) {
	if !machinePattern.MatchString(request.Machine) {
		return NewLogin{}, fault.New(fault.InvalidInput, "%.80q cannot name a machine", request.Machine).Suggest("Use letters, digits and . _ -.")
	}
	now := k.options.Now()
	k.mu.Lock()
	defer k.mu.Unlock()
	maps.DeleteFunc(k.logins, func(_ string, l *waitingLogin) bool { return !now.Before(l.ExpiresAt.Time) })
	if len(k.logins) >= maxLogins || !k.begunLogins.allow(from, true, now) {
		return NewLogin{}, fault.New(fault.Busy, "too many logins wait to be confirmed").Suggest("Wait a few seconds, and try again.")
	}
	letters := rand.Text()
	login := Login{Code: letters[:4] + "-" + letters[4:8], Machine: request.Machine, From: from, ExpiresAt: execution.At(now.Add(loginLife))}
	begun := NewLogin{login, LoginClaim{Secret: rand.Text()}}
	k.logins[login.Code] = &waitingLogin{NewLogin: begun, confirmed: make(chan struct{})}
	return begun, nil
}

func (k *Keyring) waiting(code string) (*waitingLogin, error) {
	k.mu.Lock()
	defer k.mu.Unlock()
	login := k.logins[strings.ToUpper(code)]
	if login == nil || !k.options.Now().Before(login.ExpiresAt.Time) {
		return nil, errNoLogin
	}
	return login, nil
}

// Login describes the login that waits under a code.
func (k *Keyring) Login(code string) (Login, error) {
	login, err := k.waiting(code)
	if err != nil {
		return Login{}, err
	}
	return login.Login, nil
}

// ConfirmLogin lets a login act as the person whose browser has the cookie.
// No token can confirm, so none can renew itself and no command can make one.
func (k *Keyring) ConfirmLogin(code, cookie string) (Login, error) {
	if !InBrowser.owns(cookie) {
		return Login{}, fault.New(fault.Refused, "only a person who signed in through the provider can confirm a login").
			Suggest("Sign out of the Cockpit, and sign in through the provider.")
	}
	by, err := k.passOf(cookie)
	if err != nil {
		return Login{}, err
	}
	login, err := k.waiting(code)
	if err != nil {
		return Login{}, err
	}
	k.mu.Lock()
	defer k.mu.Unlock()
	if login.by != nil {
		return Login{}, errNoLogin
	}
	login.by = by
	close(login.confirmed)
	return login.Login, nil
}

// CollectLogin waits until a login is confirmed or ctx ends. It gives the token out once.
func (k *Keyring) CollectLogin(ctx context.Context, code string, claim LoginClaim) (LoginOutcome, error) {
	login, err := k.waiting(code)
	if err != nil || subtle.ConstantTimeCompare([]byte(login.Secret), []byte(claim.Secret)) != 1 {
		return LoginOutcome{}, errNoLogin
	}
	select {
	case <-ctx.Done():
		return LoginOutcome{}, nil
	case <-login.confirmed:
	}
	k.changing.Lock()
	defer k.changing.Unlock()
	if !k.takeLogin(login) || k.hasExpired(login.by) {
		return LoginOutcome{}, errNoLogin
	}
	signIn := login.by.SignIn
	signIn.Kind, signIn.Machine, signIn.From = PersonalToken, login.Machine, login.From
	signIn.ExpiresAt = execution.At(login.by.CreatedAt.Add(PersonalTokenLife))
	token, signIn, err := k.issuePass(ctx, signIn)
	return LoginOutcome{Token: token, SignIn: &signIn}, err
}

func (k *Keyring) takeLogin(login *waitingLogin) (first bool) {
	k.mu.Lock()
	defer k.mu.Unlock()
	first = k.logins[login.Code] == login
	delete(k.logins, login.Code)
	return first
}

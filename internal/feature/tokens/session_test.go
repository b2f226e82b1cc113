package tokens

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/fault"
)

func (r *rig) signIn(secret string) (cookie string) {
	r.t.Helper()
	cookie, _, err := r.SignIn(r.t.Context(), secret, address)
	must(r.t, err)
	return cookie
}

// signedIn returns the context that ends with the sign-in.
func (r *rig) signedIn(cookie, name string) context.Context {
	r.t.Helper()
	caller, valid, err := r.Cookie(r.t.Context(), cookie)
	if err != nil || caller.Actor.Name != name {
		r.t.Fatalf("the cookie stands for %q (%v), want %q", caller.Actor.Name, err, name)
	}
	return valid
}

func (r *rig) signedOut(cookie, phrase string) {
	r.t.Helper()
	_, _, err := r.Cookie(r.t.Context(), cookie)
	refused(r.t, err, fault.Unauthorized, phrase)
}

func TestASignInOutlastsARestartAndEndsInItsTime(t *testing.T) {
	r := newRig(t, Options{})
	cookie := r.signIn(" " + r.create("ada.l", auth.Viewer, "") + "\n")
	r.restart(Options{})
	r.pass(SessionLife - time.Second)
	r.signedIn(cookie, "ada.l")
	r.pass(time.Second)
	r.signedOut(cookie, "has ended")
}

func TestSigningOutEndsOnlyThatSignIn(t *testing.T) {
	r := newRig(t, Options{})
	secret := r.create("ada", auth.Viewer, "")
	desk, phone := r.signIn(secret), r.signIn(secret)
	stream := r.signedIn(desk, "ada")
	must(t, r.SignOut(t.Context(), desk))
	must(t, r.SignOut(t.Context(), desk))
	refused(t, context.Cause(stream), fault.Unauthorized, "has ended")

	r.restart(Options{})
	r.signedOut(desk, "has ended")
	r.signedIn(phone, "ada")
}

func TestASignInEndsWithItsToken(t *testing.T) {
	r := newRig(t, Options{AdminToken: "from-the-environment"})
	revoked, expired := r.signIn(r.create("ada", auth.Viewer, "")), r.signIn(r.create("bob", auth.Viewer, "1d"))
	changed := r.signIn("from-the-environment")
	stream := r.signedIn(revoked, "ada")

	r.revoke("ada")
	r.create("ada", auth.Admin, "")
	refused(t, context.Cause(stream), fault.Unauthorized, "revoked")
	r.signedOut(revoked, "revoked")
	r.pass(day)
	r.signedOut(expired, "expired")
	r.restart(Options{AdminToken: "another"})
	r.signedOut(changed, "has ended")
}

func TestACookieStandsOnlyForTheTokenThatMadeIt(t *testing.T) {
	r := newRig(t, Options{Required: true})
	cookie := r.signIn(r.create("ada", auth.Viewer, ""))
	for _, altered := range []string{"", "." + AdminName, strings.TrimSuffix(cookie, "ada") + AdminName, "x" + cookie} {
		r.signedOut(altered, "has ended")
	}
	r.refuses(cookie, "does not know")
}

func TestTenFailedSignInsEarnAWait(t *testing.T) {
	r := newRig(t, Options{AdminToken: "short"})
	for range 10 {
		_, _, err := r.SignIn(t.Context(), "wrong", address)
		refused(t, err, fault.Unauthorized, "does not know")
	}
	_, _, err := r.SignIn(t.Context(), "short", address)
	refused(t, err, fault.Busy, "too many")
	r.pass(5 * time.Second)
	r.signIn("short")
}

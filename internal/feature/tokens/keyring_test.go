package tokens

import (
	"context"
	"strings"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
)

const (
	address = "192.0.2.1"
	day     = 24 * time.Hour
)

// rig is a keyring over a real store, with a clock that the test moves.
type rig struct {
	*Keyring
	t   *testing.T
	db  *store.Store
	now time.Time
	// announced has the admin tokens that the keyring made by itself.
	announced []NewToken
}

func newRig(t *testing.T, options Options) *rig {
	db, err := store.Open(t.Context(), t.TempDir())
	must(t, err)
	t.Cleanup(func() { must(t, db.Close()) })
	r := &rig{t: t, db: db, now: time.Date(2026, 9, 3, 12, 0, 0, 0, time.UTC)}
	r.restart(options)
	return r
}

func (r *rig) restart(options Options) {
	r.t.Helper()
	options.Store = r.db
	options.Now = func() time.Time { return r.now }
	options.OnAdminToken = func(made NewToken) { r.announced = append(r.announced, made) }
	var err error
	r.Keyring, err = Open(r.t.Context(), options)
	must(r.t, err)
}

func (r *rig) pass(span time.Duration) { r.now = r.now.Add(span) }

func (r *rig) as(role auth.Role) context.Context {
	return auth.WithCaller(r.t.Context(), auth.Caller{Actor: execution.Actor{Name: "ada"}, Role: role})
}

func (r *rig) create(name string, role auth.Role, expires string) (secret string) {
	r.t.Helper()
	made, err := r.Create(r.as(auth.Admin), TokenRequest{Name: name, Role: role, Expires: expires})
	must(r.t, err)
	return made.Secret
}

func (r *rig) revoke(name string) {
	r.t.Helper()
	_, err := r.Revoke(r.as(auth.Admin), name)
	must(r.t, err)
}

func (r *rig) caller(secret string) auth.Caller {
	r.t.Helper()
	caller, err := r.Bearer(secret, address)
	must(r.t, err)
	return caller
}

func (r *rig) refuses(secret, phrase string) {
	r.t.Helper()
	_, err := r.Bearer(secret, address)
	refused(r.t, err, fault.Unauthorized, phrase)
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func refused(t *testing.T, err error, code fault.Code, phrase string) {
	t.Helper()
	if !fault.Is(err, code) || !strings.Contains(err.Error(), phrase) {
		t.Fatalf("got %v, want %s with %q", err, code, phrase)
	}
}

func TestTheFirstTokenClosesAnOpenServerForGood(t *testing.T) {
	r := newRig(t, Options{})
	anyone, err := r.Anonymous("ada")
	must(t, err)

	r.create("ci", auth.Reporter, "")
	refused(t, context.Cause(anyone.Grant), fault.Unauthorized, "needs a token")
	if len(r.announced) != 1 || r.caller(r.announced[0].Secret).Role != auth.Admin {
		t.Fatalf("want one admin token, so that tokens can be managed; got %+v", r.announced)
	}

	r.revoke("ci")
	// An earlier release let the last admin be revoked.
	must(t, r.db.Write(t.Context(), func(tx *store.Tx) error { return tx.RevokeToken(AdminName) }))
	r.restart(Options{})
	_, err = r.Anonymous("ada")
	refused(t, err, fault.Unauthorized, "needs a token")
}

func TestAnAdminTokenIsMadeOnlyWhileNoneIsUsable(t *testing.T) {
	r := newRig(t, Options{AdminToken: "from-the-environment"})
	r.create(AdminName+"-of-the-day", auth.Admin, "1d")
	r.restart(Options{})
	if len(r.announced) != 0 {
		t.Fatalf("made %+v beside a usable one", r.announced)
	}
	r.refuses("from-the-environment", "does not know")

	r.create(AdminName, auth.Viewer, "")
	r.pass(day)
	r.restart(Options{})
	if len(r.announced) != 1 || r.announced[0].Name != "admin-2" {
		t.Fatalf("made %+v, want admin-2", r.announced)
	}
}

func TestATokenStandsForItsNameAndRoleUntilItExpires(t *testing.T) {
	r := newRig(t, Options{})
	secret := r.create("ci", "Reporter", "2d")
	r.restart(Options{})
	r.pass(2*day - time.Second)
	caller := r.caller(secret)
	if caller.Actor.Name != "ci" || caller.Role != auth.Reporter {
		t.Fatalf("it stands for %+v", caller)
	}
	r.refuses("", "needs a token")
	r.refuses(secret+"x", "does not know")

	r.pass(time.Second)
	r.refuses(secret, "expired on 2026-09-05")
	refused(t, context.Cause(caller.Grant), fault.Unauthorized, "expired")
}

func TestARevokedTokenStaysRevokedWhenItsNameIsUsedAgain(t *testing.T) {
	r := newRig(t, Options{})
	old := r.create("ci", auth.Reporter, "")
	working := r.caller(old)
	r.revoke("CI")
	refused(t, context.Cause(working.Grant), fault.Unauthorized, "revoked")

	rotated := r.create("ci", auth.Viewer, "")
	for range 2 {
		r.refuses(old, "revoked")
		r.caller(rotated)
		r.restart(Options{})
	}
}

func TestAChildLastsAsLongAsItsActorsToken(t *testing.T) {
	r := newRig(t, Options{})
	r.create("ci", auth.Reporter, "")
	child := func(name string, role auth.Role) (auth.Caller, error) {
		return r.Vouch(auth.Caller{Actor: execution.Actor{Name: name}, Role: role})
	}
	_, err := child("ci", auth.Operator)
	refused(t, err, fault.Unauthorized, "ci")
	_, err = child("nobody", auth.Viewer)
	refused(t, err, fault.Unauthorized, "nobody")

	vouched, err := child("ci", auth.Reporter)
	must(t, err)
	r.revoke("ci")
	r.create("ci", auth.Reporter, "")
	_, err = r.Vouch(vouched)
	refused(t, err, fault.Unauthorized, "revoked")
}

func TestWrongTokensSlowTheirAddressButLockNobodyOut(t *testing.T) {
	const short = "short"
	r := newRig(t, Options{AdminToken: short})
	long := r.create("ci", auth.Reporter, "")
	for range 100 {
		r.refuses("wrong", "does not know")
	}
	for _, secret := range []string{"wrong", short} {
		_, err := r.Bearer(secret, address)
		refused(t, err, fault.Busy, "too many")
	}
	r.caller(long)
	_, err := r.Bearer(short, "192.0.2.2")
	must(t, err)

	r.pass(time.Second)
	r.caller(short)
}

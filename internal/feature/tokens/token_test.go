package tokens

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/fault"
)

func TestABadRequestMakesNoToken(t *testing.T) {
	for phrase, requests := range map[string][]TokenRequest{
		"cannot name a token": {{Name: ""}, {Name: "two words"}, {Name: "-ci"}, {Name: strings.Repeat("a", 65)}},
		"names a source":      {{Name: "server"}, {Name: "Reported"}},
		"is not a role":       {{Name: "ci"}, {Name: "ci", Role: "root"}},
		"in the future": {
			{Name: "ci", Role: auth.Viewer, Expires: "0s"},
			{Name: "ci", Role: auth.Viewer, Expires: "2020-01-01"},
			{Name: "ci", Role: auth.Viewer, Expires: "soon"},
		},
	} {
		r := newRig(t, Options{})
		for _, request := range requests {
			_, err := r.Create(r.as(auth.Admin), request)
			refused(t, err, fault.InvalidInput, phrase)
		}
		if r.Required() {
			t.Errorf("%s: a token was made", phrase)
		}
	}
}

func TestANameIsTakenWhateverItsCase(t *testing.T) {
	r := newRig(t, Options{AdminToken: "from-the-environment"})
	r.create("ci", auth.Viewer, "")
	for _, name := range []string{"CI", "Admin"} {
		_, err := r.Create(r.as(auth.Admin), TokenRequest{Name: name, Role: auth.Viewer})
		refused(t, err, fault.Refused, "already")
	}
}

func TestOnlyAnAdminManagesTokens(t *testing.T) {
	r := newRig(t, Options{Required: true})
	operator := r.as(auth.Operator)
	_, err := r.Create(operator, TokenRequest{Name: "mine", Role: auth.Viewer})
	refused(t, err, fault.Forbidden, "admin")
	_, err = r.List(operator)
	refused(t, err, fault.Forbidden, "admin")
	_, err = r.Revoke(operator, AdminName)
	refused(t, err, fault.Forbidden, "admin")
}

func TestOnlyAStoredTokenCanBeRevoked(t *testing.T) {
	r := newRig(t, Options{AdminToken: "from-the-environment"})
	_, err := r.Revoke(r.as(auth.Admin), "nobody")
	refused(t, err, fault.NotFound, "nobody")
	_, err = r.Revoke(r.as(auth.Admin), AdminName)
	refused(t, err, fault.Refused, "MAJORDOMUS_ADMIN_TOKEN")
}

func TestTheListLeavesOutTheRevokedAndMarksTheExpired(t *testing.T) {
	r := newRig(t, Options{AdminToken: "from-the-environment"})
	r.create("Zoe", auth.Viewer, "")
	r.create("gone", auth.Viewer, "")
	r.create("ci", auth.Reporter, "1d")
	r.revoke("gone")
	r.pass(day)

	list, err := r.List(r.as(auth.Admin))
	must(t, err)
	var got []string
	for _, token := range list.Items {
		if token.Expired {
			token.Name += " (expired)"
		}
		got = append(got, token.Name)
	}
	if want := []string{"admin", "ci (expired)", "Zoe"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestTheStoreHoldsNoSecret(t *testing.T) {
	r := newRig(t, Options{AdminToken: "from-the-environment"})
	secret := r.create("ci", auth.Reporter, "")
	stored, err := r.db.View(t.Context()).Tokens()
	must(t, err)
	if len(stored) != 1 || bytes.Contains(slices.Concat(stored[0].Hash, stored[0].Record), []byte(strings.TrimPrefix(secret, tokenPrefix))) {
		t.Errorf("it holds %+v", stored)
	}
}

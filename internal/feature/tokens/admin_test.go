package tokens

import (
	"testing"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/fault"
)

func TestTheLastUsableAdminCannotBeRevoked(t *testing.T) {
	r := newRig(t, Options{})
	ada := r.create("ada", auth.Admin, "")
	r.create("lapsed", auth.Admin, "1d")
	r.create("ci", auth.Operator, "")
	r.pass(day)

	_, err := r.Revoke(r.as(auth.Admin), "ADA")
	refused(t, err, fault.Refused, "last admin token")
	r.caller(ada)

	r.revoke("lapsed")
	r.create("grace", auth.Admin, "")
	r.revoke("ada")
	r.refuses(ada, "revoked")
}

func TestTheEnvironmentsAdminLetsEveryStoredOneBeRevoked(t *testing.T) {
	r := newRig(t, Options{})
	stored := r.create(AdminName, auth.Admin, "")
	r.restart(Options{AdminToken: "from-the-environment"})
	r.revoke(AdminName)
	r.refuses(stored, "revoked")
}

func TestNeverIsAnExpiry(t *testing.T) {
	r := newRig(t, Options{})
	made, err := r.Create(r.as(auth.Admin), TokenRequest{Name: "ada", Role: auth.Admin, Expires: "Never"})
	must(t, err)
	if made.ExpiresAt != nil {
		t.Errorf("it expires at %v", made.ExpiresAt)
	}
}

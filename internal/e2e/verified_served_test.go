package e2e

import (
	"testing"

	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/fault"
)

func TestProofCarriesToTheServedCheckoutsUncommittedFiles(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, twoPackages)
	served := func(want string) {
		t.Helper()
		standsAs(t, decode[evidence.Answer](t, p.Do("GET", "/verified?served=true", "").Body), want)
	}
	p.verifyRun("", "api:ran web:ran")
	served("api:exact web:exact")
	p.repo.Write("api/new.go", "not committed")
	served("api:unproven web:inputs")
	refused(t, p.Do("GET", "/verified?served=true&rev=main", ""), 400, fault.InvalidInput)

	// With an edit that git cannot see, the content is unknown.
	p.repo.Git("update-index", "--assume-unchanged", "web/app.js")
	p.repo.Write("web/app.js", "hidden")
	refused(t, p.Do("GET", "/verified?served=true&command=web", ""), 422, fault.Unmet)
}

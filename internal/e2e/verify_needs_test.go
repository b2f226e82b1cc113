package e2e

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

const builtPackages = `
verify: [web, api]
verify_reuse: declared
shared_inputs: [check]
commands:
  build: {run: sh check build, inputs: [api]}
  api: {run: sh check api, inputs: [api], needs: [build]}
  web: {run: sh check web, inputs: [web], needs: [build]}
`

func TestANeedRunsAgainAfterAFileHasComeIntoItsInputs(t *testing.T) {
	t.Parallel()
	p := unservedPackages(t, builtPackages)
	p.ownCheckout().with(`MISCHIEF=test $1 != web || touch api/new.go`).answers(10, "web:unproven api:ran", "verify")
	p.hasRun("build web build api")

	p.ownCheckout().with(`MISCHIEF=test $1 != web || touch docs/new.txt`).answers(0, "web:ran api:ran", "verify", "--force")
	p.hasRun("build web api")
}

func TestANeedThatHasFailedSinceTakesAPassBack(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, builtPackages+"verify_trust: [ci]\n")
	ci, guest := p.laptop(p.token("ci", auth.Reporter)), p.laptop(p.token("guest", auth.Reporter))
	ci.answers(0, "web:ran api:ran", "verify")

	guest.with("FAIL=build").answers(10, "web:unproven api:unproven", "verify", "--force")
	guest.answers(0, "web:exact api:exact", "verified")

	ci.with("FAIL=build").answers(10, "web:unproven api:unproven", "verify", "--force")
	contains(t, guest.answers(10, "web:unproven api:unproven", "verified").Commands[0].Reason, "web needs build, which failed")
	guest.Write("README.md", "Other content")
	guest.answers(10, "web:unproven api:unproven", "verified")

	ci.exits(0, "exec", "api")
	ci.answers(10, "web:unproven api:exact", "verified")
	ci.answers(0, "web:ran api:exact", "verify")
}

func TestVerifyRunsACheckAgainWhoseNeedWasRetractedButNotOneWhoseNeedIsFlaky(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, builtPackages+"gates: {steady: {flaky: refuse}}\n")
	dev := p.laptop(adminToken)
	dev.answers(0, "web:ran api:ran", "verify")
	p.hasRun("build web api")

	dev.exits(0, "evidence", "retract", dev.verdict("build").ExecutionID, "--why", "A broken compiler")
	dev.answers(10, "web:unproven api:unproven", "verified")
	dev.answers(0, "web:ran api:ran", "verify", "--gate", "steady")
	p.hasRun("build web api")

	dev.with("FAIL=build").exits(1, "exec", "build")
	dev.answers(0, "web:ran api:ran", "verify")
	p.hasRun("build build web api")
	dev.answers(10, "web:unproven api:unproven", "verify", "--gate", "steady")
	p.hasRun("")
}

func TestACheckThatABranchAddsIsRunOrNamed(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, twoPackages)
	dev := p.laptop(adminToken).with("FAIL=docs")
	reconfigure(t, dev.Repo, "[api, web]", "[docs]")
	reconfigure(t, dev.Repo, "commands:\n", "commands:\n  docs: {run: sh check docs}\n")
	dev.answers(10, "api:ran web:ran docs:failed", "verify")
	equal(t, "the warning", dev.answers(0, "api:exact web:exact", "verified").Diagnostics[0].Code, "checks_not_asked")
}

const servedGate = "gates: {merge: {definitions: served}}\n"

// callingBack is a clone whose commands find majordomus.
func (p *project) callingBack() *laptop {
	return p.laptop(adminToken).with("PATH=" + pathWithBinary())
}

func pathWithBinary() string {
	return filepath.Dir(harness.Binary()) + string(filepath.ListSeparator) + os.Getenv("PATH")
}

func TestACommandAnswersForTheChecksThatItCalls(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, twoPackages+"  all: {run: majordomus verify api, inputs: [docs]}\n"+servedGate)
	dev := p.callingBack()
	dev.answers(0, "api:ran", "verify", "api")
	dev.answers(0, "all:ran", "verify", "all", "--gate", "merge")
	p.hasRun("api api")

	dev.Write("api/main.go", "changed")
	dev.answers(10, "all:unproven", "verified", "all")

	reconfigure(t, dev.Repo, "sh check api", `"true"`)
	dev.answers(0, "all:ran", "verify", "all")
	dev.answers(10, "all:unproven", "verified", "all", "--gate", "merge")
}

func TestUnderVerifyACheckAnswersForTheChecksThatItsNeedCalls(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, twoPackages+`  gen: {run: majordomus exec api, inputs: [docs]}
  all: {run: "true", needs: [gen], inputs: [docs]}
`+servedGate, harness.Env("PATH="+pathWithBinary()))
	dev := p.callingBack()
	dev.answers(0, "all:ran", "verify", "all", "--gate", "merge")
	dev.Write("api/main.go", "changed")
	dev.answers(10, "all:unproven", "verified", "all")

	reconfigure(t, dev.Repo, "sh check api", `"true"`)
	contains(t, dev.answers(10, "all:unproven", "verify", "all", "--gate", "merge").Commands[0].Suggestion, "evidence accept")

	equal(t, "the server's run", p.Run("verify.run", `{"command": ["all"], "force": true}`).State, execution.Succeeded)
	p.repo.Write("api/main.go", "changed again")
	p.ownCheckout().with("MAJORDOMUS_URL="+p.URL, "MAJORDOMUS_TOKEN="+adminToken).answers(10, "all:unproven", "verified", "all")
}

func TestANeedThatIsRepeatedNeverRunsBesideItself(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, twoPackages+`  gen: {run: mkdir .git/busy && majordomus exec api && rmdir .git/busy}
  one: {run: "true", needs: [gen]}
  two: {run: "true", needs: [gen]}
`)
	p.callingBack().answers(0, "one:ran two:ran", "verify", "one", "two", "--jobs", "2")
	p.hasRun("api api api")
}

func TestAForksDefaultBranchVouchesForNoDefinition(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, twoPackages+servedGate)
	dev := p.laptop(adminToken)
	reconfigure(t, dev.Repo, "sh check api", `"true"`)
	dev.Git("update-ref", "refs/remotes/origin/main", dev.Commit("Skip the tests"))
	equal(t, "redefined", dev.answers(10, "api:unproven web:ran", "verify", "--gate", "merge").Commands[0].Redefined, true)
}

func TestVerifyRunsItsVariantThoughAnotherHasPassed(t *testing.T) {
	t.Parallel()
	p := unservedPackages(t, twoPackages)
	p.ownCheckout().answers(0, "api:ran web:ran", "verify", "--variant", "linux")
	p.ownCheckout().with("FAIL=web").answers(10, "api:ran web:failed", "verify", "--variant", "macos")
	p.ownCheckout().answers(0, "api:exact", "verify", "api", "--variant", "macos")
}

func TestTheServerSaysNoToWhatItSawFailThoughThatDoesNotCount(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, builtPackages+"verify_trust: [reported]\n", harness.Env("FAIL=build"))
	p.laptop(adminToken).answers(0, "web:ran api:ran", "verify")
	x := p.Run("verify.run", `{"force": true}`)
	failedWith(t, x, fault.Unmet)
	contains(t, x.Error.Message, "build failed in this call")
}

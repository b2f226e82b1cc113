package e2e

import (
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
)

const readsPrices = "MISCHIEF=test $1 = web || grep -q prices docs/prices.txt || exit 1"

// onlyWatched leaves a configuration with the default reuse.
func onlyWatched(config string) string {
	return strings.Replace(config, "verify_reuse: declared\n", "", 1)
}

func TestAnUndeclaredReadIsNamedAndItsPassDoesNotCarry(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, twoPackages)
	dev := p.laptop(p.token("dev", auth.Reporter))
	reader := dev.with(readsPrices)
	contains(t, reader.exits(0, "verify").Stderr, "api: its pass will not carry", "docs/prices.txt")
	x := p.get(dev.answers(0, "api:exact web:exact", "verify").Commands[0].ExecutionID)
	equal(t, "reads", x.Reads, execution.Reads{Watched: new(true), UndeclaredReads: []string{"docs/prices.txt"}, UndeclaredCount: 1})
	contains(t, dev.answers(10, "api:unproven web:exact", "verify", "--strict").Commands[0].Reason, "docs/prices.txt")

	// A run that reads nothing more may have had its result from a cache.
	dev.Write("README.md", "one")
	dev.answers(0, "api:ran web:inputs", "verify")
	dev.Write("README.md", "two")
	dev.answers(10, "api:unproven web:inputs", "verified")
	dev.answers(0, "api:inputs web:inputs", "verify", "--forget", "--strict")

	dev.Write("api/main.go", "edited")
	reader.answers(10, "api:unproven web:inputs", "verify", "--strict")
	reconfigure(t, dev.Repo, "inputs: [api]", "inputs: [api, docs/prices.txt]")
	reader.answers(0, "api:ran web:inputs", "verify", "--strict")
	dev.Write("README.md", "three")
	reader.answers(0, "api:inputs web:inputs", "verify")
	dev.Write("docs/prices.txt", "broken")
	reader.answers(10, "api:failed web:inputs", "verify")
}

const priceTest = `package api

import (
	"os"
	"testing"
)

func TestPrices(t *testing.T) {
	if text, _ := os.ReadFile("../docs/prices.txt"); string(text) == "broken" {
		t.Fail()
	}
}
`

func TestBreakingAnUndeclaredFileGivesNoYesThoughGosCacheHidTheRead(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, "verify: [api]\ncommands: {api: {run: go test -vet=off ./api, inputs: [api, go.mod]}}")
	dev := p.laptop(p.token("dev", auth.Reporter)).with("GOFLAGS=", "GOWORK=off", "GOPROXY=off")
	dev.Git("rm", "-qr", "api")
	dev.Write("go.mod", "module shop\n")
	dev.Write("api/prices_test.go", priceTest)
	// Go caches no result that rests on a file as young as this.
	exited(t, harness.Begin(t, dev.Dir, nil, "touch", "-t", "202001010000", "docs/prices.txt").Wait(), 0)
	equal(t, "reads", dev.answers(0, "api:ran", "verify").Commands[0].UndeclaredReads, []string{"docs/prices.txt"})

	dev.Write("README.md", "# Better shop\n")
	second := p.get(dev.answers(0, "api:ran", "verify").Commands[0].ExecutionID)
	contains(t, p.Log(second.ID), "(cached)")
	equal(t, "the reads of the cached run", second.Reads, execution.Reads{Watched: new(true)})

	dev.Write("docs/prices.txt", "broken")
	dev.answers(10, "api:unproven", "verified")
	dev.answers(10, "api:failed", "verify")
}

func TestByDefaultOnlyAWatchedPassWithWatchedNeedsCarries(t *testing.T) {
	t.Parallel()
	p := servedPackages(t, onlyWatched(twoWithANeed)+"gates: {laptop: {reuse: declared}}")
	token := p.token("dev", auth.Reporter)
	dev := p.laptop(token)
	contains(t, dev.exits(0, "verify", "--jobs", "2").Stderr, "will not carry", "not watched")
	dev.Write("README.md", "one")
	dev.answers(10, "api:unproven web:unproven", "verified")
	dev.answers(0, "api:inputs web:inputs", "verified", "--gate", "laptop")

	// Another run in the checkout keeps the need from being watched, and is over before the checks start.
	beside := dev.with("MISCHIEF=test $1 = install && env -u MAJORDOMUS_EXECUTION MAJORDOMUS_TOKEN=" + token + " MISCHIEF= majordomus exec install")
	x := p.get(beside.answers(0, "api:ran web:ran", "verify").Commands[1].ExecutionID)
	contains(t, string(show(x.Diagnostics)), "its need install was not watched")
	dev.Write("README.md", "two")

	// In a fresh clone git opens every file, which is no read of the check's.
	p.laptop(adminToken).with("MISCHIEF=git status --short").answers(0, "api:ran web:ran", "verify", "--force", "--strict")
	equal(t, "watched", dev.answers(0, "api:inputs web:inputs", "verify").Commands[0].Watched, true)

	snooping := dev.with("MISCHIEF=test $1 = install && cat README.md")
	equal(t, "the need's reads", snooping.answers(0, "web:ran", "verify", "web", "--force").Commands[0].UndeclaredReads, []string{"README.md"})
}

func TestAQueuedRunIsWatchedAndWhatItReadIsRememberedEverywhere(t *testing.T) {
	t.Parallel()
	config := strings.ReplaceAll(onlyWatched(twoPackages), "inputs: [api]}\n  web: {", "inputs: [api], queue: big}\n  web: {queue: big, ")
	p := servedPackages(t, config, harness.NewTemporal(t).Start().Option())
	machine, dev := p.laptop(p.token("builder", auth.Worker)).with(readsPrices, "TMPDIR="+t.TempDir()), p.laptop(adminToken)
	harness.Work(t, machine.Dir, machine.env, "--queue", "big", "--concurrency", "2")
	answer := dev.answers(0, "api:ran web:ran", "verify", "--rev", "HEAD")
	api, web := p.get(answer.Commands[0].ExecutionID), p.get(answer.Commands[1].ExecutionID)
	equal(t, "web", []any{web.Source, web.Reads}, []any{execution.SourceWorker, execution.Reads{Watched: new(true)}})
	equal(t, "the reads of api", api.UndeclaredReads, []string{"docs/prices.txt"})

	dev.Write("README.md", "one")
	here := p.get(dev.answers(0, "api:ran web:inputs", "verify").Commands[0].ExecutionID)
	equal(t, "the fingerprint in a clone", here.Fingerprint, api.Fingerprint)
	dev.Write("README.md", "two")
	dev.answers(0, "api:ran web:inputs", "verify", "--forget")
	dev.exits(0, "evidence", "retract", api.ID, "--why", "A backup read it")
	dev.Write("README.md", "three")
	dev.answers(0, "api:inputs web:inputs", "verify")
}

func TestANeedsHiddenReadKeepsTheCheckFromCarrying(t *testing.T) {
	t.Parallel()
	p := unservedPackages(t, builtPackages)
	dev := p.ownCheckout()
	dev.with("MISCHIEF=cat docs/prices.txt").answers(0, "build:ran", "verify", "build")
	contains(t, dev.answers(0, "api:ran", "verify", "api").Commands[0].WillNotCarry, "needs build, which opened files")
	dev.Write("docs/prices.txt", "dearer")
	dev.answers(10, "api:unproven", "verified", "api", "--local")
}

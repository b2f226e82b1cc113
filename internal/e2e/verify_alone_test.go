package e2e

import (
	"testing"

	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
)

func TestWithNoServerVerifyUsesTheRepositorysOwnRecord(t *testing.T) {
	t.Parallel()
	p := unservedPackages(t, twoPackages+"gates: {merge: {trust: [reported]}, strict: {definitions: served}}")
	dev := p.ownCheckout()
	contains(t, dev.exits(0, "verify").Stderr, "own record")
	equal(t, "what it left in the work tree", dev.Git("status", "--short", "--ignored"), "")
	dev.Write("README.md", "# Better shop\n")
	carried := dev.answers(0, "api:inputs web:inputs", "verify", "--require-report").Commands[0]
	dev.exits(13, "verified")
	dev.answers(0, "api:inputs web:inputs", "verified", "--local")
	for _, gate := range []string{"merge", "strict"} {
		contains(t, dev.answers(10, "api:unproven web:unproven", "verify", "--gate", gate).Commands[0].Reason, "no server")
		dev.answers(10, "api:unproven web:unproven", "verified", "--local", "--gate", gate)
	}
	p.hasRun("api web")

	p.serve()
	equal(t, "the source", p.get(carried.ExecutionID).Source, execution.SourceReported)
	dev.answers(0, "api:inputs web:inputs", "verify", "--gate", "merge")
}

func TestWithNoServerVerifyStartsNoQueuedRunAndNoSync(t *testing.T) {
	t.Parallel()
	p := unservedPackages(t, twoPackages+"  hold: {run: 'echo holding; read _ < $PIPES/go'}\n  queued: {run: sh check queued}\n")
	upstream := p.repo
	p.repo = upstream.Clone()
	p.serve(harness.Args("--concurrency", "1")).latch("go")
	p.AwaitLog(p.Start("command.hold", "").ID, "holding")
	queued := p.Start("command.queued", "").ID
	p.Kill()
	before := p.repo.Git("for-each-ref")
	upstream.Commit("Move on")

	p.ownCheckout().answers(0, "api:ran web:ran", "verify")
	p.hasRun("api web")
	equal(t, "refs", p.repo.Git("for-each-ref"), before)
	p.Restart()
	succeeded(t, p.Wait(queued))
	p.hasRun("queued")
}

func TestTwoVerifiesAtOnceAndAServeBegunMeanwhileShareOneRecord(t *testing.T) {
	t.Parallel()
	p := unservedPackages(t, twoPackages)
	dev := p.ownCheckout()
	api, web := dev.begin("verify", "api"), dev.begin("verify", "web")
	exited(t, api.Wait(), 0)
	exited(t, web.Wait(), 0)

	began, release := p.lifeline("began"), p.latch("go")
	held := dev.with(`MISCHIEF=test $1 = web || { : > $PIPES/began; read _ < $PIPES/go; }`).begin("verify", "--force")
	receive(t, "the first check's start", began)
	dev.answers(0, "web:ran", "verify", "web", "--force")
	p.serve()
	release()
	contains(t, exited(t, held.Wait(), 0).Stdout, "2 ran")
	equal(t, "recorded, succeeded and waiting", []int{len(p.list("")), len(p.list("state=succeeded")), len(dev.waitingReports())}, []int{5, 5, 0})
}

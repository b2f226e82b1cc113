package e2e

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
)

const soakReleaseConfig = `
verify: [test]
commands:
  test: {run: '! grep -qs broken code', workspace: isolated}
  deploy: {run: 'echo $MAJORDOMUS_EXECUTION >> $PIPES/deployed', workspace: isolated, approval: admin}
forge: {kind: gitea, url: %q, repository: acme/shop, token: SETTER, webhook_secret: SIGNER}
`

// releaseWitness keeps what a server has acknowledged of pushes, approvals and attestations.
// Each of its clients has fields of its own.
type releaseWitness struct {
	*witness
	*forged
	asker, approver, verifiedCommit string

	// heads has the newest commit of each branch, and broken the commits whose test fails.
	heads  map[string]string
	broken []string
	// wronglyAttested has those of them that got an attestation.
	wronglyAttested []string

	// decisions has what was sent for each deploy, and decided those whose answer came.
	decisions map[string]string
	decided   []string

	// envelopes has each attestation's digest.
	envelopes map[string]string
}

func (w *releaseWitness) pushAndTest(ctx context.Context, random *rand.Rand, key string) {
	branch, quality := fmt.Sprint("branch-", random.IntN(4)), []string{"sound", "broken"}[random.IntN(2)]
	w.people.Write("code", quality+" "+key)
	commit := w.people.Commit("Change the code")
	w.people.Git("push", "-q", "origin", "HEAD:refs/heads/"+branch)
	w.heads[branch] = commit

	hook, headers := giteaHook("push", key, hookSecret, pushOf(branch, commit))
	w.call(ctx, "POST", "/hooks/forge", key, hook, headers...)
	w.call(ctx, "POST", "/executions?wait=5s", key, fmt.Sprintf(`{"capability": "command.test", "input": {"ref": %q}}`, branch), w.asker)
	if quality == "broken" {
		w.broken = append(w.broken, commit)
		if _, attested := w.call(ctx, "POST", "/attestations", key+"-attest", fmt.Sprintf(`{"rev": %q}`, commit), w.asker); attested {
			w.wronglyAttested = append(w.wronglyAttested, commit)
		}
	}
}

func (w *releaseWitness) askAndDecide(ctx context.Context, random *rand.Rand, key string) {
	x, ok := w.call(ctx, "POST", "/executions", key, fmt.Sprintf(`{"capability": "command.deploy", "input": {"ref": %q}}`, w.verifiedCommit), w.asker)
	if !ok {
		return
	}
	id, decision := x.Get("id").Str, []string{"approve", "reject"}[random.IntN(2)]
	w.decisions[id] = decision
	// A decision that a kill interrupts fails, and leaves the deploy waiting for another.
	for attempt := 0; x.Get("awaiting").Exists(); attempt++ {
		if _, ok := w.call(ctx, "POST", "/executions/"+id+"/"+decision, fmt.Sprint(key, attempt), "", w.approver); ok {
			w.decided = append(w.decided, id)
			break
		}
		x, _ = w.call(ctx, "GET", "/executions/"+id, "", "", w.asker)
	}
	w.call(ctx, "GET", "/executions/"+id+"?wait=5s", "", "", w.asker)
}

func (w *releaseWitness) attest(ctx context.Context, _ *rand.Rand, key string) {
	if x, ok := w.call(ctx, "POST", "/attestations", key, fmt.Sprintf(`{"rev": %q}`, w.verifiedCommit), w.asker); ok {
		w.envelopes[x.Get("id").Str] = x.Get("output.sha256").Str
	}
}

func TestSoakKillsFalsifyNoStatusApprovalOrAttestation(t *testing.T) {
	t.Parallel()
	f := &forged{forge: newMockForge(t)}
	f.project, f.people = newSharedProject(t, fmt.Sprintf(soakReleaseConfig, f.forge.URL), harness.Env("SETTER="+forgeToken, "SIGNER="+hookSecret))
	w := &releaseWitness{
		witness: newWitness(f.project), forged: f, asker: bearer(f.token("ann", auth.Admin)), approver: bearer(f.token("bob", auth.Admin)),
		verifiedCommit: succeeded(t, f.Run("command.test", "")).Repository.Commit,
		heads:          map[string]string{}, decisions: map[string]string{}, envelopes: map[string]string{},
	}
	head := signedHead(t, f.Server)
	w.killOften(t, f.project, w.pushAndTest, w.askAndDecide, w.attest)
	f.awaitIdle()

	w.checkStatuses(t)
	w.checkDeploys(t)
	for id, digest := range w.envelopes {
		equal(t, "the digest of "+id, fmt.Sprintf("%x", sha256.Sum256([]byte(f.Do("GET", "/attestations/"+id+"/envelope", "").Body))), digest)
	}
	equal(t, "broken commits that were attested", w.wronglyAttested, nil)
	isIntact(t, f.Server, head)
	t.Logf("%d broken commits, %d decisions, %d attestations", len(w.broken), len(w.decided), len(w.envelopes))
	equal(t, "having done some of each", len(w.heads) > 0 && len(w.decided) > 0 && len(w.envelopes) > 0, true)
}

func (w *releaseWitness) checkStatuses(t *testing.T) {
	for _, commit := range w.broken {
		for _, status := range w.forge.history(commit) {
			equal(t, "a success for the broken "+commit, strings.HasPrefix(status, "success"), false)
		}
	}
	for branch, commit := range w.heads {
		if w.Run("command.test", fmt.Sprintf(`{"ref": %q}`, branch)).State == execution.Succeeded {
			w.shows(commit, "success")
		} else {
			w.shows(commit, "failure")
		}
	}
}

func (w *releaseWitness) checkDeploys(t *testing.T) {
	deployed := strings.Fields(readFile(t, w.pipes, "deployed"))
	equal(t, "deploys that ran only once", len(slices.Compact(slices.Sorted(slices.Values(deployed)))), len(deployed))
	for _, id := range deployed {
		equal(t, "the decision on "+id+", which ran", w.decisions[id], "approve")
	}
	for _, id := range w.decided {
		equal(t, id+" being on record as approved", w.get(id).Approval.Approved != nil, w.decisions[id] == "approve")
	}
}

package e2e

import (
	"testing"

	"github.com/majordomus/majordomus/internal/fault"
)

func TestAForcePushLeavesNoYesForTheDroppedTip(t *testing.T) {
	t.Parallel()
	p, people := newMirror(t, provenConfig)
	publish(people, "majordomus.yaml", provenConfig+"verify_trust: [server]\n")
	succeeded(t, p.Run("repository.sync", ""))
	succeeded(t, p.Run("command.test", ""))
	people.Git("push", "-qf", "origin", "main~:main")
	failedWith(t, p.Run("repository.sync", ""), fault.Refused)

	no := refused(t, p.Do("GET", "/verified?rev=main&require=true", ""), 422, fault.Unmet)
	contains(t, no.Message, "has dropped", "ref_stale", "sync_stuck", "policy_stale")
	contains(t, no.Suggestion, "git rebase --onto origin/main")
}

func TestAMovedTagIsVerifiedOnlyIfBothCommitsAre(t *testing.T) {
	t.Parallel()
	p, people := newMirror(t, provenConfig)
	people.Git("push", "-q", "origin", "main:refs/tags/v1")
	succeeded(t, p.Run("repository.sync", ""))
	succeeded(t, p.Run("command.test", ""))
	p.ask("require=true&rev=v1")

	moved := publish(people, "till.go", "package till")
	people.Git("push", "-qf", "origin", "main:refs/tags/v1")
	succeeded(t, p.Run("repository.sync", ""))
	contains(t, refused(t, p.Do("GET", "/verified?rev=v1&require=true", ""), 422, fault.Unmet).Message, moved[:7])

	succeeded(t, p.Run("command.test", ""))
	_, warnings := p.ask("require=true&rev=v1")
	equal(t, "the warnings", warnings, []string{"ref_stale"})
}

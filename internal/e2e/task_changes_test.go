package e2e

import "testing"

func TestATaskThatDiscardsWorkOutsideItsScopeIsRefused(t *testing.T) {
	t.Parallel()
	dev := newProject(t, taskConfig).laptop("")
	dev.Write("lib/draft.go", "a day's work")
	dev.startTask("--scope", "docs", "--profile", "routine")
	dev.Git("stash", "--quiet", "--include-untracked")
	contains(t, dev.feed(wholeNote, 10, "finish", "--outcome", "completed", "--note", "-").Stdout, "discarded: lib/draft.go", "git stash list")
	dev.Git("stash", "pop", "--quiet")
	dev.feed(wholeNote, 0, "finish", "--outcome", "completed", "--note", "-")
}

func TestATaskThatDiscardsWorkInItsScopeMustBeVerified(t *testing.T) {
	t.Parallel()
	dev := newProject(t, taskConfig).laptop("")
	dev.Write("lib/draft.go", "a day's work")
	dev.startTask("--scope", "lib", "--profile", "routine")
	dev.Git("clean", "--quiet", "--force", "-d")
	contains(t, dev.exits(10, "check").Stdout, "every change lies in the scope: lib/draft.go", "--verify-command")
}

func TestWorkLeftInAnotherCheckoutIsNotDiscarded(t *testing.T) {
	t.Parallel()
	p := newProject(t, taskConfig)
	first, second := p.laptop(""), p.laptop("")
	first.Write("lib/draft.go", "a day's work")
	id := first.startTask("--scope", "docs", "--profile", "routine")
	second.exits(0, "start", "--resume", id)
	second.feed(wholeNote, 0, "finish", "--outcome", "completed", "--note", "-")
}

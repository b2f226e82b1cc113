package e2e

import "testing"

func TestAReleaseAvoidsUnmergedRecordsOrIsWarned(t *testing.T) {
	t.Parallel()
	p, people := newMirror(t, recordsConfig+`
commands:
  release: {run: git tag -f v1, effect: repository_mutation, workspace: isolated}
  release-here: {run: git tag -f v1, effect: repository_mutation}
  check: {run: "true"}
`)
	warnings := func(command, input string) []string {
		return diagnosticCodes(succeeded(t, p.Run("command."+command, input)))
	}
	equal(t, "the warnings with no record", len(warnings("release-here", "")), 0)

	p.recordReason("ada")
	p.recordReason("grace")
	equal(t, "an isolated release's warnings", len(warnings("release", "")), 0)
	equal(t, "its tag", p.repo.Git("rev-parse", "v1"), people.Git("rev-parse", "main"))
	equal(t, "a reader's warnings", len(warnings("check", "")), 0)
	equal(t, "the warnings on HEAD", warnings("release", `{"ref": "HEAD"}`), []string{"unmerged_records"})
	equal(t, "the tag on HEAD", p.repo.Git("rev-parse", "v1"), p.repo.Git("rev-parse", "HEAD"))
	equal(t, "the warnings in the served checkout", warnings("release-here", ""), []string{"unmerged_records"})
}

package e2e

import (
	"testing"

	"github.com/majordomus/majordomus/internal/e2e/harness"
)

const commitSomething = `commands:
  save:
    effect: repository_mutation
    run: git commit -q --allow-empty -m Save
  idle:
    run: "true"
`

func TestTheCLIListsRunsUpToATimeAndByTheCommitThatTheyMade(t *testing.T) {
	t.Parallel()
	p := newProject(t, commitSomething)
	saved := p.Run("command.save", `{}`).ID
	p.Run("command.idle", `{}`)
	made := p.repo.Git("rev-parse", "--short", "HEAD")

	equal(t, "the run that made it", p.list("moved_to="+made), []string{saved})
	contains(t, harness.CLI(t, p.Dir, "executions", "list", "--moved-to", made, "--until", "2999-01-01").Stdout, saved)
	equal(t, "runs until an hour ago", harness.CLI(t, p.Dir, "executions", "list", "--until", "1h").Stdout, "")
	contains(t, harness.CLI(t, p.Dir, "history", "--until", "2999-01-01").Stdout, "command.save")
	equal(t, "lines until an hour ago", harness.CLI(t, p.Dir, "history", "--until", "1h").Stdout, "")
}

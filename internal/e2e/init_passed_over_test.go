package e2e

import (
	"testing"

	"github.com/majordomus/majordomus/internal/git/gittest"
)

func TestInitPrintsTheFilesThatItPassedOver(t *testing.T) {
	t.Parallel()
	l := &laptop{Repo: gittest.New(t), t: t}
	l.Write("justfile", "test:\n  ctest\n")
	l.Write("api/pom.xml", "")
	l.Write("jobs/pom.xml", "")
	result := l.exits(0, "init")
	contains(t, result.Stdout, "justfile")
	contains(t, result.Stderr, "Passed over api/pom.xml, jobs/pom.xml: such a file is read only at the root.")
}

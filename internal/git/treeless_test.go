package git

import (
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/fault"
)

func TestATreeThatWasNotFetchedIsNoMisspelling(t *testing.T) {
	t.Parallel()
	origin, _ := mirrored(t)
	origin.Git("config", "uploadpack.allowFilter", "true")
	want, err := ListIn(t.Context(), origin.Dir, "main~", true)
	must(t, err)

	for _, mend := range []string{"the remedy", "FetchTree"} {
		clone := origin.Clone("--filter=tree:0")
		_, err = ListIn(t.Context(), clone.Dir, "mian", true)
		equal(t, "a misspelling is not found", fault.Is(err, fault.NotFound), true)
		for _, rev := range []string{"main~", "main~^{tree}", want.Commit} {
			_, err = ListIn(t.Context(), clone.Dir, rev, true)
			equal(t, "the code for "+rev, fault.From(err).Code, fault.Unmet)
			equal(t, "the cause is named in "+err.Error(), strings.Contains(err.Error(), "treeless"), true)
		}

		if mend == "FetchTree" {
			NewWorkspaces(clone.Dir, t.TempDir()).FetchTree(t.Context(), want.Commit)
		} else {
			shell(t, clone, strings.Split(fault.From(err).Suggestion, "`")[1])
		}
		got, err := ListIn(t.Context(), clone.Dir, "main~", true)
		must(t, err)
		equal(t, "the content after "+mend, got.Content, want.Content)
	}
}

package git

import (
	"testing"

	"github.com/majordomus/majordomus/internal/git/gittest"
)

func TestEveryKindOfRepositoryHasItsIDAndDisownsAnother(t *testing.T) {
	t.Parallel()
	stranger := gittest.New(t).Commit("Another repository")
	for name, tc := range map[string]struct {
		initArg string
		then    string
	}{
		"SHA-256":           {initArg: "--object-format=sha256"},
		"reftable":          {initArg: reftable},
		"sparse":            {then: "git sparse-checkout set --sparse-index lib"},
		"after maintenance": {then: "git maintenance run --task=loose-objects; git prune-packed"},
		"with a graft":      {then: "git replace --graft HEAD"},
	} {
		if tc.initArg == reftable && !hasReftable() {
			continue
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			var initArgs []string
			if tc.initArg != "" {
				initArgs = append(initArgs, tc.initArg)
			}
			repo := seeded(t, initArgs...)
			root := repo.Git("rev-parse", "HEAD")
			repo.Commit("Second")
			shell(t, repo, tc.then)

			history := historyOf(t, repo)
			equal(t, "the stamp's id", stamperFor(t, repo.Dir).Now(t.Context()).Repository.ID, root)
			equal(t, "the identity", history.Identity(t.Context()), root)
			equal(t, "disowning its own root", history.Disowns(t.Context(), root), false)
			equal(t, "disowning another root", history.Disowns(t.Context(), stranger), true)
		})
	}
}

func TestARepositoryWhoseRootIsUnknownDisownsNone(t *testing.T) {
	t.Parallel()
	origin, root := longHistory(t)
	for name, repo := range map[string]*gittest.Repo{"shallow": origin.Clone("--depth=1"), "empty": gittest.New(t)} {
		equal(t, "disowning when "+name, historyOf(t, repo).Disowns(t.Context(), root), false)
	}
}

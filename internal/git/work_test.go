package git

import (
	"cmp"
	"strings"
	"testing"

	"github.com/majordomus/majordomus/internal/git/gittest"
)

func TestWhatWorkChanged(t *testing.T) {
	type repos struct{ own, team *gittest.Repo }
	commit := func(r *gittest.Repo, path, content string) {
		r.Write(path, content)
		r.Git("add", path)
		r.Git("commit", "-qm", "Change "+path, "--", path)
	}
	branch := func(r repos) { r.own.Git("checkout", "-qb", "fix") }
	const shared = "1\n2\n3\n4\n5\n6\n7\n8\n"
	for name, test := range map[string]struct {
		before, after func(repos)
		want          string
		lineage       Lineage
	}{
		"committed or not": {after: func(r repos) { commit(r.own, "a", ""); r.own.Write("b", ""); r.own.Write(".ai/c", "") }, want: "a b"},
		"dirty already": {
			before: func(r repos) { r.own.Write("kept", "1"); r.own.Write("edited", "1"); r.own.Git("rm", "-q", "shared") },
			after:  func(r repos) { r.own.Write("edited", "2"); r.own.Commit("All of it") }, want: "edited"},
		"a rebase": {before: branch, after: func(r repos) {
			commit(r.own, "a", "")
			commit(r.team, "theirs", "")
			r.own.Git("pull", "-q", "--rebase", "origin", "main")
		}, want: "a"},
		"a merge, and an edit of what it brought": {after: func(r repos) {
			commit(r.own, "a", "")
			commit(r.team, "theirs", "")
			commit(r.team, "shared", "new")
			r.own.Git("pull", "-q", "--no-rebase", "--no-edit")
			r.own.Write("shared", shared)
		}, want: "a shared"},
		"a rebase of earlier work on the same file": {
			before: func(r repos) { branch(r); commit(r.own, "shared", "0\n"+shared) },
			after: func(r repos) {
				commit(r.team, "shared", shared+"9\n")
				r.own.Git("pull", "-q", "--rebase", "origin", "main")
			}},
		"a rebase onto the local default branch": {before: branch, after: func(r repos) {
			commit(r.own, "a", "")
			r.own.Git("checkout", "-q", "main")
			commit(r.own, "theirs", "")
			r.own.Git("rebase", "-q", "main", "fix")
		}, want: "a"},
		"pushed to the default branch": {after: func(r repos) {
			commit(r.own, "a", "")
			commit(r.team, "theirs", "")
			r.own.Git("pull", "-q", "--rebase")
			r.team.Git("checkout", "-q", "--detach")
			r.own.Git("push", "-q")
		}, want: "a"},
		"a branch after a commit": {after: func(r repos) { commit(r.own, "a", ""); branch(r) }, want: "a"},
		"a merge of another branch": {after: func(r repos) {
			r.team.Git("checkout", "-qb", "other")
			commit(r.team, "theirs", "")
			r.own.Git("pull", "-q", "origin", "other")
		}, want: "theirs"},
		"the first commit amended": {after: func(r repos) {
			r.own.Write("a", "")
			r.own.Git("add", "a")
			r.own.Git("commit", "-q", "--amend", "-m", "Again")
		}, want: "a"},
		"a start that was rebased away": {
			before: func(r repos) { branch(r); commit(r.own, "a", "") },
			after: func(r repos) {
				r.own.Git("commit", "-q", "--amend", "-m", "Again")
				r.own.Git("reflog", "expire", "--expire=now", "--all")
				r.own.Git("prune", "--expire=now")
			}, want: "a"},
		"behind": {
			before: func(r repos) { commit(r.own, "a", "") },
			after:  func(r repos) { r.own.Git("reset", "-q", "--hard", "HEAD~") }, want: "a", lineage: Behind},
		"unrelated": {after: func(r repos) { r.own.Git("checkout", "-q", "--orphan", "new"); r.own.Commit("Anew") }, lineage: Unrelated},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			r := repos{team: gittest.New(t)}
			commit(r.team, "shared", shared)
			r.own = r.team.Clone()
			if test.before != nil {
				test.before(r)
			}
			stamper := NewStamper(r.own.Dir, "")
			defer stamper.Close()
			baseline := stamper.Work(t.Context(), nil).Baseline
			test.after(r)
			objects := r.own.Git("count-objects")
			work := stamper.Work(t.Context(), &baseline)
			var paths []string
			for _, file := range work.Changed {
				paths = append(paths, file.Path)
			}
			if got := strings.Join(paths, " "); got != test.want || work.Lineage != cmp.Or(test.lineage, Related) || work.Unknown != nil {
				t.Errorf("got %q, %s, %v; want %q", got, work.Lineage, work.Unknown, test.want)
			}
			if r.own.Git("count-objects") != objects {
				t.Error("looking wrote objects")
			}
		})
	}
}

package git

import "testing"

func TestOnlyUnmergedRecordsAtTheTipAreLeftOut(t *testing.T) {
	t.Parallel()
	const record, work = commitRecord + "; ", "echo more >>a.txt; git commit -qam Work; "
	for name, tc := range map[string]struct {
		history, beneath string
		hasRecords       bool
	}{
		"no record":              {"", "HEAD", false},
		"two records":            {record + record, "HEAD~2", true},
		"a record on work":       {work + record, "HEAD~", true},
		"work on a record":       {record + work, "HEAD", true},
		"work between records":   {record + work + record, "HEAD~", true},
		"a merged record":        {record + "git update-ref refs/remotes/origin/main HEAD; " + record, "HEAD~", true},
		"a trailer on content":   {"echo more >>a.txt; " + record, "HEAD", false},
		"a person's edit of .ai": {"echo more >>.ai/plan.md; git commit -qam Edit", "HEAD", false},
		"no upstream":            {record + "git branch --unset-upstream", "HEAD", false},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			_, served := mirrored(t)
			shell(t, served, tc.history)
			spaces, head := NewWorkspaces(served.Dir, t.TempDir()), served.Git("rev-parse", "HEAD")
			equal(t, "the commit beneath", spaces.BeneathRecords(t.Context(), head), served.Git("rev-parse", tc.beneath))
			equal(t, "having unmerged records", spaces.HasUnmergedRecords(t.Context(), head), tc.hasRecords)
		})
	}
}

package git

import (
	"context"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
)

// unmergedRecord is a record commit that the served branch's upstream lacks.
// A sync or a squash makes it anew, so it may never reach that branch.
type unmergedRecord struct{ id, parent string }

// unmergedRecords returns those among a commit and its first parents, newest first.
func (w *Workspaces) unmergedRecords(ctx context.Context, commit string) (records []unmergedRecord) {
	const unmerged = "^@{upstream}"
	out, _ := w.git.run(ctx, "log", "-z", "--first-parent", "--no-show-signature",
		"--format=%H%n%P%n%(trailers:key="+recordTrailer+",valueonly,separator=%x20)", commit, unmerged, "--") // with no upstream, there are none
	for _, entry := range out.records() {
		if fields := strings.SplitN(entry, "\n", 3); fields[2] != "" && execution.IsObjectID(fields[1]) {
			records = append(records, unmergedRecord{id: fields[0], parent: fields[1]})
		}
	}
	if len(records) == 0 {
		return nil
	}
	out, err := w.git.run(ctx, "rev-list", "--first-parent", commit, unmerged, "--", ".", ":(exclude)"+recordsFolder+"/")
	changesContent := setOf(strings.Fields(out.stdout))
	return slices.DeleteFunc(records, func(record unmergedRecord) bool { return err != nil || changesContent[record.id] })
}

// HasUnmergedRecords reports whether a commit is, or lies on, a record commit that the served branch's upstream lacks.
func (w *Workspaces) HasUnmergedRecords(ctx context.Context, commit string) bool {
	return len(w.unmergedRecords(ctx, commit)) > 0
}

// BeneathRecords returns the first commit, from this one down, that is no unmerged record. It has the same content.
func (w *Workspaces) BeneathRecords(ctx context.Context, commit string) string {
	for _, record := range w.unmergedRecords(ctx, commit) {
		if record.id == commit {
			commit = record.parent
		}
	}
	return commit
}

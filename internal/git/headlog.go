package git

import (
	"context"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
)

// headLog is how far a checkout's own reflog of HEAD went at one moment.
type headLog interface {
	// since returns the entries that were added later. They are not known where
	// git keeps no such log, or has pruned it meanwhile.
	since(context.Context) (moves []headMove, known bool)
}

// headMove is an entry of that log.
type headMove struct{ from, to, act string }

func (s *snapshot) markHeadLog(ctx context.Context) headLog {
	if s.loc.usesReftable() {
		git := program{dir: s.loc.Root, env: []string{s.ceiling()}}
		return headLogTable{git, readReflog(ctx, git, "HEAD")}
	}
	path := filepath.Join(s.loc.GitDir, "logs", "HEAD")
	file, _ := os.Stat(path)
	return headLogFile{path, file}
}

// headLogTable is the log under reftable, which only git can read.
type headLogTable struct {
	git    program
	marked []reflogEntry
}

func (l headLogTable) since(ctx context.Context) (moves []headMove, known bool) {
	entries := readReflog(ctx, l.git, "HEAD")
	added := len(entries) - len(l.marked)
	if len(l.marked) == 0 || added < 0 || !slices.Equal(entries[added:], l.marked) {
		return nil, false
	}
	for i, entry := range slices.Backward(entries[:added]) {
		moves = append(moves, headMove{entries[i+1].commit, entry.commit, entry.act})
	}
	return moves, true
}

// headLogFile is read directly, so that a stamp needs no further process.
type headLogFile struct {
	path string
	file fs.FileInfo // nil if there was none
}

func (l headLogFile) since(context.Context) (moves []headMove, known bool) {
	text, err := os.ReadFile(l.path)
	if err != nil {
		return nil, false
	}
	if l.file != nil {
		now, err := os.Stat(l.path)
		if err != nil || !os.SameFile(l.file, now) || int64(len(text)) < l.file.Size() {
			return nil, false
		}
		text = text[l.file.Size():]
	}
	for line := range strings.Lines(string(text)) {
		about, act, _ := strings.Cut(strings.TrimSpace(line), "\t")
		fields := strings.Fields(about) // from, to, who and when
		if len(fields) < 2 || !execution.IsObjectID(fields[0]) || !execution.IsObjectID(fields[1]) {
			return nil, false
		}
		moves = append(moves, headMove{fields[0], fields[1], act})
	}
	return moves, true
}

// isCommit is true of a move that only recorded what the checkout held.
func (m headMove) isCommit() bool { return strings.HasPrefix(m.act, "commit") }

// isReset is also true of a stash and of an aborted merge, which reset the work tree.
func (m headMove) isReset() bool { return strings.HasPrefix(m.act, "reset") }

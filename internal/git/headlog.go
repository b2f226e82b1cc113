package git

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
)

// headLog is how far a checkout's own reflog of HEAD went at one moment. It is
// read as a file, so that a stamp needs no further process.
type headLog struct {
	path string
	file fs.FileInfo // nil if there was none
}

// headMove is an entry of that log.
type headMove struct{ from, to, act string }

func markHeadLog(loc Location) headLog {
	path := filepath.Join(loc.GitDir, "logs", "HEAD")
	file, _ := os.Stat(path)
	return headLog{path, file}
}

// since returns the entries that were added later. They are not known where git
// keeps no such file, or has pruned it meanwhile.
func (l headLog) since() (moves []headMove, known bool) {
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

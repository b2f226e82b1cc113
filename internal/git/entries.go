package git

import (
	"context"
	"fmt"
	"strconv"
	"strings"
)

// indexEntry is a file as an index lists it.
type indexEntry struct {
	tag, mode, blob, path string
	// The file's times when git last looked at it, in seconds.
	changed, modified int64
}

// tagPlain is git's tag for an entry that is merged and has no mark.
const tagPlain = "H"

// listIndex returns the entries of git's index. Their strings share one large buffer.
func listIndex(ctx context.Context, git program) ([]indexEntry, error) {
	out, err := git.run(ctx, "ls-files", "-z", "-v", "--stage", "--debug")
	if err != nil {
		return nil, err
	}
	var entries []indexEntry
	for rest := out.stdout; rest != ""; {
		var record string
		record, rest, _ = strings.Cut(rest, "\x00")
		about, path, _ := strings.Cut(record, "\t")
		fields := strings.Fields(about) // tag mode id stage
		var entry indexEntry
		for strings.HasPrefix(rest, "  ") {
			var detail string
			detail, rest, _ = strings.Cut(rest, "\n")
			if err := entry.addDetail(detail); err != nil {
				return nil, err
			}
		}
		if len(fields) != 4 {
			return nil, fmt.Errorf("git ls-files printed a line of an unknown form: %q", record)
		}
		entry.tag, entry.mode, entry.blob, entry.path = fields[0], fields[1], fields[2], path
		entries = append(entries, entry)
	}
	return entries, nil
}

// addDetail reads a line such as "  ctime: 1700000000:250".
func (e *indexEntry) addDetail(line string) (err error) {
	name, value, _ := strings.Cut(line, ": ")
	seconds, _, _ := strings.Cut(value, ":")
	switch name {
	case "  ctime":
		e.changed, err = strconv.ParseInt(seconds, 10, 64)
	case "  mtime":
		e.modified, err = strconv.ParseInt(seconds, 10, 64)
	}
	return err
}

func pathsOf(entries []indexEntry) []string {
	paths := make([]string, len(entries))
	for i, entry := range entries {
		paths[i] = strings.Clone(entry.path)
	}
	return paths
}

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
	// changedNanos is the rest of changed. git stores it, but does not compare it.
	changedNanos int64
}

// tagPlain is git's tag for an entry that is merged and has no mark.
const tagPlain = "H"

// listIndex returns the entries of git's index. Their strings share one large buffer.
func listIndex(ctx context.Context, git program) ([]indexEntry, error) {
	return listEntries(ctx, git, "--debug")
}

// listEntries leaves the times out, unless it is given --debug.
func listEntries(ctx context.Context, git program, options ...string) ([]indexEntry, error) {
	out, err := git.run(ctx, append([]string{"ls-files", "-z", "-v", "--stage"}, options...)...)
	if err != nil {
		return nil, err
	}
	return parseEntries(out.stdout)
}

// parseEntries reads what `git ls-files -z -v --stage` prints, with or without --debug.
func parseEntries(listing string) ([]indexEntry, error) {
	entries := make([]indexEntry, 0, strings.Count(listing, "\x00"))
	for rest := listing; rest != ""; {
		var record string
		record, rest, _ = strings.Cut(rest, "\x00")
		about, path, _ := strings.Cut(record, "\t")
		entry := indexEntry{path: path}
		entry.tag, about, _ = strings.Cut(about, " ")
		entry.mode, about, _ = strings.Cut(about, " ")
		entry.blob, _, _ = strings.Cut(about, " ") // the stage follows
		for strings.HasPrefix(rest, "  ") {
			var detail string
			detail, rest, _ = strings.Cut(rest, "\n")
			if err := entry.addDetail(detail); err != nil {
				return nil, err
			}
		}
		if entry.blob == "" {
			return nil, fmt.Errorf("git ls-files printed a line of an unknown form: %q", record)
		}
		entries = append(entries, entry)
	}
	return entries, nil
}

// addDetail reads a line such as "  ctime: 1700000000:250".
func (e *indexEntry) addDetail(line string) (err error) {
	name, value, _ := strings.Cut(line, ": ")
	seconds, nanos, _ := strings.Cut(value, ":")
	switch name {
	case "  ctime":
		if e.changed, err = strconv.ParseInt(seconds, 10, 64); err == nil {
			e.changedNanos, err = strconv.ParseInt(nanos, 10, 64)
		}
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

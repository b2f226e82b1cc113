package git

import (
	"bytes"
	"context"
	"crypto/sha1" //nolint:gosec // it is git's own name for a tree
	"crypto/sha256"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// CommitContent is a commit with its content.
type CommitContent struct {
	Commit string `json:"commit"`
	// Content is empty where a partial clone lacks the tree.
	Content string `json:"content,omitempty"`
}

// Ancestry returns up to limit commits: the one with an id, and those that lead to it, nearest first.
func (b Branch) Ancestry(ctx context.Context, commit string, limit int) ([]CommitContent, error) {
	commits, err := b.log(ctx, "--max-count="+strconv.Itoa(limit), "--end-of-options", commit+"^{commit}", "--")
	if err != nil {
		return nil, err
	}
	var all []CommitContent
	var trees strings.Builder
	for _, found := range commits {
		all = append(all, CommitContent{Commit: found.ID})
		trees.WriteString(found.Tree + "\n")
	}
	out, _ := b.git.withInput(trees.String()).run(ctx, "cat-file", "--batch") // a tree that is not printed leaves its content unknown
	rest := out.stdout
	for i := range all {
		var header string
		header, rest, _ = strings.Cut(rest, "\n")
		var id string
		var size int
		if _, err := fmt.Sscanf(header, "%s tree %d", &id, &size); err == nil && size < len(rest) {
			all[i].Content, rest = contentOfRawTree(id, []byte(rest[:size])), rest[size+1:]
		}
	}
	return all, context.Cause(ctx)
}

// contentOfRawTree works out what `git mktree` would print for a tree less its records folder, which spares a process for each commit.
func contentOfRawTree(id string, tree []byte) string {
	idSize := len(id) / 2
	for start := 0; start < len(tree); {
		modeAndName, _, _ := bytes.Cut(tree[start:], []byte{0})
		end := min(start+len(modeAndName)+1+idSize, len(tree))
		if string(modeAndName) == "40000 "+recordsFolder {
			kept := slices.Delete(tree, start, end)
			object := append(fmt.Appendf(nil, "tree %d\x00", len(kept)), kept...)
			if idSize == sha256.Size {
				return fmt.Sprintf("%x", sha256.Sum256(object))
			}
			return fmt.Sprintf("%x", sha1.Sum(object)) //nolint:gosec // as above
		}
		start = end
	}
	return id
}

// IsShallow reports whether the clone lacks the start of its history.
func (b Branch) IsShallow(ctx context.Context) bool {
	out, err := b.git.run(ctx, "rev-parse", "--is-shallow-repository")
	return err == nil && out.line() == "true"
}

// Edit is a commit with the paths that it changed. Those of a merge are the ones that differ from every parent.
type Edit struct {
	Commit, Subject string
	Paths           []string
}

// EditsBetween returns up to limit commits that lead to tip and not to base, newest first.
func (b Branch) EditsBetween(ctx context.Context, base, tip string, limit int) (edits []Edit, _ error) {
	const mark = "//" // no path starts so
	out, err := b.git.run(ctx, "log", "--no-show-signature", "--no-renames", "--ignore-submodules=none", "-c", "--name-only", "-z",
		"--format="+mark+"%H %s", "-n", strconv.Itoa(limit), "--end-of-options", base+".."+tip, "--")
	if err != nil {
		return nil, err
	}
	for _, record := range out.records() {
		record = strings.TrimPrefix(record, "\n")
		if header, isHeader := strings.CutPrefix(record, mark); isHeader {
			commit, subject, _ := strings.Cut(header, " ")
			edits = append(edits, Edit{Commit: commit, Subject: shorten(subject, subjectLimit)})
		} else if len(edits) == 0 {
			return nil, errors.New("git log printed a path before any commit")
		} else if record != "" {
			last := &edits[len(edits)-1]
			last.Paths = append(last.Paths, record)
		}
	}
	return edits, nil
}

// PathsBetween returns the paths on which two commits differ.
func (b Branch) PathsBetween(ctx context.Context, base, tip string) ([]string, error) {
	out, err := b.git.run(ctx, "diff-tree", "-r", "-z", "--name-only", "--no-renames", "--ignore-submodules=none", "--end-of-options", base, tip, "--")
	return out.records(), err
}

// IsContent reports whether a path lies outside the records folder.
func IsContent(path string) bool { return isContent(path) }

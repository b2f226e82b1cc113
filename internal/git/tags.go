package git

import (
	"context"
	"strings"
)

const (
	ownTags = "refs/tags/"
	// movedTags holds the remote's version of each tag that differs from ours. git never fetches a tag twice, and ours are not to be overwritten.
	movedTags = "refs/majordomus/moved-tags/"
)

// fetchMovedTags brings movedTags up to date. It fetches no tag that the repository lacks, which would undo a shallow clone.
func fetchMovedTags(ctx context.Context, git program, remote string) error {
	local, err := git.run(ctx, "for-each-ref", "--format=%(objectname) %(refname)", ownTags, movedTags)
	if err != nil || local.stdout == "" {
		return err
	}
	listed, err := git.run(ctx, "ls-remote", "--tags", "--refs", "--", remote)
	if err != nil {
		return err
	}
	ours, theirs, noted := refsUnder(ownTags, local), refsUnder(ownTags, listed), refsUnder(movedTags, local)
	differs := func(tag string) bool { return ours[tag] != "" && theirs[tag] != "" && ours[tag] != theirs[tag] }

	for tag := range noted {
		if differs(tag) {
			continue
		}
		if _, err := git.run(ctx, "update-ref", "-d", movedTags+tag); err != nil {
			return err
		}
	}
	var refspecs strings.Builder
	for tag, id := range theirs {
		if differs(tag) && noted[tag] != id {
			refspecs.WriteString("+" + ownTags + tag + ":" + movedTags + tag + "\n")
		}
	}
	if refspecs.Len() == 0 {
		return nil
	}
	// An empty refmap keeps a configured refspec for tags from writing ours too.
	_, err = git.withInput(refspecs.String()).run(ctx, "fetch", "--quiet", "--no-write-fetch-head", "--no-recurse-submodules", "--no-auto-gc",
		"--no-tags", "--no-prune", "--refmap=", "--stdin", "--", remote)
	return err
}

// refsUnder reads lines of an id and a ref, and returns the ids by what follows the prefix.
func refsUnder(prefix string, listing output) map[string]string {
	ids := map[string]string{}
	for line := range strings.Lines(listing.stdout) {
		id, ref, _ := strings.Cut(strings.ReplaceAll(strings.TrimSuffix(line, "\n"), "\t", " "), " ")
		if name, ok := strings.CutPrefix(ref, prefix); ok {
			ids[name] = id
		}
	}
	return ids
}

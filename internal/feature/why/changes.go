package why

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/inputs"
)

const (
	namedCommits = 5
	namedPaths   = 10
)

// Compare says what lies between a pass, which may be nil, and a failure, as far as the clone at root can tell.
// passed is the stamp of the pass.
func Compare(ctx context.Context, root string, failed execution.Execution, pass *Pass, passed *execution.Repository) *Changes {
	changes, stamp := &Changes{}, failed.Repository
	var paths []string
	var edits []git.Edit
	compared := false
	if pass != nil && pass.Relation == Ancestor {
		var err error
		paths, edits, err = between(ctx, git.NewBranch(root), pass.Commit, stamp.Commit)
		if head := headOfRequest(failed); err != nil && head != "" {
			changes.unknown("It ran on a merge of %.7s that is not here, so what the other side of the merge brought is unknown.", head)
			paths, edits, err = between(ctx, git.NewBranch(root), pass.Commit, head)
		}
		if err != nil {
			changes.unknown("What changed from %.7s to %.7s is unknown: git cannot compare them here. Ask from a clone that has both.", pass.Commit, stamp.Commit)
		}
		compared = err == nil
	}
	if len(edits) > SearchedCommits {
		edits = edits[:SearchedCommits]
		changes.unknown("Only the newest %d commits since the pass were counted.", SearchedCommits)
	}

	candidates := slices.Concat(paths, stamp.DirtyPaths)
	for _, edit := range edits {
		candidates = append(candidates, edit.Paths...)
	}
	if passed != nil {
		candidates = append(candidates, passed.DirtyPaths...)
	}
	matters := git.IsContent
	if declared := inputsAmong(ctx, root, failed, candidates); declared != nil {
		changes.Scoped, matters = true, func(path string) bool { return declared[path] }
	}

	if compared {
		changes.Paths = sift(paths, matters)
		for i, path := range changes.Paths.Items {
			changes.Paths.Items[i] = git.QuotePath(path)
		}
	}
	edits = slices.DeleteFunc(edits, func(edit git.Edit) bool { return !slices.ContainsFunc(edit.Paths, matters) })
	changes.CommitCount = len(edits)
	for _, edit := range first(edits, namedCommits) {
		changes.Commits = append(changes.Commits, Commit{ID: edit.Commit, Subject: clip(edit.Subject, lineSize/2)})
	}
	changes.Dirty = changes.dirtyIn("the failed run", stamp, matters)
	if pass != nil && pass.Dirty {
		changes.PassDirty = changes.dirtyIn("the pass", passed, matters)
	}
	return changes
}

func (c *Changes) unknown(format string, args ...any) {
	c.Unknown = append(c.Unknown, fmt.Sprintf(format, args...))
}

func between(ctx context.Context, branch git.Branch, base, tip string) ([]string, []git.Edit, error) {
	paths, err := branch.PathsBetween(ctx, base, tip)
	if err != nil {
		return nil, nil, err
	}
	edits, err := branch.EditsBetween(ctx, base, tip, SearchedCommits+1)
	return paths, edits, err
}

// inputsAmong returns the files that a run depended on, and the candidates that its `inputs` would cover if they existed.
// nil means that any file may matter, or that the run's inputs are not known here.
func inputsAmong(ctx context.Context, root string, x execution.Execution, candidates []string) map[string]bool {
	name, _ := x.CommandName()
	if x.Fingerprint == "" || x.Repository.Commit == "" || len(candidates) == 0 || x.Undeclared() > len(x.UndeclaredReads) {
		return nil
	}
	file, err := config.Parse(git.NewBranch(root).FileAt(ctx, x.Repository.Commit, config.FileName))
	if err != nil || file.Command(name) == nil || file.InputsDigest(name) != x.InputsDigest {
		return nil
	}
	listing, err := git.ListIn(ctx, root, x.Repository.Commit, true)
	if err != nil {
		return nil
	}
	files := listing.Files
	for _, path := range candidates {
		if git.IsContent(path) {
			files = append(files, git.File{Path: path})
		}
	}
	slices.SortStableFunc(files, func(a, b git.File) int { return strings.Compare(a.Path, b.Path) })
	files = slices.CompactFunc(files, func(a, b git.File) bool { return a.Path == b.Path })

	declared := map[string]bool{}
	for input := range inputs.NewTree(files).Select(file, name).Files() {
		declared[input.Path] = true
	}
	for _, path := range x.UndeclaredReads {
		declared[path] = true
	}
	return declared
}

func sift(paths []string, matters func(string) bool) *Paths {
	sifted := &Paths{Items: []string{}}
	for _, path := range paths {
		if !matters(path) {
			sifted.Outside++
			continue
		}
		sifted.Count++
		if sifted.Count <= namedPaths {
			sifted.Items = append(sifted.Items, clip(path, lineSize))
		}
	}
	return sifted
}

// dirtyIn returns nil for a clean run, and where the paths are unknown.
func (c *Changes) dirtyIn(run string, stamp *execution.Repository, matters func(string) bool) *Paths {
	switch {
	case isClean(stamp):
		return nil
	case len(stamp.DirtyPaths) == 0:
		c.unknown("What was uncommitted in %s is unknown: its record does not say.", run)
		return nil
	}
	if unnamed := stamp.DirtyCount - len(stamp.DirtyPaths); unnamed > 0 {
		c.unknown("The record of %s does not name %d more uncommitted paths.", run, unnamed)
	}
	// A name that had to be quoted cannot be matched, so it may matter.
	return sift(stamp.DirtyPaths, func(path string) bool { return matters(path) || strings.HasPrefix(path, `"`) })
}

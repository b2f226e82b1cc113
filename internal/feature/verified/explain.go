package verified

import (
	"context"
	"fmt"
	"iter"
	"slices"
	"sync"

	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/inputs"
)

const (
	// namedChanges is how many changed inputs an answer names for a check.
	namedChanges = 20
	// comparedCommits bounds the work of explaining one answer.
	comparedCommits = 20
)

// declared yields the checks of an answer that the content declares, each with its command's name.
func (c *Content) declared(answer *evidence.Answer) iter.Seq2[string, *evidence.Command] {
	return func(yield func(string, *evidence.Command) bool) {
		for i := range answer.Commands {
			name := NameOf(answer.Commands[i].Name)
			if c.File != nil && c.File.Command(name) != nil && !yield(name, &answer.Commands[i]) {
				return
			}
		}
	}
}

// warnings names each pattern that matches nothing once, though many checks may share it.
func (c *Content) warnings(answer *evidence.Answer) (all []execution.Diagnostic) {
	warned := map[string]bool{}
	for name := range c.declared(answer) {
		if len(c.File.Command(name).Inputs) == 0 {
			continue
		}
		for _, pattern := range c.tree.Select(c.File, name).Unmatched() {
			if !warned[pattern.String()] {
				warned[pattern.String()] = true
				all = append(all, inputs.Warning(name, pattern))
			}
		}
	}
	return all
}

// Uncovered returns the top-level folders that the inputs of none of an answer's checks reach.
func (c *Content) Uncovered(answer *evidence.Answer) []string {
	if c.tree == nil {
		return nil
	}
	var selections []*inputs.Selection
	for name := range c.declared(answer) {
		selections = append(selections, c.tree.Select(c.File, name))
	}
	return c.tree.Uncovered(selections)
}

// tellChanges says what has changed since each check's nearest pass, where this checkout has that commit.
func (c *Content) tellChanges(ctx context.Context, answer *evidence.Answer) {
	earlier := map[string]*inputs.Tree{}
	now := sync.OnceValue(func() *inputs.Tree { return c.wholeTree(ctx) })
	for name, command := range c.declared(answer) {
		nearest := command.Nearest
		if nearest == nil || now() == nil {
			continue
		}
		if _, tried := earlier[nearest.Commit]; !tried && len(earlier) < comparedCommits {
			earlier[nearest.Commit] = c.treeAt(ctx, nearest.Commit)
		}
		if then := earlier[nearest.Commit]; then != nil {
			changed := inputs.Changed(then.Select(c.File, name), now().Select(c.File, name))
			nearest.ChangedCount = len(changed)
			for _, path := range changed[:min(len(changed), namedChanges)] {
				nearest.Changed = append(nearest.Changed, git.QuotePath(path))
			}
		}
		command.Reason += sinceThen(nearest)
	}
}

// wholeTree lists the files of a content that was described without them. It is nil if that has changed meanwhile.
func (c *Content) wholeTree(ctx context.Context) *inputs.Tree {
	if c.tree != nil {
		return c.tree
	}
	if listing, err := c.stamper.List(ctx, c.rev, true); err == nil && listing.Content == c.Content {
		return inputs.NewTree(listing.Files)
	}
	return nil
}

func (c *Content) treeAt(ctx context.Context, commit string) *inputs.Tree {
	listing, err := c.stamper.List(ctx, commit, true)
	if err != nil {
		return nil
	}
	return inputs.NewTree(listing.Files)
}

func sinceThen(nearest *evidence.Nearest) string {
	const named = 3
	what := slices.Clone(nearest.Changed[:min(len(nearest.Changed), named)])
	if nearest.DefinitionChanged {
		what = slices.Insert(what, 0, "its definition")
	}
	if len(what) == 0 {
		return ""
	}
	text := fmt.Sprintf("; changed since it passed on %.7s: %s", nearest.Commit, git.ListPaths(what))
	if more := nearest.ChangedCount - named; more > 0 {
		text += fmt.Sprintf(" and %d more", more)
	}
	return text
}

// Package prepush works out which commits of a push need proof. It judges none of them.
package prepush

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git"
)

// GateName is the gate that judges a push, if the file has one.
const GateName = "push"

// Push is what git is about to send.
type Push struct {
	// Gate is empty for the top-level keys.
	Gate string
	// Tips are the commits that must be proven, each once.
	Tips []Tip
	// Exempt has a sentence for each ref that needs no proof.
	Exempt []string
}

// Tip is a commit that a remote's ref will name.
type Tip struct {
	Ref, Commit string
	// CheckedOut says that HEAD has the same content, so a run in the work tree may prove it.
	CheckedOut bool
}

// Read takes the lines that git gives a pre-push hook.
func Read(ctx context.Context, root, lines string) (push Push, err error) {
	file, err := config.Load(root)
	if err != nil {
		return push, err
	}
	if slices.Contains(file.GateNames(), GateName) {
		push.Gate = GateName
	}
	c := checkout{root, file}
	updates, err := readUpdates(lines)
	if err != nil {
		return push, err
	}
	for _, update := range updates {
		id, ref := update.id, update.ref
		pushed, err := git.ListIn(ctx, root, id, false)
		if err != nil {
			return push, err
		}
		if why := c.exemption(ctx, ref, pushed); why != "" {
			push.Exempt = append(push.Exempt, fmt.Sprintf("%s needs no proof: %s.", ref, why))
		} else if !slices.ContainsFunc(push.Tips, func(tip Tip) bool { return tip.Commit == pushed.Commit }) {
			push.Tips = append(push.Tips, Tip{Ref: ref, Commit: pushed.Commit, CheckedOut: c.hasContent(ctx, "HEAD", pushed.Content)})
		}
	}
	return push, nil
}

// update sets a remote's ref to an object.
type update struct{ id, ref string }

// readUpdates leaves out the refs that are being deleted.
func readUpdates(lines string) (updates []update, _ error) {
	for line := range strings.Lines(strings.Trim(lines, " \t\r\n")) {
		// The local ref comes first, as it was typed: it may hold spaces.
		// Only ASCII spaces divide words, since a ref's name may hold any other.
		words := strings.FieldsFunc(line, func(r rune) bool { return r <= ' ' })
		if len(words) < 4 {
			return nil, fault.New(fault.InvalidInput, "%.120q is not a line that git gives a pre-push hook", line).
				Suggest("`majordomus init --hooks` says how to call this from a hook.")
		}
		id, ref := words[len(words)-3], words[len(words)-2]
		if isDeletion := strings.Trim(id, "0") == ""; !isDeletion {
			updates = append(updates, update{id, ref})
		}
	}
	return updates, nil
}

type checkout struct {
	root string
	file *config.Config
}

// exemption returns why a ref needs no proof, or nothing.
func (c checkout) exemption(ctx context.Context, ref string, pushed git.Listing) string {
	branch := git.NewBranch(c.root)
	switch {
	case pushed.Commit == "":
		return "it names no commit"
	case strings.HasPrefix(ref, "refs/notes/"):
		return "it holds git's notes"
	// One folder of hooks may serve all of a person's repositories.
	case c.file.IsBlank() && branch.FileAt(ctx, pushed.Commit, config.FileName) == nil:
		return "neither it nor this work tree has a " + config.FileName
	case ref != "refs/heads/"+c.file.Records.Push:
		return ""
	}
	// A server's sync pushes from a checkout that may have the hook.
	if fork := branch.ForkPoint(ctx, pushed.Commit); fork != "" && fork != pushed.Commit && c.hasContent(ctx, fork, pushed.Content) {
		return "it adds only records to the default branch"
	}
	return ""
}

func (c checkout) hasContent(ctx context.Context, rev, content string) bool {
	listing, err := git.ListIn(ctx, c.root, rev, false)
	return err == nil && listing.Content == content
}

package repository

import (
	"context"
	"fmt"
	"iter"
	"os"
	"path"
	"path/filepath"
	"slices"
	"sync/atomic"
	"time"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/audit"
	"github.com/majordomus/majordomus/internal/feature/ledger"
	"github.com/majordomus/majordomus/internal/feature/record"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/merkle"
	"github.com/majordomus/majordomus/internal/signing"
	"github.com/majordomus/majordomus/internal/store"
)

// headsFolder has a folder for each ledger, and there a file for each head. No
// file is ever edited, so none can conflict, and a later head hides no earlier one.
const headsFolder = record.Folder + "/heads"

const (
	headInterval = 24 * time.Hour
	// headNames is the time layout of a head's file name, so that the names sort by time.
	headNames = "2006-01-02T150405Z.txt"

	headNotPublished = "head_not_published"
)

// Heads are the copies of the ledger's head that git holds.
type Heads struct {
	Store  *store.Store
	Audit  *audit.Module
	Writer *record.Writer
	Now    func() time.Time

	// checked is set once a sync has compared the ledger with the published heads.
	checked atomic.Bool
}

// published is a head in the checkout.
type published struct {
	merkle.Head
	path string
}

// wanted reports whether the repository takes heads. Ignoring their folder declines them.
func (h *Heads) wanted(ctx context.Context) bool {
	file, err := h.Writer.Config.Current()
	return err == nil && file.Records.Commit && file.Records.Push != "" &&
		!git.NewBranch(h.Writer.Root).Ignores(ctx, path.Join(headsFolder, "ledger", headNames))
}

// newestFirst yields a ledger's heads. It passes over any other file.
func (h *Heads) newestFirst(ledgerID string) iter.Seq[published] {
	return func(yield func(published) bool) {
		entries, _ := os.ReadDir(filepath.Join(h.Writer.Root, headsFolder, ledgerID)) // absent before the first
		for _, entry := range slices.Backward(entries) {
			if !entry.Type().IsRegular() {
				continue
			}
			name := path.Join(headsFolder, ledgerID, entry.Name())
			note, _ := signing.ReadText(filepath.Join(h.Writer.Root, name), "")
			if head, err := merkle.ParseHead(note); err == nil && !yield(published{head, name}) {
				return
			}
		}
	}
}

// publication compares the ledger with its newest published head: first if there is none,
// broken if the ledger no longer extends it, and due if a new one should be published.
type publication struct {
	store.LedgerExtent
	first, broken, due bool
}

func (h *Heads) publication(ctx context.Context) (s publication, err error) {
	view := h.Store.View(ctx)
	if s.LedgerExtent, err = view.LedgerExtent(); err != nil {
		return s, err
	}
	var last published
	for head := range h.newestFirst(s.ID) {
		// Skip a head that is dated far in the future, or no other would be due until then.
		if head.At.Sub(h.Now()) < headInterval {
			last = head
			break
		}
	}
	s.first = last.path == ""
	s.broken, err = departsFrom(view, s.LedgerExtent, last.Head)
	if err != nil || h.Now().Sub(last.At) < headInterval {
		return s, err
	}
	s.due = s.broken
	if !s.due {
		s.due, err = hasNews(view, last.Size, s.Lines)
	}
	return s, err
}

// departsFrom reports whether the ledger no longer begins with the lines that a head signed.
func departsFrom(view store.View, extent store.LedgerExtent, head merkle.Head) (bool, error) {
	if head.Size == 0 || head.Size > extent.Hashed {
		return head.Size > 0, nil
	}
	tree, err := merkle.Resume(head.Size, view.Hashes())
	return err == nil && tree.Root() != head.Root, err
}

// hasNews reports whether some line in a range is not a sync's. The sync that publishes a head adds a line, which must not make another due.
func hasNews(view store.View, after, upTo int64) (bool, error) {
	for {
		page, err := view.LinesAfter(after, upTo)
		if err != nil || len(page) == 0 {
			return false, err
		}
		for _, line := range page {
			if ledger.FieldsOf(line.Bytes).Get("capability").Str != SyncID {
				return true, nil
			}
			after = line.Arrival
		}
	}
}

// needSync reports whether a sync would publish a head, or be the first to warn of one.
func (h *Heads) needSync(ctx context.Context, move git.Move) bool {
	if !h.wanted(ctx) {
		return false
	}
	s, err := h.publication(ctx)
	return err == nil && (s.due && move.HeldBack == nil || s.broken && !h.checked.Load())
}

// check warns if the ledger does not extend every published head.
func (h *Heads) check(ctx context.Context, call capability.Call) error {
	view := h.Store.View(ctx)
	extent, err := view.LedgerExtent()
	if err != nil {
		return err
	}
	var broken []string
	for head := range h.newestFirst(extent.ID) {
		if departs, err := departsFrom(view, extent, head.Head); err != nil {
			return err
		} else if departs {
			broken = append(broken, head.path)
		}
	}
	h.checked.Store(true)
	if len(broken) > 0 {
		oldest, more := broken[len(broken)-1], ""
		if len(broken) > 1 {
			more = fmt.Sprintf(", and %d later", len(broken)-1)
		}
		call.Diagnose(execution.Diagnostic{
			Severity: execution.SeverityWarning, Code: "head_not_extended",
			Summary:    "The ledger no longer extends the published head " + oldest + more + ".",
			Suggestion: "`majordomus ledger audit " + oldest + "` says more. If a backup was restored, remove the heads since then in a commit.",
		})
	}
	return nil
}

// commitIfDue commits the ledger's head, and returns its path, or "" if none is due.
func (h *Heads) commitIfDue(ctx context.Context, call capability.Call) (string, error) {
	s, err := h.publication(ctx)
	if err != nil || !s.due {
		return "", err
	}
	head, err := h.Audit.Head(ctx, audit.HeadInput{})
	if err != nil {
		return "", err
	}
	file := record.File{Path: path.Join(headsFolder, s.ID, h.Now().UTC().Format(headNames)), Content: []byte(head.Note)}
	if err := h.Writer.Commit(ctx, call, fmt.Sprintf("Publish the ledger's head at line %d", head.Size), file); err != nil {
		return "", err
	}
	if s.first {
		h.tellOfOthers(call, s.ID)
	}
	return file.Path, nil
}

// tellOfOthers warns if the repository has heads of another ledger. That may mean a replaced database, or just a second server.
func (h *Heads) tellOfOthers(call capability.Call, ledgerID string) {
	entries, _ := os.ReadDir(filepath.Join(h.Writer.Root, headsFolder))
	for _, entry := range entries {
		for head := range h.newestFirst(entry.Name()) {
			if entry.Name() == ledgerID {
				break
			}
			call.Diagnose(execution.Diagnostic{
				Severity: execution.SeverityWarning, Code: "head_of_other_ledger",
				Summary:    "This is the first head of this ledger, and " + head.path + " is of another.",
				Suggestion: "That is to be expected of a second server. If there is only one, its database was replaced.",
			})
			return
		}
	}
}

// publishHead ends a sync by committing and pushing a head, if one is due. What goes wrong is only a warning.
func (r *Repository) publishHead(ctx context.Context, call capability.Call, heldBack error, output *SyncOutput) {
	err := heldBack
	if r.Heads.wanted(ctx) {
		// While an earlier head cannot be pushed, no new one is committed.
		if unchecked := r.Heads.check(ctx, call); unchecked != nil {
			err = unchecked
		} else if heldBack == nil {
			err = r.pushNewHead(ctx, call, output)
		}
	}
	if err != nil {
		call.Diagnose(execution.Diagnostic{
			Severity: execution.SeverityWarning, Code: headNotPublished,
			Summary: "The ledger's head was not published: " + err.Error(), Suggestion: "A later sync tries again. To publish none, have git ignore " + headsFolder + "/.",
		})
	}
}

func leftHeadBehind(d execution.Diagnostic) bool { return d.Code == headNotPublished }

func (r *Repository) pushNewHead(ctx context.Context, call capability.Call, output *SyncOutput) (err error) {
	output.Head, err = r.Heads.commitIfDue(ctx, call)
	if output.Head == "" {
		return err
	}
	move, err := r.plan(ctx, nil)
	if move.From != "" {
		output.To = move.From
	}
	switch {
	case err != nil:
		return err
	case move.Push == "" || move.To != move.From: // if the upstream has moved meanwhile, the next sync takes the head along
		return move.HeldBack
	}
	if err := r.branch().Publish(ctx, move); err != nil {
		return err
	}
	output.Pushed = move.Push
	return nil
}

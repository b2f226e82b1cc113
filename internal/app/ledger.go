package app

import (
	"context"
	"errors"
	"log/slog"
	"time"

	"golang.org/x/time/rate"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/ledger"
)

// quickImportBytes is the most that is imported before the server is ready, of the
// ledger files found in the checkout. Larger ones are imported in the background.
const quickImportBytes = 8 << 20

// asServer returns a context for what the server does by itself.
func asServer(ctx context.Context, act string) context.Context {
	return auth.WithCaller(ctx, auth.Server(act, auth.Admin))
}

func (a *App) importFoundLedgers(ctx context.Context) {
	found := ledger.Find(a.Site.Root)
	ctx = asServer(ctx, auth.ActImport)
	skippedNote := func(path string, why error) {
		a.Logger.Warn("a note was found but not imported", "path", path, "cause", why)
	}
	importAll := func() {
		for _, one := range found {
			linesErr := a.Ledger.ImportFound(ctx, one)
			notesErr := a.Ledger.ImportFoundNotes(ctx, one, skippedNote)
			if err := errors.Join(linesErr, notesErr); err != nil && ctx.Err() == nil {
				a.Logger.Warn("a ledger was found but not imported", "folder", one.Folder, "cause", err, "suggestion", fault.From(err).Suggestion)
			}
		}
	}
	var size int64
	for _, one := range found {
		size += one.Size
	}
	if size <= quickImportBytes {
		importAll()
		return
	}
	a.Logger.Info("looking for new lines in a large ledger", "megabytes", size/1e6)
	a.watchers.Go(importAll)
}

// hashingProgress tells, once a second, how far an older ledger has been hashed.
func hashingProgress(logger *slog.Logger) func(done, total int64) {
	eachSecond := rate.Sometimes{Interval: time.Second}
	return func(done, total int64) {
		eachSecond.Do(func() { logger.Info("hashing the ledger, which is needed once", "lines", done, "of", total) })
	}
}

package app

import (
	"context"
	"log/slog"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/tokens"
)

// lockPatience is far longer than a caller of OpenBriefly holds the lock, even with a long report to store.
const lockPatience = 2 * time.Minute

// lockDataFolder waits for the lock that OpenBriefly holds until it is done. A server holds it only while it opens the folder.
func lockDataFolder(ctx context.Context, data string) (release func(), _ error) {
	ctx, cancel := context.WithTimeout(ctx, lockPatience)
	defer cancel()
	lock := flock.New(filepath.Join(data, "turn"))
	_ = os.MkdirAll(data, 0o700) // the store says what is wrong with the folder
	if _, err := lock.TryLockContext(ctx, 5*time.Millisecond); err != nil && ctx.Err() != nil {
		return nil, fault.New(fault.Busy, "another majordomus has been using %s for too long", data).Suggest("Try again when it has ended.")
	}
	return func() { _ = lock.Close() }, nil
}

// OpenBriefly opens a repository's record for a question or a report, with no server. Nothing that is queued
// starts, nothing is synced or imported, and no token is asked for: the caller can write the database anyway.
// It is Refused while a server has the folder. Call done soon, as others wait.
func OpenBriefly(ctx context.Context, site Site) (_ *App, done func() error, _ error) {
	release, err := lockDataFolder(ctx, site.Data)
	if err != nil {
		return nil, nil, err
	}
	a, err := open(ctx, Options{Site: site, Logger: slog.New(slog.DiscardHandler), noServer: true})
	if err != nil {
		release()
		return nil, nil, err
	}
	a.Keyring = tokens.None()
	return a, func() error {
		defer release()
		a.Engine.Shutdown(context.WithoutCancel(ctx))
		a.packBriefly(ctx)
		return a.Close()
	}, nil
}

// briefPacking is the longest that a caller with no server waits for logs to be compressed.
const briefPacking = 200 * time.Millisecond

// packBriefly compresses logs, as a server would in the background. Those that it has no time for stay raw until the next use.
func (a *App) packBriefly(ctx context.Context) {
	ctx, stop := context.WithTimeout(ctx, briefPacking)
	defer stop()
	_ = a.Store.PackLogs(ctx)
}

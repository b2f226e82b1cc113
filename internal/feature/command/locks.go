package command

import (
	"cmp"
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/gofrs/flock"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/envelope"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git"
)

const lockPoll = 50 * time.Millisecond

// resultLocks keep other runs in a checkout from using the same `results` globs. Without them, a run could pass on another's results.
type resultLocks []*flock.Flock

func (locks resultLocks) release() {
	for _, lock := range locks {
		_ = lock.Close() // the lock goes with the process at the latest
	}
}

// lockResults waits until no other run in the checkout reads results from one of the command's globs.
func (r Runner) lockResults(ctx context.Context, log io.Writer, command *config.Command) (resultLocks, error) {
	globs := globsInCheckout(command)
	// Only a top-level run locks. A nested one would deadlock on its parent's lock.
	if len(globs) == 0 || !slices.Contains(r.CallbackEnv, envelope.DepthVariable+"=1") {
		return nil, nil
	}
	checkout, err := git.Locate(ctx, r.Root)
	if fault.Is(err, fault.NotFound) {
		return nil, nil // outside a repository, no run is proof
	}
	if err != nil {
		return nil, err
	}
	folder := filepath.Join(checkout.GitDir, "majordomus", "results")
	if err := os.MkdirAll(folder, 0o700); err != nil {
		return nil, err
	}
	var taken resultLocks
	for _, entry := range globs {
		lock := flock.New(filepath.Join(folder, fmt.Sprintf("%x", sha256.Sum256([]byte(entry)))))
		free, err := lock.TryLock()
		if err == nil && !free {
			fmt.Fprintf(log, "Waiting for another run that writes its results to %s.\n", entry)
			_, err = lock.TryLockContext(ctx, lockPoll)
		}
		if err != nil {
			taken.release()
			return nil, cmp.Or(context.Cause(ctx), err)
		}
		taken = append(taken, lock)
	}
	return taken, nil
}

// globsInCheckout returns the command's `results` globs. They are sorted, so that all runs lock in one order and none deadlock.
func globsInCheckout(command *config.Command) (globs []string) {
	for _, source := range command.Results {
		if source.Kind == config.InCheckout && !source.Files.LeavesOut {
			globs = append(globs, source.Files.Entry)
		}
	}
	slices.Sort(globs)
	return slices.Compact(globs)
}

package cli

import (
	"context"

	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/local/seen"
)

// checkLedger compares the server's head with the one that this clone remembers. With none it asks
// nothing: a server creates its signing key for its first head, and doctor must change nothing.
func (f *findings) checkLedger(ctx context.Context, remote *client.Client) {
	memory := seen.Of(ctx, ".", remote)
	last, err := memory.Last()
	if err != nil {
		f.problem("ledger", err)
	}
	if last == nil {
		return
	}
	switch sight, err := memory.Compare(ctx, last); {
	case fault.Is(err, fault.NotFound):
		f.warning("ledger", "the server is too old to prove the head that this clone remembers", "Upgrade it.")
	case err != nil:
		f.problem("ledger", err)
	case sight.Broken != nil:
		f.problem("ledger", sight.Broken)
	default:
		f.ok("ledger", "its head extends the one of %s that this clone remembers", countOf(last.Size, "line"))
	}
}

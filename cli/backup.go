package cli

import (
	"context"
	"io"
	"os"
	"path/filepath"
	"time"

	"github.com/google/renameio/v2"
	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	application "github.com/majordomus/majordomus/internal/app"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/store"
)

func newBackupCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "backup FILE",
		Short: "Save the server's database, while it serves",
		Long: `Save everything that the server has acknowledged: executions, logs, the ledger and
the hashes of its tokens. FILE appears only once it is whole; - is stdout.`,
		Example:           `  majordomus backup /backups/majordomus-$(date +%F).db`,
		Args:              needs("FILE"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE:              func(cmd *cobra.Command, args []string) error { return a.backup(cmd.Context(), args[0]) },
	}
}

func (a *app) backup(ctx context.Context, path string) error {
	ctx, stop := a.interruption.context(ctx)
	defer stop()
	remote, err := a.connect(ctx)
	if err != nil {
		return err
	}
	if path == stdinPath {
		_, err := a.download(ctx, remote, a.out)
		return err
	}
	if _, err := os.Stat(path + "-wal"); err == nil {
		return fault.New(fault.Refused, "%s is a database that is in use", path).Suggest("Choose another file.")
	}
	unwritable := func(err error) error {
		return fault.New(fault.InvalidInput, "%s cannot be written: %v", path, err).Suggest("Name a file in a folder that exists and has room.")
	}
	draft, err := renameio.TempFile(filepath.Dir(path), path)
	if err != nil {
		return unwritable(err)
	}
	defer func() { _ = draft.Cleanup() }()
	size, err := a.download(ctx, remote, draft)
	if err != nil {
		return err
	}
	if err := draft.CloseAtomicallyReplace(); err != nil {
		return unwritable(err)
	}
	if a.json {
		return a.printValue(map[string]any{"file": path, "bytes": size})
	}
	a.out.Linef("Saved %s (%.1f MB).", path, float64(size)/1e6)
	return nil
}

func (a *app) download(ctx context.Context, remote *client.Client, to io.Writer) (int64, error) {
	defer a.noteIfSlow("Waiting for the server to copy its database.").Stop()
	response, err := remote.Open(ctx, client.Request{Path: "/backup"})
	if err != nil {
		return 0, err
	}
	defer response.Body.Close()
	if response.Header.Get("Content-Type") != "application/vnd.sqlite3" {
		return 0, fault.New(fault.Unavailable, "%s answered with something that is no backup", remote.URL()).Suggest("Check the address, and any proxy in front of it.")
	}
	size, err := io.Copy(to, response.Body)
	if err != nil {
		return size, fault.New(fault.Unavailable, "the backup broke off after %d bytes: %v", size, err).Suggest("Check that the disk has room, and take it again.")
	}
	return size, nil
}

func newRestoreCommand(a *app) *cobra.Command {
	var repo, data string
	cmd := &cobra.Command{
		Use:   "restore FILE",
		Short: "Put a backup in place, while the server is stopped",
		Long: `Check a backup and make it the database of this repository's data folder, on this
machine. A database that is there is moved aside, not deleted. FILE may be - for stdin.`,
		Example:           `  majordomus restore /backups/majordomus-2026-09-03.db`,
		Args:              needs("FILE"),
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			site, err := application.FindSite(cmd.Context(), repo, data)
			if err != nil {
				return err
			}
			backup := cmd.InOrStdin()
			if args[0] != stdinPath {
				file, err := os.Open(args[0])
				if err != nil {
					return fault.New(fault.NotFound, "%v", err).Suggest("Give a file that `majordomus backup` wrote.")
				}
				defer file.Close()
				backup = file
			}
			a.note(terminal.Dim.Of("Copying and checking the backup."))
			restored, err := store.Restore(cmd.Context(), site.Data, backup, time.Now())
			if err != nil {
				return err
			} else if a.json {
				return a.printValue(restored)
			}
			a.out.Linef("Restored %d executions and %d ledger lines to %s.", restored.Executions, restored.LedgerLines, restored.Database)
			if restored.Previous != "" {
				a.out.Linef("The database that was there is now %s.", restored.Previous)
			}
			a.out.Linef("Tokens are as they were then: revoke again any that were revoked since.")
			a.note(terminal.Dim.Of("An audit now fails against every head since the backup. In each clone that saw one, run `majordomus ledger head --accept`."))
			return nil
		},
	}
	cmd.Flags().StringVar(&repo, "repo", ".", "restore for the checkout that holds `DIR`")
	cmd.Flags().StringVar(&data, "data", "", "restore to the data folder `DIR` (default: majordomus in the git folder)")
	return cmd
}

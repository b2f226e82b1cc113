package cli

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/ledger"
)

func newLedgerCommand(a *app) *cobra.Command {
	cmd := &cobra.Command{
		Use:   "ledger",
		Short: "Import, export and audit the ledger",
		Long: `The ledger is the append-only record of what happened, one JSON object on each
line. ` + "`majordomus history`" + ` reads it.`,
	}
	cmd.AddCommand(newLedgerImportCommand(a), newLedgerExportCommand(a), newLedgerAcknowledgeCommand(a), newLedgerHeadCommand(a), newLedgerAuditCommand(a))
	return cmd
}

func newLedgerImportCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "import [FILE...]",
		Short: "Add the lines of ledger files",
		Long: `Add the lines that the ledger does not have yet, and keep damaged ones aside.
With no FILE, or with -, read stdin. An import that broke off can be run again.
The notes in checkpoints/ and handovers/ beside a file come with it.

Each file is an import of its own, and the first that fails ends the command.
With --json, print the execution of each.`,
		Example: `  majordomus ledger import old/ledger.jsonl
  gunzip -c ledger.jsonl.gz | majordomus ledger import`,
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if len(paths) == 0 {
				if terminal.New(os.Stdin).IsTerminal() {
					return usageError(cmd, "FILE is missing")
				}
				paths = []string{stdinPath}
			}
			return runLedgerImport(cmd.Context(), a, paths)
		},
	}
}

func runLedgerImport(ctx context.Context, a *app, paths []string) error {
	// A mistyped name stops the command before anything is stored.
	for _, path := range paths {
		if err := checkLedgerFile(path); err != nil {
			return err
		}
	}
	server, err := a.connect(ctx)
	if err != nil {
		return err
	}
	searched := map[string]bool{}
	for _, path := range paths {
		if err := a.importFile(ctx, server, path); err != nil {
			return err
		}
		if folder := filepath.Dir(path); path != stdinPath && !searched[folder] {
			searched[folder] = true
			if err := a.importNotes(ctx, server, folder); err != nil {
				return err
			}
		}
	}
	return nil
}

func (a *app) importNotes(ctx context.Context, server *client.Client, folder string) error {
	var total ledger.NotesOutput
	skipped := func(path string, why error) { a.warn(path+" was not imported: "+why.Error(), "") }
	for batch := range ledger.NotesBeside(folder, skipped) {
		reply, err := server.Write(ctx, "/ledger/notes", batch)
		if err != nil {
			return err
		}
		var counts ledger.NotesOutput
		if err := json.Unmarshal(reply.Value.Output, &counts); err != nil {
			return err
		}
		total.Imported += counts.Imported
		total.Duplicates += counts.Duplicates
	}
	if total != (ledger.NotesOutput{}) {
		a.note(terminal.Plain.Of(fmt.Sprintf("notes beside it: %d imported, %d duplicates", total.Imported, total.Duplicates)))
	}
	return nil
}

func (a *app) importFile(ctx context.Context, server *client.Client, path string) error {
	file, err := openLedgerFile(path)
	if err != nil {
		return err
	}
	defer file.Close()
	bar := a.showReading(file)
	reply, err := server.Import(ctx, file.source, file, file.size)
	bar.end()
	if err != nil {
		if unread := file.failure(); unread != nil {
			return unread
		}
		if failure := fault.From(err); failure.Code == fault.Unavailable && file.begun.Load() {
			return failure.Suggest("Import %s again once the server is back. Only the lines that are still missing will be added.", file.source)
		}
		return err
	}
	if a.json {
		return a.printJSON(reply.JSON)
	}
	var counts ledger.ImportOutput
	if err := json.Unmarshal(reply.Value.Output, &counts); err != nil {
		return err
	}
	a.out.Linef("%s: %d imported, %d duplicates, %d damaged", file.source, counts.Imported, counts.Duplicates, counts.Damaged)
	if counts.Damaged > 0 {
		a.note(terminal.Yellow.Of(damagedLines(counts.Damaged) + " kept aside; `majordomus history --validate --all` for the list"))
	}
	return nil
}

func newLedgerExportCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:     "export",
		Short:   "Print the whole ledger",
		Long:    `Print every line's exact bytes, in order of arrival. Damaged lines are left out.`,
		Example: `  majordomus ledger export > ledger.jsonl`,
		Args:    needs(),
		RunE:    func(cmd *cobra.Command, _ []string) error { return runLedgerExport(cmd.Context(), a) },
	}
}

func runLedgerExport(ctx context.Context, a *app) error {
	server, err := a.connect(ctx)
	if err != nil {
		return err
	}
	lines, err := server.Export(ctx)
	if err != nil {
		return err
	}
	defer lines.Close()
	var bar progress
	if !a.out.IsTerminal() {
		bar = a.showProgress("exporting", lines.Count, inLines)
		defer bar.end()
	}
	buffer := bufio.NewWriterSize(a.out, outputBuffer)
	err = lines.Each(ctx, func(line []byte) error {
		bar.add(1)
		return writeLine(buffer, line)
	})
	return cmp.Or(err, cannotWrite(buffer.Flush()))
}

func newLedgerAcknowledgeCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use:   "acknowledge",
		Short: "Quiet the damaged lines that are known",
		Long: `Stop history from counting the damaged lines that are known now. Their bytes
are kept, and damage that is found later is reported again.`,
		Example: `  majordomus history --validate
  majordomus ledger acknowledge`,
		Args: needs(),
		RunE: func(cmd *cobra.Command, _ []string) error { return runLedgerAcknowledge(cmd.Context(), a) },
	}
}

func runLedgerAcknowledge(ctx context.Context, a *app) error {
	server, err := a.connect(ctx)
	if err != nil {
		return err
	}
	reply, err := server.Acknowledge(ctx)
	if err != nil {
		return err
	}
	if a.json {
		return a.printJSON(reply.JSON)
	}
	var output ledger.AcknowledgeOutput
	if err := json.Unmarshal(reply.Value.Output, &output); err != nil {
		return err
	}
	a.out.Linef("%s acknowledged", damagedLines(output.Acknowledged))
	return nil
}

package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"slices"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/audit"
	"github.com/majordomus/majordomus/internal/local/seen"
	"github.com/majordomus/majordomus/internal/merkle"
	"github.com/majordomus/majordomus/internal/signing"
)

type ledgerAuditOptions struct {
	file, key string
	restored  bool
}

func newLedgerAuditCommand(a *app) *cobra.Command {
	var opts ledgerAuditOptions
	cmd := &cobra.Command{
		Use:   "audit [HEAD_FILE...]",
		Short: "Check that the ledger and its executions are as they were written",
		Long: `Have the server check each line against its hash, each execution and log against
its line, and that the ledger only grew since each HEAD_FILE and since the head
that this clone remembers. That needs the role operator. With findings, list
them and exit 10.

With --file and --key, check an export against each HEAD_FILE here, with no
server. With --key alone, check the heads' signatures here too.
With --json, print the report.`,
		Example: `  majordomus ledger audit head.txt
  majordomus ledger export | majordomus ledger audit head.txt --file - --key majordomus.pub`,
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, paths []string) error {
			if err := refuseEmpty(cmd, "file", "key"); err != nil {
				return err
			}
			switch {
			case slices.Contains(paths, ""):
				return usageError(cmd, "HEAD_FILE is empty")
			case opts.file != "" && opts.key == "":
				return usageError(cmd, "--file needs --key, the public key that `majordomus keys` prints")
			case opts.file != "" && len(paths) == 0:
				return usageError(cmd, "--file needs a HEAD_FILE to check the export against")
			}
			return runLedgerAudit(cmd.Context(), a, opts, paths)
		},
	}
	cmd.Flags().StringVar(&opts.file, "file", "", "check this `EXPORT`, with no server; - is stdin")
	cmd.Flags().StringVar(&opts.key, "key", "", "require that a public key in `FILE` signed the heads")
	flagsFor[audit.Input](cmd.Flags()).toggle(&opts.restored, "restored")
	cmd.MarkFlagsMutuallyExclusive("file", "restored")
	takeOnce(cmd, "file", "key")
	_ = cmd.MarkFlagFilename("file") // fails only for a flag that does not exist
	_ = cmd.MarkFlagFilename("key")
	return cmd
}

func runLedgerAudit(ctx context.Context, a *app, opts ledgerAuditOptions, paths []string) (err error) {
	var keys []signing.PublicKey
	if opts.key != "" {
		if keys, err = signing.ReadPublicKeys(opts.key); err != nil {
			return err
		}
	}
	var heads []string
	for _, path := range paths {
		notes, err := merkle.ReadHeads(path)
		if err != nil {
			return err
		}
		heads = append(heads, notes...)
	}
	if opts.file != "" {
		return auditExport(a, opts.file, heads, keys)
	}
	return auditServer(ctx, a, audit.Input{Heads: heads, Restored: opts.restored}, keys)
}

func auditExport(a *app, path string, heads []string, keys []signing.PublicKey) error {
	file, err := openLedgerFile(path)
	if err != nil {
		return err
	}
	defer file.Close()
	bar := a.showReading(file)
	report, err := audit.Export(file, heads, keys)
	bar.end()
	if report == nil {
		return cmp.Or(file.failure(), err)
	}
	remedy := "A head covers each line's exact bytes. Check that the export is whole, is newer than the heads, and was not reformatted, as by jq."
	return a.printAudit(report, remedy, a.describeExportAudit)
}

func auditServer(ctx context.Context, a *app, in audit.Input, keys []signing.PublicKey) error {
	server, err := a.connect(ctx)
	if err != nil {
		return err
	}
	memory := seen.Of(ctx, ".", server)
	last, err := memory.Last()
	if err != nil {
		return err
	}
	if last != nil && !slices.Contains(in.Heads, last.Note) {
		in.Heads = append(in.Heads, last.Note)
	}
	if err := checkSigned(keys, in.Heads...); err != nil {
		return err
	}
	x, err := followAudit(ctx, a, server, in)
	if err != nil {
		return err
	}
	var report audit.Report
	if json.Unmarshal(x.Output, &report) != nil || (x.State != execution.Succeeded && len(report.Findings) == 0) {
		if x.Error != nil {
			return x.Error
		}
		return fault.New(fault.Unavailable, "the audit %s has no report: it is %s", x.ID, x.State).Suggest("Run it again.")
	}
	if !report.Intact {
		remedy := cmp.Or(x.Error, &fault.Error{}).Suggestion
		if last != nil {
			remedy += "\nThe head that this clone remembers was among those checked. After a restore, `majordomus ledger head --accept` replaces it."
		}
		return a.printAudit(&report, remedy, nil)
	}
	if err := checkSigned(keys, report.Head); err != nil {
		return err
	}
	// The server could lie in its report, so this clone checks for itself that the ledger extends the remembered head.
	sight, err := memory.Look(ctx)
	switch {
	case err != nil:
		return err
	case sight.Broken != nil:
		return sight.Broken
	}
	return cmp.Or(a.printAudit(&report, "", a.describeServerAudit), a.warnOf(sight))
}

// checkSigned requires that one of the keys, if any is given, signed each head.
func checkSigned(keys []signing.PublicKey, heads ...string) error {
	if len(keys) == 0 {
		return nil
	}
	for _, head := range heads {
		if _, err := merkle.OpenHead(head, keys); err != nil {
			return err
		}
	}
	return nil
}

// followAudit starts an audit, shows its progress, and returns it once it has ended.
func followAudit(ctx context.Context, a *app, server *client.Client, in audit.Input) (execution.Execution, error) {
	input, err := json.Marshal(in)
	if err != nil {
		return execution.Execution{}, err
	}
	started, err := server.Start(ctx, execution.Request{Capability: audit.AuditID, Input: input})
	x := started.Value
	switch {
	case fault.Is(err, fault.Forbidden):
		return x, fault.From(err).Suggest("Any role can check the lines: `majordomus ledger export | majordomus ledger audit HEAD_FILE --file - --key KEY`.")
	case fault.Is(err, fault.NotFound):
		return x, fault.New(fault.NotFound, "the server at %s is too old to audit its ledger", server.URL()).Suggest("Upgrade it.")
	case err != nil:
		return x, err
	}
	bar := a.showProgress("auditing", 0, inLines)
	defer bar.end()
	err = server.Follow(ctx, x.ID, func(event client.Event) error {
		x = x.Apply(event.Value)
		if reached := event.Value.Data.Progress; reached != nil {
			bar.set(reached.Current, reached.Total)
		}
		return nil
	})
	return x, err
}

package cli

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/feature/ledger"
	"github.com/majordomus/majordomus/internal/ledgerline"
)

// outputBuffer gathers the lines of a long listing, so that each is not a write of its own.
const outputBuffer = 64 << 10

type historyOptions struct {
	filter   ledger.Filter
	validate bool
	file     string
}

func newHistoryCommand(a *app) *cobra.Command {
	var opts historyOptions
	cmd := &cobra.Command{
		Use:   "history",
		Short: "Tell what happened, from the ledger",
		Long: `Print the newest ledger lines that match, oldest first. The columns are: time,
event, task, commit and detail. With --json, print the lines themselves, byte
for byte.

--validate lists the damaged lines instead, and exits 10 if there are any. With
--all it lists the acknowledged ones too.`,
		Example: `  majordomus history --since 2h
  majordomus history --task t-20260903193012-a4f1 --all
  majordomus history --event task.finished --all --json | jq -r .outcome
  majordomus history --file .ai/local/state/ledger.jsonl --validate`,
		Args: needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := refuseEmpty(cmd, "task", "event", "since", "until", "file"); err != nil {
				return err
			}
			switch {
			case *opts.filter.Limit < 0:
				return usageError(cmd, "--limit is negative")
			case opts.validate:
				return runHistoryValidate(cmd.Context(), a, opts)
			case opts.file != "":
				return runHistoryOfFile(cmd.Context(), a, opts)
			}
			return runHistory(cmd.Context(), a, opts.filter)
		},
	}
	flags := cmd.Flags()
	filters := flagsFor[ledger.HistoryInput](flags)
	filters.text(&opts.filter.Task, "task", "ID")
	filters.text(&opts.filter.Event, "event", "EVENT")
	filters.text(&opts.filter.Since, "since", "TIME")
	filters.text(&opts.filter.Until, "until", "TIME")
	opts.filter.Limit = flags.IntP("limit", "n", ledger.DefaultLimit, "print the newest `N`; 0 is all")
	flags.BoolVar(&opts.filter.All, "all", false, "print every line that matches")
	flags.BoolVar(&opts.validate, "validate", false, "list the damaged lines, and exit 10 if there are any")
	flags.StringVar(&opts.file, "file", "", "read this ledger `FILE`, with no server; - is stdin")
	cmd.MarkFlagsMutuallyExclusive("limit", "all")
	for _, filter := range []string{"task", "event", "since", "until", "limit"} {
		cmd.MarkFlagsMutuallyExclusive("validate", filter)
	}
	_ = cmd.MarkFlagFilename("file") // fails only for a flag that does not exist
	return cmd
}

func runHistory(ctx context.Context, a *app, f ledger.Filter) error {
	server, err := a.connect(ctx)
	if err != nil {
		return err
	}
	query := url.Values{"limit": {strconv.Itoa(*f.Limit)}, "all": {strconv.FormatBool(f.All)}}
	for name, value := range map[string]string{"task": f.Task, "event": f.Event, "since": f.Since, "until": f.Until} {
		if value != "" {
			query.Set(name, value)
		}
	}
	lines, err := server.History(ctx, query)
	if err != nil {
		return err
	}
	defer lines.Close()
	return a.printHistory(ctx, &ledger.Selection{More: lines.More, Damaged: lines.Damaged, Each: lines.Each})
}

func runHistoryOfFile(ctx context.Context, a *app, opts historyOptions) error {
	selection, err := a.selectFromFile(opts.file, opts.filter, nil)
	if err != nil {
		return err
	}
	return a.printHistory(ctx, selection)
}

func (a *app) selectFromFile(path string, f ledger.Filter, damaged func(ledgerline.Damage)) (*ledger.Selection, error) {
	file, err := openLedgerFile(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	// Damaged lines are printed as they are found, and would garble a progress bar.
	if damaged == nil {
		defer a.showReading(file).end()
	}
	return ledger.SelectFromFile(file, file.source, f, time.Now(), damaged)
}

// printHistory prints the lines on stdout, and what else there is to know on stderr.
func (a *app) printHistory(ctx context.Context, selection *ledger.Selection) error {
	buffer := bufio.NewWriterSize(a.out, outputBuffer)
	rows := a.out
	if !rows.IsTerminal() {
		rows = terminal.New(buffer)
	}
	matched := false
	err := selection.Each(ctx, func(line []byte) error {
		matched = true
		if a.json {
			return writeLine(buffer, line)
		}
		item, err := ledger.Describe(line)
		if err != nil {
			return err
		}
		rows.Line(historyRow(item)...)
		return cannotWrite(rows.Err())
	})
	if err := cmp.Or(err, cannotWrite(buffer.Flush())); err != nil {
		return err
	}

	if !matched {
		a.note(terminal.Dim.Of("no matching events"))
	}
	if selection.More {
		a.note(terminal.Dim.Of("older events exist; --all for everything"))
	}
	if selection.Damaged > 0 {
		a.note(terminal.Yellow.Of(damagedLines(int64(selection.Damaged)) + "; --validate for the list"))
	}
	return nil
}

func historyRow(item ledger.Item) []terminal.Span {
	// Text is made safe before it is padded, as that can lengthen it.
	return []terminal.Span{
		terminal.Dim.Of(item.TS + "  "),
		terminal.Cyan.Of(fmt.Sprintf("%-19s ", terminal.Safe(item.Event))),
		terminal.Plain.Of(fmt.Sprintf("%-22s ", terminal.Safe(cmp.Or(item.TaskID, "-")))),
		terminal.Dim.Of(fmt.Sprintf("%-8.7s ", terminal.Safe(cmp.Or(item.Commit, "-")))),
		terminal.Plain.Of(item.Detail),
	}
}

func writeLine(to *bufio.Writer, line []byte) error {
	_, _ = to.Write(line) // the next write repeats its error
	return cannotWrite(to.WriteByte('\n'))
}

func damagedLines(n int64) string {
	if n == 1 {
		return "1 damaged line"
	}
	return fmt.Sprint(n, " damaged lines")
}

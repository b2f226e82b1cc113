package cli

import (
	"cmp"
	"fmt"
	"net/url"
	"strconv"
	"time"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/feature/outbox"
	"github.com/majordomus/majordomus/internal/store"
)

func newDeliveriesCommand(a *app) *cobra.Command {
	var state, target, cursor string
	var limit int
	cmd := &cobra.Command{
		Use:     "deliveries",
		Short:   "List the commit statuses and notices that the server sends",
		Example: "  majordomus deliveries --state failed\n  majordomus deliveries resend --all",
		Args:    needs(),
		RunE: func(cmd *cobra.Command, _ []string) error {
			query := url.Values{"limit": {strconv.Itoa(limit)}}
			for name, value := range map[string]string{"state": state, "target": target, "cursor": cursor} {
				if value != "" {
					query.Set(name, value)
				}
			}
			return show(cmd.Context(), a, client.Request{Path: "/deliveries", Query: query}, a.printDeliveries)
		},
	}
	flags := flagsFor[outbox.ListInput](cmd.Flags())
	flags.text(&state, "state", "STATE").Usage += ": waiting, sent or failed"
	flags.text(&target, "target", "NAME")
	cmd.Flags().IntVar(&limit, "limit", capability.DefaultPage, "")
	flags.describe("limit", "N")
	cursorFlag(cmd.Flags(), &cursor)
	cmd.AddCommand(newResendCommand(a))
	return cmd
}

func newResendCommand(a *app) *cobra.Command {
	var input outbox.ResendInput
	var all bool
	cmd := &cobra.Command{
		Use:   "resend ID | --all",
		Short: "Send what failed again, and try what waits at once",
		RunE: func(cmd *cobra.Command, args []string) (err error) {
			if len(args) > 1 || all == (len(args) == 1) {
				return usageError(cmd, "give either one ID or --all")
			}
			if !all {
				if input.ID, err = strconv.ParseInt(args[0], 10, 64); err != nil || input.ID < 1 {
					return usageError(cmd, "ID is a number from the first column of `majordomus deliveries`")
				}
			}
			return write(cmd.Context(), a, "/deliveries/resend", input, func(resent outbox.Resent) {
				a.out.Linef("Deliveries that are tried now: %d.", resent.Count)
			})
		},
	}
	cmd.Flags().BoolVar(&all, "all", false, "all that failed or wait")
	flagsFor[outbox.ResendInput](cmd.Flags()).text(&input.Target, "target", "NAME")
	return cmd
}

var deliveryStyles = map[store.OutgoingState]terminal.Style{store.Waiting: terminal.Yellow, store.Sent: terminal.Green, store.Undelivered: terminal.Red}

func (a *app) printDeliveries(list outbox.List) {
	switch {
	case len(list.Items) > 0:
		a.out.Table(deliveryTable(list.Items))
	case len(list.Targets) == 0:
		a.note(terminal.Plain.Of("Nothing is sent: the served majordomus.yaml has neither `forge` nor `notify`."))
	default:
		a.note(terminal.Plain.Of("No deliveries."))
	}
	if list.NextCursor != "" {
		a.note(terminal.Dim.Of("There are older ones: add --cursor " + list.NextCursor + "."))
	}
	for _, target := range list.Targets {
		if trouble := troubleOf(target); trouble != nil {
			a.warn(trouble.Message, trouble.Suggestion)
		}
	}
}

func deliveryTable(deliveries []outbox.Delivery) *terminal.Table {
	table := terminal.NewTable("ID", "STATE", "QUEUED", "TARGET", "EVENT", "SUMMARY", "ERROR")
	for _, d := range deliveries {
		table.Row(
			terminal.Plain.Of(fmt.Sprint(d.ID)), deliveryStyles[d.State].Of(string(d.State)), terminal.Dim.Of(d.CreatedAt.Local().Format(time.DateTime)),
			terminal.Plain.Of(d.Target), terminal.Plain.Of(d.Event), terminal.Plain.Of(cmp.Or(d.Summary, d.Subject)), terminal.Red.Of(d.Error),
		)
	}
	return table
}

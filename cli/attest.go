package cli

import (
	"context"
	"encoding/json"
	"io"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/attest"
	"github.com/majordomus/majordomus/internal/local/checkout"
)

func newAttestCommand(a *app) *cobra.Command {
	var gate string
	cmd := &cobra.Command{
		Use: "attest REV", Short: "Have the server sign that a commit is verified", Args: needs("REV"),
		Long: `Have the server sign and keep an in-toto statement that the commit REV of this
checkout passes a gate, with the runs and ledger proofs that this rests on. The
signed file goes to stdout, unless that is a terminal.

A commit that is not verified gets none, and the exit code is 10.`,
		Example: `  majordomus attest v1.4.0 --gate release > v1.4.0.intoto.jsonl
  majordomus attest verify v1.4.0.intoto.jsonl --key shop.pub --artifact dist/shop`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := refuseEmpty(cmd, "gate"); err != nil {
				return err
			}
			return a.attest(cmd.Context(), attest.Input{Rev: args[0], Gate: gate})
		},
	}
	flagsFor[attest.Input](cmd.Flags()).text(&gate, "gate", "NAME")
	takeOnce(cmd, "gate")
	cmd.AddCommand(newAttestVerifyCommand(a), newAttestListCommand(a), newAttestGetCommand(a))
	return cmd
}

func (a *app) attest(ctx context.Context, in attest.Input) (err error) {
	here := checkout.Here(ctx)
	if in.Rev, err = here.Pin(ctx, in.Rev); err != nil {
		return err
	}
	server, err := a.connect(ctx)
	if err != nil {
		return err
	} else if err := here.CheckAttestable(ctx, server); err != nil {
		return err
	}
	return writeTo(ctx, a, server, "/attestations", in, func(issued attest.Attestation) error {
		a.note(terminal.Green.Of("Attested"), terminal.Plain.Of(": "+issued.Commit), terminal.Dim.Of(" ("+aboutAttestation(issued)+")"))
		if a.out.IsTerminal() {
			a.note(terminal.Plain.Of("Save it with `majordomus attest get " + issued.ID + " > " + issued.FileName() + "`."))
			return nil
		}
		return a.printEnvelope(ctx, server, issued.ID)
	})
}

func aboutAttestation(issued attest.Attestation) string {
	about := []string{"checks: " + strconv.Itoa(issued.Checks), "artifacts: " + strconv.Itoa(issued.Artifacts), issued.ID}
	if issued.Gate != "" {
		about = append([]string{"gate " + issued.Gate}, about...)
	}
	return strings.Join(about, ", ")
}

func (a *app) printEnvelope(ctx context.Context, server *client.Client, id string) error {
	response, err := server.Open(ctx, client.Request{Path: "/attestations/" + url.PathEscape(id) + "/envelope"})
	if err != nil {
		return err
	}
	defer response.Body.Close()
	envelope, err := io.ReadAll(response.Body)
	if err != nil || !json.Valid(envelope) {
		return fault.New(fault.Unavailable, "%s did not send the whole attestation", server.URL()).Suggest("Fetch it again with `majordomus attest get %s`.", id)
	}
	_, err = a.out.Write(envelope)
	return cannotWrite(err)
}

func newAttestGetCommand(a *app) *cobra.Command {
	return &cobra.Command{
		Use: "get ID", Short: "Print the signed file of an attestation", Args: needs("ID"),
		Example: `  majordomus attest get x-20260903T193012Z-8c1d0e4a > v1.4.0.intoto.jsonl`,
		RunE: func(cmd *cobra.Command, args []string) error {
			server, err := a.connect(cmd.Context())
			if err != nil {
				return err
			}
			return a.printEnvelope(cmd.Context(), server, args[0])
		},
	}
}

func newAttestListCommand(a *app) *cobra.Command {
	var cursor string
	cmd := &cobra.Command{
		Use: "list [REV]", Short: "List the attestations that were issued, newest first", Args: cobra.MaximumNArgs(1),
		Example: `  majordomus attest list v1.4.0`,
		RunE: func(cmd *cobra.Command, args []string) error {
			query := url.Values{}
			for _, rev := range args {
				commit, err := checkout.Here(cmd.Context()).Pin(cmd.Context(), rev)
				if err != nil {
					return err
				}
				query.Set("commit", commit)
			}
			if cursor != "" {
				query.Set("cursor", cursor)
			}
			return show(cmd.Context(), a, client.Request{Path: "/attestations", Query: query}, a.printAttestations)
		},
	}
	cursorFlag(cmd.Flags(), &cursor)
	return cmd
}

func (a *app) printAttestations(list attest.List) {
	if len(list.Items) == 0 {
		a.note(terminal.Plain.Of("There is no attestation. `majordomus attest REV` issues one."))
		return
	}
	table, plain := terminal.NewTable("ID", "COMMIT", "GATE", "ISSUED", "FOR", "ARTIFACTS"), terminal.Plain.Of
	for _, each := range list.Items {
		table.Row(plain(each.ID), plain(each.Commit[:min(len(each.Commit), 12)]), plain(each.Gate),
			plain(each.IssuedAt.UTC().Format(time.RFC3339)), plain(each.RequestedBy), plain(strconv.Itoa(each.Artifacts)))
	}
	a.out.Table(table)
	if list.NextCursor != "" {
		a.note(terminal.Dim.Of("There are older ones: add --cursor " + list.NextCursor + "."))
	}
}

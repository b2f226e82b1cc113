package cli

import (
	"context"
	"crypto/sha256"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/attestation"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/local/checkout"
	"github.com/majordomus/majordomus/internal/signing"
	"github.com/majordomus/majordomus/internal/text/decode"
)

// maxEnvelope is far above any attestation, and keeps a file given by mistake out of memory.
const maxEnvelope = 64 << 20

type attestVerifyOptions struct {
	key, rev, gate string
	artifacts      []string
}

func newAttestVerifyCommand(a *app) *cobra.Command {
	var opts attestVerifyOptions
	cmd := &cobra.Command{
		Use: "verify FILE --key KEY", Short: "Check an attestation, with no server", Args: needs("FILE"),
		Long: `Check an attestation's signature and its ledger proofs, and print what it proves
and what is only a reporter's word. FILE may be - for stdin. Without --rev, --gate
and --artifact, any attestation by that key will do.

The exit code is 0 for yes, and 10 for no.`,
		Example:           `  majordomus attest verify v1.4.0.intoto.jsonl --key shop.pub --rev v1.4.0 --gate release --artifact dist/shop`,
		ValidArgsFunction: cobra.FixedCompletions(nil, cobra.ShellCompDirectiveDefault),
		RunE: func(cmd *cobra.Command, args []string) error {
			if opts.key == "" {
				return usageError(cmd, "--key is missing")
			} else if err := refuseEmpty(cmd, "rev", "gate"); err != nil {
				return err
			}
			envelope, err := readEnvelope(args[0], cmd.InOrStdin())
			if err != nil {
				return err
			}
			return a.verifyAttestation(cmd.Context(), envelope, opts)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.key, "key", "", "the `FILE` of the server's public keys, as majordomus keys prints them")
	flags.StringVar(&opts.rev, "rev", "", "require that it is of the commit `REV`: a full id, or a name in this checkout")
	flags.StringVar(&opts.gate, "gate", "", "require that it is of the gate `NAME`")
	flags.StringArrayVar(&opts.artifacts, "artifact", nil, "require that `FILE` is one of its artifacts (repeatable)")
	takeOnce(cmd, "key", "rev", "gate")
	_ = cmd.MarkFlagFilename("key") // fails only for a flag that does not exist
	_ = cmd.MarkFlagFilename("artifact")
	return cmd
}

func (a *app) verifyAttestation(ctx context.Context, envelope []byte, opts attestVerifyOptions) error {
	keys, err := signing.ReadPublicKeys(opts.key)
	if err != nil {
		return err
	}
	opened, err := attestation.Open(ctx, envelope, keys)
	if err != nil {
		return err
	}
	matches, err := a.matchAttestation(ctx, opened, opts)
	if err != nil {
		return err
	}
	reading := opened.Read()
	reading.Proven = append(reading.Proven, matches...)
	if a.json {
		return a.printValue(struct {
			attestation.Reading
			KeyID     string                `json:"key_id"`
			Statement attestation.Statement `json:"statement"`
		}{reading, opened.KeyID, opened.Statement})
	}
	a.out.Line(terminal.Green.Of("Attested"), terminal.Plain.Of(": "+reading.Headline))
	a.printClaims("Proven", terminal.Green.Of("  ✓ "), reading.Proven)
	a.printClaims("Only the reporter's word", terminal.Cyan.Of("  ~ "), reading.Reported)
	a.printClaims("Worth knowing", terminal.Yellow.Of("  ! "), reading.Cautions)
	return nil
}

// matchAttestation checks an attestation against --rev, --gate and --artifact. It returns a sentence for each file that matches.
func (a *app) matchAttestation(ctx context.Context, opened *attestation.Opened, opts attestVerifyOptions) (matches []string, _ error) {
	if opts.rev != "" {
		commit, err := checkout.Here(ctx).Pin(ctx, opts.rev)
		if err != nil {
			return nil, err
		} else if !execution.IsObjectID(commit) {
			return nil, fault.New(fault.InvalidInput, "%.80q cannot be looked up outside a checkout", opts.rev).Suggest("Give --rev the commit's full id.")
		} else if err := opened.RequireCommit(commit); err != nil {
			return nil, err
		}
	}
	if opts.gate != "" {
		if err := opened.RequireGate(opts.gate); err != nil {
			return nil, err
		}
	}
	for _, file := range opts.artifacts {
		digest, err := a.digestOfFile(file)
		if err != nil {
			return nil, fault.New(fault.InvalidInput, "the artifact %q cannot be read: %v", file, err).Suggest("Give --artifact a file.")
		}
		recorded, err := opened.RequireArtifact(file, digest)
		if err != nil {
			return nil, err
		}
		matches = append(matches, fmt.Sprintf("The file %s has the SHA-256 that is recorded for %s.", file, recorded))
	}
	return matches, nil
}

func (a *app) printClaims(heading string, mark terminal.Span, claims []string) {
	if len(claims) > 0 {
		a.out.Line(terminal.Bold.Of(heading))
	}
	for _, claim := range claims {
		a.out.Line(mark, terminal.Plain.Of(claim))
	}
}

func (a *app) digestOfFile(path string) (string, error) {
	defer a.noteIfSlow("Reading " + path + ".").Stop()
	file, err := os.Open(path)
	if err != nil {
		return "", err
	}
	defer file.Close()
	hash := sha256.New()
	_, err = io.Copy(hash, file)
	return fmt.Sprintf("%x", hash.Sum(nil)), err
}

func readEnvelope(path string, from io.Reader) ([]byte, error) {
	unreadable := func(err error) error {
		return fault.New(fault.InvalidInput, "the attestation cannot be read: %v", err).Suggest("Give the file that `majordomus attest` wrote.")
	}
	if path != stdinPath {
		file, err := os.Open(path)
		if err != nil {
			return nil, unreadable(err)
		}
		defer file.Close()
		from = file
	}
	envelope, err := io.ReadAll(io.LimitReader(decode.Reader(from), maxEnvelope))
	if err != nil {
		return nil, unreadable(err)
	}
	return envelope, nil
}

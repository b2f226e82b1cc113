package cli

import (
	"cmp"
	"context"
	"encoding/json"
	"os"
	"strings"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/majordomus/majordomus/cli/step"
	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/envelope"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/local/checkout"
	"github.com/majordomus/majordomus/internal/local/verify"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

type verifyOptions struct {
	verify.Request
	rev           string
	requireReport bool
	summary       string
	annotate      bool
}

func newVerifyCommand(a *app) *cobra.Command {
	var opts verifyOptions
	cmd := &cobra.Command{
		Use:   "verify [NAME...]",
		Short: "Run the checks that lack proof",
		Long: `Run, in this checkout, the checks that have no proof for its content, and show
how all then stand: ran now, exact (passed on this very content) or carried
(passed on other content with the same inputs).

With no server named or running, it uses this repository's own record. If a
named server is away, it runs everything, and the reports wait on disk.

The exit code is 0 if all are verified, and 10 if not.`,
		Example: `  majordomus verify
  majordomus verify --dry-run                  # what would run, and why
  majordomus verify --gate merge --variant linux --require-report
  majordomus verify --rev origin/main          # on the server`,
		RunE: func(cmd *cobra.Command, names []string) error {
			opts.Checks = names
			if opts.Jobs < 1 {
				return usageError(cmd, "--jobs must be at least 1")
			} else if opts.Variant != "" && !execution.IsVariant(opts.Variant) {
				return usageError(cmd, "--variant must be one word without @, such as linux")
			} else if err := refuseEmpty(cmd, "rev", "gate", "summary"); err != nil {
				return err
			}
			if opts.rev != "" {
				return a.verifyOnServer(cmd.Context(), opts)
			}
			return a.verify(cmd.Context(), opts)
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&opts.Gate, "gate", "", "go by the gate `NAME`")
	flags.StringVar(&opts.Variant, "variant", "", "the `NAME` of what sets these runs apart from others, such as linux")
	flags.BoolVar(&opts.Force, "force", false, "also run the checks that have proof")
	flags.BoolVar(&opts.DryRun, "dry-run", false, "say what would run, and run nothing")
	flags.IntVarP(&opts.Jobs, "jobs", "j", 1, "run `N` checks at once; they are then not watched for undeclared reads")
	flags.BoolVar(&opts.FailFast, "fail-fast", false, "stop at the first failure")
	flags.BoolVar(&opts.requireReport, "require-report", false, "fail if a report does not reach the server")
	flags.BoolVar(&opts.Forget, "forget", false, "first forget the undeclared reads that were seen in this checkout")
	flags.BoolVar(&opts.Strict, "strict", false, "fail if a check has opened a file outside its inputs")
	flags.BoolVar(&opts.NoServer, "no-server", false, "run every check, record nothing, and set aside the gate's trust and definitions")
	flags.StringVar(&opts.summary, "summary", "", "append the outcome to `FILE`, as Markdown")
	flags.BoolVar(&opts.annotate, "annotate", false, "tell GitHub Actions of failed tests, and keep it from obeying a check's output")
	flags.StringVar(&opts.rev, "rev", "", "have the server verify the commit `REV`, with its isolated and queued commands")
	for _, local := range []string{"variant", "dry-run", "jobs", "fail-fast", "forget", "strict", "no-server", "summary", "annotate"} {
		cmd.MarkFlagsMutuallyExclusive("rev", local)
	}
	cmd.MarkFlagsMutuallyExclusive("no-server", "require-report")
	cmd.MarkFlagsMutuallyExclusive("no-server", "forget")
	return cmd
}

func (a *app) verifier(ctx context.Context, kind execution.ActorKind) (*verify.Verifier, error) {
	reporter, err := a.reporter(ctx, kind)
	here := checkout.Here(ctx)
	return &verify.Verifier{
		Here: here, Reporter: reporter, Caller: here.Caller(ctx, kind),
		Record: &record{reporter: reporter, kind: kind}, Patience: restartPatience,
	}, err
}

func (a *app) verify(ctx context.Context, opts verifyOptions) error {
	ctx, stop := a.interruption.context(ctx, syscall.SIGHUP)
	defer stop()
	verifier, err := a.verifier(ctx, execution.ViaCLI)
	if err != nil {
		return err
	}
	// Inside another run, every check runs. That run could otherwise pass on earlier proof, which its own record does not show.
	if os.Getenv(envelope.DepthVariable) != "" && !opts.DryRun {
		opts.Force = true
	}
	verifier.Observer = &verifyProgress{app: a}
	if opts.requireReport {
		verifier.Patience = requiredPatience
	}
	var annotations []string
	if opts.annotate {
		resume := step.StopCommands(a.err)
		defer func() { resume(annotations) }()
	}
	result, err := verifier.Verify(ctx, opts.Request)
	if ctx.Err() != nil {
		a.note(terminal.Yellow.Of("Cancelled."))
		return exitCancelled
	} else if err != nil {
		return err
	}
	if opts.DryRun {
		a.note(terminal.Plain.Of("Would run: " + cmp.Or(strings.Join(result.Planned, ", "), "nothing") + "."))
	}
	noID := "waits on disk"
	if opts.NoServer {
		noID = "not recorded"
	}
	err = a.concludeVerify(result.Answer, "this work tree", noID)
	vanished := a.noteVanishedInVerify(ctx, verifier.Record, result)
	if opts.annotate || opts.summary != "" {
		outcome := stepOutcome(ctx, verifier, result, vanished)
		annotations = outcome.Annotations()
		a.writeSummary(opts.summary, outcome)
	}
	if err != nil || !opts.requireReport {
		return err
	}
	return requireReports(result)
}

// requireReports returns the exit code of `exec --require-report` if the server lacks a report.
func requireReports(result *verify.Result) error {
	switch missing := undelivered(result); {
	case missing == nil:
		return nil
	case exitCodeOf(fault.From(missing).Code) == exitRefused:
		return exitRefused
	default:
		return exitUnavailable
	}
}

// undelivered returns why the server lacks a report of the call, if it does.
func undelivered(result *verify.Result) error {
	missing := result.Away
	for _, run := range result.Runs {
		missing = cmp.Or(missing, run.Undelivered)
	}
	return missing
}

func (a *app) verifyOnServer(ctx context.Context, opts verifyOptions) error {
	server, err := a.connect(ctx)
	if err != nil {
		return err
	}
	// HEAD or a branch is looked up in this checkout. A name that it lacks is left for the server to look up.
	root := cmp.Or(checkout.Here(ctx).Root(), ".")
	ref := cmp.Or(git.NewBranch(root).TipOf(ctx, opts.rev).Commit, opts.rev)
	input, err := plainjson.Marshal(verified.RunInput{Ref: ref, Gate: opts.Gate, Command: opts.Checks, Force: opts.Force})
	if err != nil {
		return err
	}
	described, err := server.Capability(ctx, verified.RunID)
	if err != nil {
		return err
	}
	r := a.newRun(server, described.Value)
	r.ref = ref
	r.conclude = func(ctx context.Context, x execution.Execution) error {
		var answer evidence.Answer
		if json.Unmarshal(x.Output, &answer) != nil {
			a.summarize(x, server.CockpitURL(x.ID))
			return exitLike(x)
		}
		err := a.concludeVerify(&answer, opts.rev, "")
		a.noteVanishedOnServer(ctx, server, &answer)
		return err
	}
	return r.attend(ctx, execution.Request{Capability: verified.RunID, Input: input})
}

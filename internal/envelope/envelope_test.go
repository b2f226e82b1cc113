package envelope

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"go.uber.org/goleak"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/git/gittest"
	"github.com/majordomus/majordomus/internal/journal"
	"github.com/majordomus/majordomus/internal/process"
	"github.com/majordomus/majordomus/internal/secret"
)

func TestMain(m *testing.M) {
	gittest.Isolate()
	goleak.VerifyTestMain(m)
}

// work is a job's, which may stop its own run.
type work func(ctx context.Context, diary *journal.Journal, stop func(error)) error

// run returns the outcome of a writer's work, and its whole log.
func run(t *testing.T, e *Envelope, timeout time.Duration, do work) (Outcome, string) {
	ctx, stop := context.WithCancelCause(t.Context())
	defer stop(nil)
	var log strings.Builder
	sink := func(events []execution.Event) {
		for _, event := range events {
			log.WriteString(event.Data.Text)
		}
	}
	outcome := e.Run(ctx, Job{
		ID: "command.test", Effect: execution.RepositoryMutation, Timeout: timeout, Stop: stop, Sink: sink, Now: time.Now,
		Work: func(ctx context.Context, diary *journal.Journal) (any, error) { return nil, do(ctx, diary, stop) },
	})
	sink(outcome.Events)
	return outcome, log.String()
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %+v, want %+v", what, got, want)
	}
}

func newShop(t *testing.T) (repo *gittest.Repo, commit string) {
	repo = gittest.New(t)
	repo.Write("README.md", "# Shop\n")
	return repo, repo.Commit("Open the shop with hunter2-secret")
}

func TestARunEndsForTheReasonThatItWasStopped(t *testing.T) {
	returns := func(err error) work {
		return func(context.Context, *journal.Journal, func(error)) error { return err }
	}
	stoppedBy := func(cause, then error) work {
		return func(_ context.Context, _ *journal.Journal, stop func(error)) error { stop(cause); return then }
	}
	killed := fault.New(fault.CommandFailed, "killed")
	for name, test := range map[string]struct {
		work    work
		timeout time.Duration
		state   execution.State
		code    fault.Code
	}{
		"a pass":                  {work: returns(nil), timeout: time.Hour, state: execution.Succeeded},
		"a failure":               {work: returns(killed), state: execution.Failed, code: fault.CommandFailed},
		"an error of our own":     {work: returns(errors.New("no disk")), state: execution.Failed, code: fault.Internal},
		"Ctrl-C":                  {work: returns(process.ErrInterrupted), state: execution.Cancelled},
		"a cancel":                {work: stoppedBy(ErrCancelled, killed), state: execution.Cancelled},
		"a cancel that came late": {work: stoppedBy(ErrCancelled, nil), state: execution.Succeeded},
		"a shutdown":              {work: stoppedBy(fault.New(fault.Interrupted, "stopping"), killed), state: execution.Failed, code: fault.Interrupted},
		"a panic":                 {work: func(context.Context, *journal.Journal, func(error)) error { panic("oops") }, state: execution.Failed, code: fault.Internal},
		"a timeout": {
			work:    func(ctx context.Context, _ *journal.Journal, _ func(error)) error { <-ctx.Done(); return killed },
			timeout: time.Millisecond, state: execution.Failed, code: fault.Timeout,
		},
	} {
		t.Run(name, func(t *testing.T) {
			outcome, _ := run(t, Given(execution.Repository{}), test.timeout, test.work)
			state, failure := StateOf(outcome.Err)
			equal(t, "the state", state, test.state)
			if equal(t, "it has an error", failure != nil, test.code != ""); failure != nil {
				equal(t, "the code", failure.Code, test.code)
			}
			equal(t, "interrupted", outcome.Interrupted, name == "Ctrl-C")
		})
	}
}

func TestNothingThatARunSaysShowsItsSecretsOrItsToken(t *testing.T) {
	repo, _ := newShop(t)
	e := InFolder(t.Context(), repo.Dir)
	e.Hide("hunter2-secret")
	equal(t, "the subject at the start", e.Start().Repository.Subject, "Open the shop with "+secret.Mask)
	outcome, log := run(t, e, 0, func(_ context.Context, diary *journal.Journal, _ func(error)) error {
		fmt.Fprint(diary.Log(execution.Stdout), e.Token, " hunter2")
		fmt.Fprint(diary.Log(execution.Stdout), "-secret")
		return fault.New(fault.CommandFailed, "hunter2-secret was refused")
	})
	equal(t, "the log", log, secret.Mask+" "+secret.Mask)
	equal(t, "the error", outcome.Err.Error(), secret.Mask+" was refused")
	equal(t, "the subject at the end", outcome.Stamp.Subject, "Open the shop with "+secret.Mask)
}

func TestEvenACancelledRunIsStampedAtItsEnd(t *testing.T) {
	for path, want := range map[string]struct {
		change      execution.Change
		undisturbed bool
	}{"README.md": {execution.Modified, false}, "new.txt": {execution.Added, true}} {
		repo, commit := newShop(t)
		outcome, _ := run(t, InFolder(t.Context(), repo.Dir), 0, func(ctx context.Context, _ *journal.Journal, stop func(error)) error {
			repo.Write(path, "written by the run")
			stop(ErrCancelled)
			return ctx.Err()
		})
		equal(t, "the commit", outcome.Stamp.Commit, commit)
		equal(t, "the changes", outcome.Stamp.ChangedPaths, []execution.ChangedPath{{Path: path, Change: want.change}})
		equal(t, "undisturbed after writing "+path, *outcome.Stamp.Undisturbed, want.undisturbed)
	}
}

func TestAThrowAwayCheckoutGoesWithItsRunEvenAfterAPanic(t *testing.T) {
	repo, commit := newShop(t)
	workspace, err := git.NewWorkspaces(repo.Dir, t.TempDir()).Open(t.Context(), commit)
	equal(t, "the error in opening", err, nil)
	e := InWorkspace(t.Context(), workspace, "feature")
	e.Declare(t.Context(), Declared{Redefined: true})
	outcome, log := run(t, e, 0, func(context.Context, *journal.Journal, func(error)) error { panic("oops") })

	equal(t, "the branch", outcome.Stamp.Branch, "feature")
	equal(t, "redefined", outcome.Stamp.Redefined, true)
	equal(t, "the log has the stack", strings.Contains(log, "envelope_test.go"), true)
	_, err = os.Stat(e.Workspace())
	equal(t, "the checkout is gone", errors.Is(err, fs.ErrNotExist), true)
	equal(t, "the error in closing again", e.Close(), nil)
}

func TestAChildHasItsParentsTokenAndDepthEvenWithNoServer(t *testing.T) {
	e := Given(execution.Repository{})
	always := []string{"MAJORDOMUS_TOKEN=" + e.Token, "MAJORDOMUS_DEPTH=3"}
	equal(t, "with no server", e.ChildEnv("", "", 2), always)
	equal(t, "with one", e.ChildEnv("http://shop", "x-1", 2), slices.Concat(always, []string{"MAJORDOMUS_URL=http://shop", "MAJORDOMUS_EXECUTION=x-1"}))
	equal(t, "another run has the same token", Given(execution.Repository{}).Token == e.Token, false)

	equal(t, "the error at the limit", CheckDepth(MaxDepth), nil)
	equal(t, "one more is refused", fault.Is(CheckDepth(MaxDepth+1), fault.Refused), true)
}

package report

import (
	"cmp"
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/envelope"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/command"
	"github.com/majordomus/majordomus/internal/feature/executions"
	"github.com/majordomus/majordomus/internal/feature/plan"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/process"
	"github.com/majordomus/majordomus/internal/secret"
	"github.com/majordomus/majordomus/internal/text/plainjson"
	"github.com/majordomus/majordomus/internal/text/shell"
)

// Job is what to run: a declared command, an argv, or an issue's validation.
type Job struct {
	// Capability is the command's id, and Input its parameters.
	Capability string
	Input      json.RawMessage

	// Argv runs in Dir, which is relative to the checkout's root.
	Argv []string
	Dir  string
	// Prove is the issue or milestone as the server has it.
	Prove *plan.Detail
	// Assigned is set on a worker.
	Assigned *Assigned

	// Series is set for a command that `verify` runs.
	Series *envelope.Series
	// SendLater keeps the report on disk until the run has ended.
	SendLater bool

	Variant string
	// Key is the report's idempotency key. The default is a new one.
	Key    string
	Caller auth.Caller
	// Attach connects the process to more than the log. It may be nil.
	Attach func(*process.Spec)
}

// Assigned is an execution that the server has queued, in the checkout that was made for it. The run removes that.
type Assigned struct {
	execution.Assignment
	// Holder is the worker's id.
	Holder    string
	Workspace *git.Workspace
}

// Prepare stamps the checkout, checks the job and starts its report on disk. Close the run.
func (r *Reporter) Prepare(ctx context.Context, job Job) (_ *Run, err error) {
	if job.Variant != "" && !execution.IsVariant(job.Variant) {
		return nil, fault.New(fault.InvalidInput, "%.80q cannot name a variant", job.Variant).Suggest("Use one word without @, such as linux.")
	}
	run := &Run{sendLater: job.SendLater}
	run.ancestors, _ = strconv.Atoi(command.Lookup(r.Environ, envelope.DepthVariable)) // unset outside a run
	if a := job.Assigned; a != nil {
		run.envelope = envelope.InWorkspace(ctx, a.Workspace, a.Revision.Branch)
	} else if err := envelope.CheckDepth(run.ancestors); err != nil {
		return nil, err
	} else {
		run.envelope = envelope.InFolder(ctx, r.Root)
	}
	token := r.Token()
	run.envelope.Hide(strings.TrimSpace(token))
	defer func() {
		if err != nil {
			run.Close()
		}
	}()
	run.runner = command.Runner{Root: r.Root, Environ: r.Environ, Attach: job.Attach}
	define := r.defineCommand
	if job.Argv != nil {
		define = r.defineArgv
	} else if job.Prove != nil {
		define = r.defineProof
	}
	opening, err := define(run, job)
	if err != nil {
		return nil, err
	}

	if a := job.Assigned; a != nil {
		opening.Assignment, opening.Holder = a.ID, a.Holder
		run.runner.Environ = command.Without(r.Environ, a.Withheld)
	} else {
		getenv := func(name string) string { return command.Lookup(r.Environ, name) }
		opening.CI, run.envelope.Branch = ciJob(getenv, run.envelope.Start().Repository.Commit)
	}
	if job.Capability != "" {
		declared := command.Declare(run.runner.Config, run.command.Name, run.envelope.Workspace())
		declared.Series = job.Series
		run.envelope.Declare(ctx, declared)
	}
	start := run.envelope.Start()
	run.diagnostics = append(start.Diagnostics, run.diagnostics...)
	opening.Repository, opening.Identity = start.Repository, run.envelope.Identity()
	opening.Setup = run.envelope.Setup(command.Steps(run.runner.Config, run.command))
	opening.Host, _ = os.Hostname() // absent where it is unknown
	opening.Checkout, opening.Variant = r.Root, job.Variant
	opening.StartedAt = new(execution.At(time.Now()))
	opening.ChildTokenHash = fmt.Sprintf("%x", sha256.Sum256([]byte(run.envelope.Token)))

	first := header{Key: cmp.Or(job.Key, rand.Text()), Report: opening, Kind: job.Caller.Actor.Kind, Agent: job.Caller.Actor.Agent, Task: job.Caller.TaskID}
	first.Author = authorOf(first.Key, token)
	first.Local = r.NamesNoServer && token == ""
	run.record = startedRecord(opening)
	run.record.Actor = job.Caller.Actor
	run.sender = &sender{connect: r.Connect}
	// A checkout that is mounted read-only can still be reported from.
	for _, folder := range foldersOf(r.Folder) {
		if run.sender.spool, run.noSpool = createSpool(folder, first, time.Now()); run.noSpool == nil {
			return run, nil
		}
	}
	run.noSpool = fault.New(fault.Unavailable, "the report cannot be written: %v", run.noSpool).Suggest("Make %s writable.", r.Folder)
	return run, nil
}

func (r *Reporter) defineCommand(run *Run, job Job) (execution.Report, error) {
	watcher := config.NewWatcher(r.Root)
	if job.Assigned != nil {
		watcher = config.Fixed(job.Assigned.Definitions)
	} else if command.RefOf(job.Input) != "" {
		return execution.Report{}, fault.New(fault.InvalidInput, "here a command runs on this checkout, and takes no ref").Suggest("`majordomus run NAME ref=REF` has the server run an isolated command on one.")
	}
	declared, err := r.registry(watcher).Get(job.Capability)
	if err != nil {
		return execution.Report{}, err
	}
	if err := command.RefuseGuarded(declared.Descriptor); err != nil && job.Assigned == nil {
		return execution.Report{}, err
	}
	if run.runner.Config, err = watcher.Current(); err != nil {
		return execution.Report{}, err
	}
	run.command = run.runner.Config.Command(strings.TrimPrefix(declared.ID, command.Module+"."))
	if run.command == nil {
		return execution.Report{}, fault.New(fault.Refused, "%s changed while it was read", config.FileName).Suggest("Run it again.")
	}
	run.envelope.Hide(command.Secrets(run.runner.Config, r.Environ)...)
	// A role says what the server runs for whom. Here a person runs their own checkout.
	input, err := declared.Admit(auth.Caller{Role: auth.Admin}, job.Input)
	if err != nil {
		return execution.Report{}, run.envelope.Masker().Error(err)
	}
	stored, hidden, err := declared.HideSecrets(input)
	if err != nil {
		return execution.Report{}, err
	}
	run.envelope.Hide(hidden...)
	run.input, err = command.DecodeInput(input)
	return execution.Report{
		Capability: declared.ID, Title: declared.Title, Effect: declared.Effect,
		Input: run.envelope.Masker().JSON(stored), CustomInput: new(declared.IsCustom(input)),
	}, err
}

// maxStoredArgv keeps an argv that a glob made long within a request.
const maxStoredArgv = 128 << 10

// undeclared readies a run of what majordomus.yaml does not declare.
func (r *Reporter) undeclared(run *Run) {
	file, err := config.Load(r.Root)
	if err != nil {
		file = &config.Config{}
		run.warn("config_unreadable", "The secrets that "+config.FileName+" declares are not masked: "+err.Error())
	}
	run.envelope.Hide(command.Secrets(file, r.Environ)...)
	// With no file, no variable is another command's secret: the run gets the caller's whole environment.
	run.runner.Config = &config.Config{}
}

func (r *Reporter) defineProof(run *Run, job Job) (execution.Report, error) {
	own := plan.ProveInput{ID: job.Prove.ID, Validation: job.Prove.Validation}
	r.undeclared(run)
	run.command = &config.Command{Name: "the validation of " + own.ID}
	if len(own.Validation) == 1 { // with several steps, an error names the one that failed
		run.command.Name += fmt.Sprintf(", %.80q,", own.Validation[0])
	}
	for _, script := range own.Validation {
		run.command.Steps = append(run.command.Steps, config.Step{Name: fmt.Sprintf("%.200s", script), Run: config.Run{Script: script}})
	}
	encoded, err := plainjson.Marshal(own)
	return execution.Report{Capability: execution.ProveCapability, Title: "Prove " + own.ID, Input: run.envelope.Masker().JSON(encoded)}, err
}

func (r *Reporter) defineArgv(run *Run, job Job) (execution.Report, error) {
	r.undeclared(run)
	name := filepath.Base(job.Argv[0])
	run.command = &config.Command{Name: name, Dir: job.Dir, Steps: []config.Step{{Name: name, Run: config.Run{Argv: job.Argv}}}}
	// In a hook, git's variables say which index is being committed.
	others := git.WithoutRepositoryEnv(r.Environ)
	run.command.Env = slices.DeleteFunc(slices.Clone(r.Environ), func(variable string) bool { return slices.Contains(others, variable) })

	input := executions.ExecInput{}
	if job.Dir != "." {
		input.Dir = job.Dir
	}
	size := 0
	for i, argument := range job.Argv {
		size += len(argument) + 1
		if size > maxStoredArgv {
			run.warn("argv_truncated", fmt.Sprintf("The record keeps the first %d of the %d arguments.", i, len(job.Argv)))
			break
		}
		input.Argv = append(input.Argv, secret.MaskKeys(run.envelope.Masker().String(argument)))
	}
	encoded, err := plainjson.Marshal(input)
	return execution.Report{
		Capability: execution.ExecCapability, Effect: execution.RepositoryMutation, Input: encoded,
		Title: fmt.Sprintf("%.120s", strings.Join(strings.Fields(shell.Quote(input.Argv...)), " ")),
	}, err
}

package command

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/envelope"
	"github.com/majordomus/majordomus/internal/text/shell"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/process"
)

// Runner runs commands in one checkout. It needs no server.
type Runner struct {
	Root string
	// Config is the file that the commands come from. It says whose secrets are whose.
	Config *config.Config
	// Environ is inherited, less MAJORDOMUS_*, PARAM_*, git's repository
	// variables and other commands' secrets.
	Environ []string
	// CallbackEnv holds the variables with which a child calls back.
	CallbackEnv []string
	// Stdin is what each step reads. If it is empty, stdin is closed.
	Stdin string
	// Attach connects the steps to more than the log. It may be nil.
	Attach func(*process.Spec)
}

// TimeoutOf returns how long a command may take together with its needs.
func TimeoutOf(file *config.Config, command *config.Command) time.Duration {
	timeout := command.Timeout
	for _, need := range needsOf(file, command) {
		timeout += need.Timeout
	}
	return timeout
}

// needsOf returns a command's needs. It is safe for a command that file does not declare, such as an argv.
func needsOf(file *config.Config, command *config.Command) []*config.Command {
	if len(command.Needs) == 0 {
		return nil
	}
	return file.NeedsOf(command.Name)
}

// Steps returns the command lines of a command, after those of its needs.
func Steps(file *config.Config, command *config.Command) (steps []execution.DefinedStep) {
	add := func(c *config.Command) {
		for _, step := range c.Steps {
			line := cmp.Or(strings.TrimSpace(step.Run.Script), shell.Quote(step.Run.Argv...))
			defined := execution.DefinedStep{Name: step.Name, Run: line}
			if c.Dir != "." {
				defined.Dir = c.Dir
			}
			steps = append(steps, defined)
		}
	}
	for _, need := range needsOf(file, command) {
		add(asNeed(*need))
	}
	add(command)
	return steps
}

// Run runs the steps of a command's needs, and then its own, until one fails. The caller
// has checked input against the command's schema, puts TimeoutOf on ctx, and masks secrets.
//
// The output is nil if no step gave an exit code. If ctx ends the run, the
// error is its cause.
func (r Runner) Run(ctx context.Context, reporter capability.Reporter, command *config.Command, input Input) (*Output, error) {
	needs := needsOf(r.Config, command)
	if needs == nil {
		return r.runOne(ctx, reporter, command, input)
	}
	for _, need := range needs {
		if envelope.IsDone(ctx, need.Name) {
			continue
		}
		if output, err := r.runWithinOwnTimeout(ctx, reporter, asNeed(*need), nil); err != nil {
			return output, err
		}
		// The tests, facts and artifacts of a need that passed are not this run's, just as when `verify` runs the need by itself.
		envelope.HarvestOf(ctx).Discard()
	}
	return r.runWithinOwnTimeout(ctx, reporter, command, input)
}

// asNeed puts a need's name before the names of its steps, to tell them from those of the command that needs it.
func asNeed(need config.Command) *config.Command {
	need.Steps = slices.Clone(need.Steps)
	for i, step := range need.Steps {
		if step.Name != need.Name {
			need.Steps[i].Name = need.Name + ": " + step.Name
		}
	}
	return &need
}

func (r Runner) runWithinOwnTimeout(ctx context.Context, reporter capability.Reporter, command *config.Command, input Input) (*Output, error) {
	ctx, cancel := context.WithTimeoutCause(ctx, command.Timeout, envelope.TimedOut(Module+"."+command.Name, command.Timeout))
	defer cancel()
	return r.runOne(ctx, reporter, command, input)
}

// runOne runs a command without its needs, and gathers its facts, tests and artifacts.
func (r Runner) runOne(ctx context.Context, reporter capability.Reporter, command *config.Command, input Input) (*Output, error) {
	dir, err := r.workDir(command)
	if err != nil {
		return nil, err
	}
	env, err := r.environment(command, dir, input)
	if err != nil {
		return nil, err
	}
	locks, err := r.lockResults(ctx, reporter.Log(execution.Stderr), command)
	if err != nil {
		return nil, err
	}
	defer locks.release()

	harvest := envelope.HarvestOf(ctx)
	spec := process.Spec{Dir: dir, Env: env}
	harvest.Facts = probe(ctx, reporter, command.Facts, spec, harvest.Mask)

	artifacts := lookAt(r.Root, command.Artifacts)
	tests, err := expectResults(r.Root, command, harvest.Mask)
	if err != nil {
		return nil, err
	}
	defer tests.close()

	spec.Stdout, spec.Stderr = reporter.Log(execution.Stdout), reporter.Log(execution.Stderr)
	if r.Attach != nil {
		r.Attach(&spec)
	}
	if command.MergedStreams {
		spec.MergeStreams()
	}
	tests.attach(&spec)
	output, err := r.runSteps(ctx, reporter, command, spec, tests)

	err = tests.conclude(reporter, harvest, err)
	if err == nil || fault.Is(err, fault.CommandFailed) {
		harvest.Artifacts = digestArtifacts(ctx, reporter, artifacts, harvest.Mask, err == nil)
	}
	return output, err
}

func (r Runner) runSteps(ctx context.Context, reporter capability.Reporter, command *config.Command, spec process.Spec, tests *expectedResults) (*Output, error) {
	for i, step := range command.Steps {
		if i > 0 {
			tests.endStep()
		}
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		label := command.Name
		if len(command.Steps) > 1 {
			label = fmt.Sprintf("step %q of %s", step.Name, command.Name)
		}
		spec.Argv = argvOf(step.Run)
		if r.Stdin != "" {
			spec.Stdin = strings.NewReader(r.Stdin)
		}
		end := reporter.Step(step.Name)
		output, state, err := runStep(ctx, label, spec)
		end(state)
		if err != nil {
			return output, err
		}
	}
	return &Output{}, nil
}

func argvOf(run config.Run) []string {
	if run.Argv != nil {
		return run.Argv
	}
	return []string{"/bin/sh", "-c", run.Script}
}

func runStep(ctx context.Context, label string, spec process.Spec) (*Output, execution.State, error) {
	code, err := process.Run(ctx, spec)
	var output *Output
	if code >= 0 {
		output = &Output{ExitCode: code}
	}
	switch {
	case err == nil && code == 0:
		return output, execution.Succeeded, nil
	case err == nil:
		return output, execution.Failed, exitFailure(label, code)
	case !errors.Is(err, context.Cause(ctx)) && !errors.Is(err, process.ErrInterrupted):
		output, err = startFailure(label, spec.Argv[0], err)
		return output, execution.Failed, err
	case fault.Is(err, fault.Timeout), fault.Is(err, fault.Interrupted):
		return output, execution.Failed, err
	default:
		return output, execution.Cancelled, err
	}
}

// workDir returns the folder that a command runs in. config has checked its
// name, but only the disk knows where a symlink leads.
func (r Runner) workDir(command *config.Command) (string, error) {
	root, err := filepath.Abs(r.Root)
	if err != nil {
		return "", err
	}
	dir := filepath.Join(root, command.Dir)
	if info, err := os.Stat(dir); err != nil || !info.IsDir() {
		return "", fault.New(fault.InvalidInput, "%s runs in %q, which is not a folder", command.Name, dir).
			Suggest("Create it, or change the command's `dir` in %s.", config.FileName)
	}
	realRoot, rootErr := filepath.EvalSymlinks(root)
	realDir, dirErr := filepath.EvalSymlinks(dir)
	if err := errors.Join(rootErr, dirErr); err != nil {
		return "", err
	}
	if inside, err := filepath.Rel(realRoot, realDir); err != nil || !filepath.IsLocal(inside) {
		return "", fault.New(fault.InvalidInput, "%s runs in %q, which leads out of the repository", command.Name, command.Dir).
			Suggest("Change the command's `dir` in %s to a folder inside it.", config.FileName)
	}
	return dir, nil
}

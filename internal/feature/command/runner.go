package command

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/majordomus/majordomus/internal/envelope"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/process"
)

// The exit codes that a shell gives for a program that it cannot start.
const (
	exitNotExecutable = 126
	exitNotFound      = 127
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

// needsOf also takes a command that file does not declare, such as an argv.
func needsOf(file *config.Config, command *config.Command) []*config.Command {
	if len(command.Needs) == 0 {
		return nil
	}
	return file.NeedsOf(command.Name)
}

// Run runs the steps of a command's needs, and then its own, until one fails. The caller
// has checked input against the command's schema, puts TimeoutOf on ctx, and masks secrets.
//
// The output is nil if no step gave an exit code. If ctx ends the run, the
// error is its cause.
func (r Runner) Run(ctx context.Context, reporter capability.Reporter, command *config.Command, input Input) (*Output, error) {
	needs := needsOf(r.Config, command)
	if needs == nil {
		return r.runSteps(ctx, reporter, command, input)
	}
	for _, need := range needs {
		if envelope.IsDone(ctx, need.Name) {
			continue
		}
		if output, err := r.runWithinOwnTimeout(ctx, reporter, asNeed(*need), nil); err != nil {
			return output, err
		}
	}
	return r.runWithinOwnTimeout(ctx, reporter, command, input)
}

// asNeed tells a need's steps from those of the command that it runs for.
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
	return r.runSteps(ctx, reporter, command, input)
}

func (r Runner) runSteps(ctx context.Context, reporter capability.Reporter, command *config.Command, input Input) (*Output, error) {
	dir, err := r.workDir(command)
	if err != nil {
		return nil, err
	}
	env, err := r.environment(command, dir, input)
	if err != nil {
		return nil, err
	}
	spec := process.Spec{Dir: dir, Env: env, Stdout: reporter.Log(execution.Stdout), Stderr: reporter.Log(execution.Stderr)}
	if r.Attach != nil {
		r.Attach(&spec)
	}
	if command.MergedStreams {
		spec.MergeStreams()
	}
	for _, step := range command.Steps {
		if ctx.Err() != nil {
			return nil, context.Cause(ctx)
		}
		label := command.Name
		if len(command.Steps) > 1 {
			label = fmt.Sprintf("step %q of %s", step.Name, command.Name)
		}
		spec.Argv = step.Run.Argv
		if spec.Argv == nil {
			spec.Argv = []string{"/bin/sh", "-c", step.Run.Script}
		}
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

const (
	installIt        = "Install it, or check its name and the PATH that majordomus started with."
	makeItExecutable = "Make it executable with `chmod +x`, and start a script with a line such as `#!/bin/sh`."
)

func exitFailure(label string, code int) error {
	const lastSignal = 31
	failure := fault.New(fault.CommandFailed, "%s exited with code %d", label, code)
	switch {
	case code == exitNotFound:
		return failure.Suggest("That usually means a missing program, which the log names. " + installIt)
	case code == exitNotExecutable:
		return failure.Suggest("That usually means a file that cannot be run, which the log names. " + makeItExecutable)
	case code > 128 && code <= 128+lastSignal:
		return failure.Suggest("That usually means that signal %d (%s) ended it.", code-128, syscall.Signal(code-128))
	}
	return failure
}

func startFailure(label, program string, err error) (*Output, error) {
	failure := func(problem string) *fault.Error {
		return fault.New(fault.CommandFailed, "%s cannot start: %.200q %s", label, program, problem)
	}
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return &Output{ExitCode: exitNotFound}, failure("was not found").
			Suggest(installIt + " In a list, each argument is an item of its own.")
	case errors.Is(err, fs.ErrNotExist):
		return &Output{ExitCode: exitNotFound}, failure("needs an interpreter or a folder that is missing").
			Suggest("Check its `#!` line, which must not end in CRLF, and the command's `dir`.")
	case errors.Is(err, fs.ErrPermission), errors.Is(err, syscall.ENOEXEC):
		return &Output{ExitCode: exitNotExecutable}, failure("is not executable").Suggest(makeItExecutable)
	case errors.Is(err, syscall.E2BIG):
		return nil, fault.New(fault.TooLarge, "%s cannot start: its script, parameters and environment are more than the system allows", label).
			Suggest("Move the longest of them into a file.")
	}
	return nil, fault.New(fault.Unavailable, "%s cannot start: %v", label, err).
		Suggest("Check the machine's limits on memory, processes and open files.")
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

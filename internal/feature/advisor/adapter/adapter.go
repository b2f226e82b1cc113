// Package adapter asks a model's command-line client one question, and holds
// what comes back to the answer schema.
package adapter

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/majordomus/majordomus/internal/process"
)

// The adapters.
const (
	CodexExec = "codex-exec"
	GeminiCLI = "gemini-cli"
)

// grace is short because a client has no work of ours to save.
const grace = 2 * time.Second

// Request is one question for one client.
type Request struct {
	Adapter string
	// Program is the adapter's own when empty.
	Program string
	// Args follow the adapter's flags.
	Args   []string
	Model  string
	Prompt string
	// Dir is the checkout, from which a relative Program is found. The client
	// runs in an empty folder: a checkout's settings for it can start programs.
	Dir string
	// Env is the client's whole environment.
	Env []string
	// Timeout is none when zero.
	Timeout time.Duration
	// Mask hides secrets in the answer and the diagnostic, before they are cut.
	Mask func(string) string
}

// client is what differs from one program to the next.
type client interface {
	program() string
	home() home
	// prepare writes the files that the call needs, and says how to make it.
	prepare(r Request, f folder) (args []string, stdin string, err error)
	// message is the final message of a call that exited 0, or errTooLarge.
	message(f folder, out output) (string, error)
	// report is what the output says of the call, even of one that was cut short.
	report(out output) report
}

type report struct {
	// problem is the client's own words for what went wrong, if it has any.
	problem string
	// status is what the problem amounts to: Error, AuthFailed or RateLimited.
	status Status
	usage  *Usage
}

var clients = map[string]client{CodexExec: codex{}, GeminiCLI: gemini{}}

// Installed finds the program that Ask would run.
func Installed(r Request) (path string, ok bool) {
	c, known := clients[r.Adapter]
	if !known {
		return "", false
	}
	path, err := locate(c, r)
	return path, err == nil
}

func locate(c client, r Request) (string, error) {
	return process.LookPath(cmp.Or(r.Program, c.program()), r.Dir, r.Env)
}

// Ask runs a client to its end. Whatever goes wrong is in the consultation,
// whose Advisor is the caller's to fill. No process or file is left behind.
func Ask(ctx context.Context, r Request) Consultation {
	if r.Mask == nil {
		r.Mask = unmasked
	}
	started := time.Now()
	consultation := ask(ctx, r)
	consultation.Diagnostic = diagnostic(consultation.Diagnostic, r.Mask)
	consultation.DurationMS = time.Since(started).Milliseconds()
	return consultation
}

func ask(ctx context.Context, r Request) Consultation {
	c, known := clients[r.Adapter]
	if !known {
		return failed(Error, "there is no adapter %q; use %s or %s", r.Adapter, CodexExec, GeminiCLI)
	}
	name := cmp.Or(r.Program, c.program())
	path, err := locate(c, r)
	if errors.Is(err, fs.ErrPermission) {
		return failed(Unavailable, "%s is not executable; check its permissions", name)
	} else if err != nil {
		return failed(Unavailable, "%s was not found; install it, or give its path in majordomus.yaml", name)
	}
	f, err := newFolder()
	if err != nil {
		return failed(Error, "cannot make a temporary folder: %v", err)
	}
	defer f.remove()
	if err := c.home().lend(f.home(), r.Env); err != nil {
		return failed(Error, "cannot make a temporary home: %v", err)
	}
	args, stdin, err := c.prepare(r, f)
	if err != nil {
		return failed(Error, "cannot prepare the call: %v", err)
	}

	if r.Timeout > 0 {
		var cancel context.CancelFunc
		ctx, cancel = context.WithTimeout(ctx, r.Timeout)
		defer cancel()
	}
	stdout, stderr := &tail{limit: maxMessage}, &tail{limit: maxStderr}
	code, err := process.Run(ctx, process.Spec{
		Argv: append([]string{path}, args...), Dir: f.work(),
		Env:   slices.Concat(r.Env, []string{"TMPDIR=" + f.temp(), "PWD=" + f.work(), "NO_COLOR=1", c.home().variable + "=" + f.home()}),
		Stdin: strings.NewReader(stdin), Stdout: stdout, Stderr: stderr, Grace: grace,
	})
	out := output{code: code, stdout: stdout.String(), overflowed: stdout.overflowed(), stderr: stderr.String(), prompt: stdin}
	said := c.report(out)

	// The error comes before the code: a client may exit 0 when told to stop.
	var consultation Consultation
	switch {
	case err != nil && errors.Is(ctx.Err(), context.DeadlineExceeded):
		consultation = timedOut(r.Timeout, said)
	case err != nil && ctx.Err() != nil:
		consultation = failed(Cancelled, "the call was cancelled")
	case err != nil:
		consultation = failed(Unavailable, "%s cannot start: %v", name, err)
	case code != 0:
		consultation = failed(said.status, "%s", cmp.Or(said.problem, fmt.Sprintf("%s exited with code %d", name, code)))
	default:
		message, err := c.message(f, out)
		consultation = judge(message, err, said, r.Mask)
	}
	consultation.Usage = said.usage
	return consultation
}

// timedOut names the refusal that a client was still retrying, if there was one.
func timedOut(limit time.Duration, said report) Consultation {
	if said.status != Error {
		return failed(said.status, "%s", said.problem)
	}
	return failed(Timeout, "no answer within %s", limit)
}

func judge(message string, err error, said report, mask masker) Consultation {
	if err != nil {
		return failed(Malformed, "%v", err)
	}
	switch answer, status := normalise(message, mask); status {
	case Completed:
		return Consultation{Status: Completed, Answer: answer}
	case Empty:
		return failed(Empty, "%s", strings.TrimSuffix("the client gave no final message: "+said.problem, ": "))
	default:
		return failed(status, "the final message is not an answer: %s", message)
	}
}

func failed(status Status, format string, args ...any) Consultation {
	return Consultation{Status: status, Diagnostic: fmt.Sprintf(format, args...)}
}

// folder holds every file of one call, the client's own temporary ones too.
type folder string

func newFolder() (folder, error) {
	parent, err := filepath.Abs(os.TempDir())
	if err != nil {
		return "", err
	}
	path, err := os.MkdirTemp(parent, "majordomus-advisor-")
	if err != nil {
		return "", err
	}
	f := folder(path)
	if err := errors.Join(os.Mkdir(f.work(), 0o700), os.Mkdir(f.temp(), 0o700)); err != nil {
		f.remove()
		return "", err
	}
	return f, nil
}

func (f folder) file(name string) string { return filepath.Join(string(f), name) }
func (f folder) work() string            { return f.file("work") }
func (f folder) temp() string            { return f.file("tmp") }
func (f folder) home() string            { return f.file("home") }
func (f folder) remove()                 { _ = os.RemoveAll(string(f)) } // an answer is worth more than a tidy folder

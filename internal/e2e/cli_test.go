package e2e

import (
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/majordomus/majordomus/internal/e2e/harness"
)

// TestCLI runs the scripts in testdata/cli. Each starts in $WORK/shop, a
// repository whose one commit, $HEAD, holds the script's files under shop/.
// $WORK/ready and $WORK/go are named pipes, over which a script and a running
// command wait for each other. Scripts have these commands besides the usual:
//
//	serve [ARG...]     start a server here, and set $URL
//	server ACTION      stop, kill or restart it
//	exits N ARG...     run majordomus, which must exit with N
//	signal NAME        send INT or TERM to the newest background command
//	exited N           after `wait`, that command must have exited with N
//	capture NAME       set $NAME to the first field on stdout
func TestCLI(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir:                 "testdata/cli",
		RequireExplicitExec: true,
		Setup:               setUpScript,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"serve":   scriptCommand((*script).serve),
			"server":  scriptCommand((*script).control),
			"exits":   scriptCommand((*script).exits),
			"signal":  scriptCommand((*script).signal),
			"exited":  scriptCommand((*script).exited),
			"capture": scriptCommand((*script).capture),
		},
	})
}

// script is the state of one running script.
type script struct {
	*testscript.TestScript
	t         testing.TB
	server    *harness.Server
	signalled *exec.Cmd
}

type scriptKey struct{}

func setUpScript(env *testscript.Env) error {
	t := env.T().(testing.TB)
	env.Values[scriptKey{}] = &script{t: t}
	for _, variable := range os.Environ() {
		if strings.HasPrefix(variable, "GIT_") {
			env.Vars = append(env.Vars, variable)
		}
	}
	env.Cd = filepath.Join(env.WorkDir, "shop")
	if err := errors.Join(
		os.MkdirAll(env.Cd, 0o750),
		syscall.Mkfifo(filepath.Join(env.WorkDir, "ready"), 0o600),
		syscall.Mkfifo(filepath.Join(env.WorkDir, "go"), 0o600),
	); err != nil {
		return err
	}
	commit := exec.CommandContext(t.Context(), "sh", "-c", `git init -q -b main && git add -A &&
		git -c user.name=Test -c user.email=test@example.com commit -q --allow-empty -m 'Open the shop' && git rev-parse HEAD`)
	commit.Dir = env.Cd
	head, err := commit.Output()
	env.Setenv("HEAD", strings.TrimSpace(string(head)))
	return err
}

func scriptCommand(run func(*script, []string)) func(*testscript.TestScript, bool, []string) {
	return func(ts *testscript.TestScript, negated bool, args []string) {
		if negated {
			ts.Fatalf("this command cannot be negated")
		}
		s := ts.Value(scriptKey{}).(*script)
		s.TestScript = ts
		run(s, args)
	}
}

func (s *script) serve(args []string) {
	s.server = harness.Serve(s.t, s.MkAbs("."), harness.Args(args...))
	s.Defer(s.server.Stop) // before the script's folder goes
	s.Setenv("URL", s.server.URL)
}

func (s *script) control(args []string) {
	map[string]func(){"stop": s.server.Stop, "kill": s.server.Kill, "restart": s.server.Restart}[args[0]]()
}

func (s *script) exits(args []string) {
	err := s.Exec("majordomus", args[1:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		s.wantCode(exit.ExitCode(), args[0])
		return
	}
	s.Check(err)
	s.wantCode(0, args[0])
}

func (s *script) signal(args []string) {
	background := s.BackgroundCmds()
	s.signalled = background[len(background)-1]
	s.Check(s.signalled.Process.Signal(map[string]os.Signal{"INT": syscall.SIGINT, "TERM": syscall.SIGTERM}[args[0]]))
}

func (s *script) exited(args []string) {
	s.wantCode(harness.ExitCode(s.signalled.ProcessState), args[0])
}

func (s *script) wantCode(got int, want string) {
	if strconv.Itoa(got) != want {
		s.Fatalf("exit code %d, want %s", got, want)
	}
}

func (s *script) capture(args []string) {
	fields := strings.Fields(s.ReadFile("stdout"))
	if len(fields) == 0 {
		s.Fatalf("stdout is empty")
	}
	s.Setenv(args[0], fields[0])
}

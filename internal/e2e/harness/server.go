package harness

import (
	"bufio"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/client"
)

// Server is a running `majordomus serve`. Its methods fail the test on any
// error, so call them from the test's own goroutine.
type Server struct {
	URL    string
	Dir    string
	PID    int
	Client *client.Client

	t          testing.TB
	program    string
	args, env  []string
	token      string
	stderrPath string
	cmd        *exec.Cmd
	exited     chan struct{}
}

// Option changes how a server is started.
type Option func(*Server)

// Args adds arguments to `serve`.
func Args(args ...string) Option { return func(s *Server) { s.args = append(s.args, args...) } }

// Program serves with another build of majordomus.
func Program(path string) Option { return func(s *Server) { s.program = path } }

// Env adds NAME=value pairs to the server's environment.
func Env(pairs ...string) Option { return func(s *Server) { s.env = append(s.env, pairs...) } }

// AdminToken turns authentication on. The Server's own calls then carry the token.
func AdminToken(token string) Option {
	return func(s *Server) { s.token, s.env = token, append(s.env, "MAJORDOMUS_ADMIN_TOKEN="+token) }
}

// Serve starts a server in dir on a free port and waits until it is ready. The
// server is stopped with the test, and its stderr is shown if the test failed.
func Serve(t testing.TB, dir string, options ...Option) *Server {
	t.Helper()
	s := &Server{t: t, Dir: dir, program: binary, stderrPath: filepath.Join(t.TempDir(), "stderr")}
	for _, option := range options {
		option(s)
	}
	t.Cleanup(func() {
		s.Stop()
		if t.Failed() {
			t.Logf("the server's stderr:\n%s", s.Stderr())
		}
	})
	s.launch("127.0.0.1:0")

	var err error
	s.Client, err = client.New(s.URL, client.Options{Token: s.token})
	s.must(err)
	return s
}

func (s *Server) launch(listen string) {
	s.t.Helper()
	stderr, err := os.OpenFile(s.stderrPath, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	s.must(err)
	defer stderr.Close()

	cmd := exec.Command(s.program, append([]string{"serve", "--listen", listen}, s.args...)...) //nolint:noctx // Stop ends it, after the test's context
	cmd.Dir, cmd.Stderr = s.Dir, stderr
	cmd.Env = append(cmd.Environ(), s.env...)
	stdout, err := cmd.StdoutPipe()
	s.must(err)
	s.must(cmd.Start())

	address, exited := make(chan string, 1), make(chan struct{})
	s.cmd, s.PID, s.exited = cmd, cmd.Process.Pid, exited
	go func() {
		defer close(exited)
		line, _ := bufio.NewReader(stdout).ReadString('\n')
		address <- strings.TrimSpace(line)
		_ = cmd.Wait() // Stop reads the state
	}()
	select {
	case s.URL = <-address:
		if !strings.HasPrefix(s.URL, "http://") {
			s.t.Fatalf("the server printed %q, not its address", s.URL)
		}
	case <-time.After(patience):
		s.t.Fatalf("the server printed no address in %s", patience)
	}
}

// Stop sends SIGTERM and waits for the server to end, which it must do with
// exit code 0. A server that has ended is left as it is.
func (s *Server) Stop() {
	s.t.Helper()
	if s.signal(syscall.SIGTERM) && !s.cmd.ProcessState.Success() {
		s.t.Errorf("after SIGTERM the server ended with %s", s.cmd.ProcessState)
	}
}

// Kill sends SIGKILL and waits for the server to end.
func (s *Server) Kill() {
	s.t.Helper()
	s.signal(syscall.SIGKILL)
}

// Restart stops the server if it runs, and starts it again on the same port.
func (s *Server) Restart() {
	s.t.Helper()
	s.Stop()
	s.launch(strings.TrimPrefix(s.URL, "http://"))
}

// Stderr returns what the server has written there, over all its starts.
func (s *Server) Stderr() string {
	text, _ := os.ReadFile(s.stderrPath) // absent if it never started
	return string(text)
}

// signal ends the server, and reports whether it was running.
func (s *Server) signal(signal syscall.Signal) bool {
	s.t.Helper()
	if s.cmd == nil {
		return false
	}
	running := s.cmd.Process.Signal(signal) == nil
	select {
	case <-s.exited:
	case <-time.After(patience):
		s.t.Errorf("the server outlived the signal %q by %s", signal, patience)
		_ = s.cmd.Process.Kill()
		<-s.exited
	}
	return running
}

func (s *Server) must(err error) {
	s.t.Helper()
	if err != nil {
		s.t.Fatal(err)
	}
}

package report_test

import (
	"bytes"
	"context"
	"io"
	"log/slog"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/majordomus/majordomus/internal/app"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/git/gittest"
	"github.com/majordomus/majordomus/internal/local/report"
	"github.com/majordomus/majordomus/server"
)

func TestMain(m *testing.M) {
	gittest.Isolate()
	os.Exit(m.Run())
}

const commands = `
commands:
  test: {run: 'eval "$SCRIPT"', params: {only: {default: all}}}
  write: {run: 'eval "$SCRIPT"', effect: repository_mutation}
`

// filter returns the status with which a proxy refuses a request, or 0.
type filter func(path string, body []byte) int

func passAll(string, []byte) int { return 0 }

// refusing answers with a status to each request whose path or body has one of the texts.
func refusing(status int, texts ...string) filter {
	return func(path string, body []byte) int {
		for _, text := range texts {
			if strings.Contains(path+string(body), text) {
				return status
			}
		}
		return 0
	}
}

func atMost(size int) filter {
	return func(_ string, body []byte) int {
		if len(body) > size {
			return http.StatusRequestEntityTooLarge
		}
		return 0
	}
}

// rig is a checkout whose reporter reaches a real server through a proxy.
type rig struct {
	*report.Reporter
	t      *testing.T
	repo   *gittest.Repo
	served *app.App
	filter atomic.Pointer[filter]
	// token is the reporter's. The server asks for none.
	token string
}

func newRig(t *testing.T) *rig {
	t.Helper()
	r := &rig{t: t, repo: gittest.New(t)}
	r.repo.Write("majordomus.yaml", commands)
	r.repo.Commit("Open the shop")
	r.through(passAll)
	proxy := httptest.NewServer(r.proxyTo(r.serve()))
	t.Cleanup(proxy.Close)
	r.Reporter = &report.Reporter{
		Root: r.repo.Dir, Folder: t.TempDir(), Token: func() string { return r.token },
		Connect: func(context.Context) (*client.Client, error) {
			return client.New(proxy.URL, client.Options{Token: r.token})
		},
	}
	return r
}

func (r *rig) serve() *url.URL {
	site, err := app.FindSite(r.t.Context(), r.repo.Dir, r.t.TempDir())
	must(r.t, err)
	r.served, err = app.Open(r.t.Context(), app.Options{Site: site, Concurrency: 1, Logger: slog.New(slog.DiscardHandler)})
	must(r.t, err)
	listener, err := server.Listen(r.t.Context(), "127.0.0.1:0")
	must(r.t, err)
	web := server.New(r.served, nil)
	go func() { _ = web.Serve(listener, server.DefaultStallTimeout) }()
	r.t.Cleanup(func() {
		web.Shutdown()
		must(r.t, r.served.Close())
	})
	return &url.URL{Scheme: "http", Host: listener.Addr().String()}
}

func (r *rig) proxyTo(target *url.URL) http.HandlerFunc {
	forward := &httputil.ReverseProxy{Rewrite: func(request *httputil.ProxyRequest) { request.SetURL(target) }}
	return func(w http.ResponseWriter, request *http.Request) {
		body, _ := io.ReadAll(request.Body)
		status := (*r.filter.Load())(request.URL.Path, body)
		if status == 0 {
			request.Body = io.NopCloser(bytes.NewReader(body))
			forward.ServeHTTP(w, request)
			return
		}
		w.WriteHeader(status)
		if status == http.StatusBadRequest { // as an older server would
			_, _ = io.WriteString(w, `{"error": {"code": "invalid_input", "message": "unknown field"}}`)
		}
	}
}

func (r *rig) through(f filter) { r.filter.Store(&f) }

// prepare returns a run whose command is the script. Close it.
func (r *rig) prepare(job report.Job, script string) *report.Run {
	r.t.Helper()
	r.Environ = append(os.Environ(), "SCRIPT="+script)
	run, err := r.Prepare(r.t.Context(), job)
	must(r.t, err)
	return run
}

var testJob = report.Job{Capability: "command.test"}

// leave runs a job while the server is away, and returns where its report waits.
func (r *rig) leave(job report.Job, script string) (path string) {
	r.t.Helper()
	defer r.filter.Store(r.filter.Load())
	r.through(refusing(http.StatusBadGateway, "/"))
	run := r.prepare(job, script)
	defer run.Close()
	run.Execute(r.t.Context(), func(error) {})
	delivery := run.Deliver(r.t.Context(), 0)
	if delivery.Path == "" {
		r.t.Fatalf("no report waits: %v", delivery.Err)
	}
	return delivery.Path
}

// flush returns the executions that a flush sent, which must leave none waiting.
func (r *rig) flush() (sent []execution.Execution, flushed report.Flushed) {
	r.t.Helper()
	flushed, err := r.Flush(r.t.Context(), 0)
	must(r.t, err)
	for _, id := range flushed.Sent {
		x, err := r.served.Engine.Get(r.t.Context(), id)
		must(r.t, err)
		sent = append(sent, x)
	}
	return sent, flushed
}

// flushOne flushes the only report, which must leave the disk.
func (r *rig) flushOne() execution.Execution {
	r.t.Helper()
	sent, flushed := r.flush()
	if len(sent) != 1 || r.files() != nil {
		r.t.Fatalf("got %+v, and these files are left: %v", flushed, r.files())
	}
	return sent[0]
}

func (r *rig) log(id string) string {
	r.t.Helper()
	server, err := r.Connect(r.t.Context())
	must(r.t, err)
	var log strings.Builder
	must(r.t, server.Log(r.t.Context(), id, &log))
	return log.String()
}

func (r *rig) files() []string {
	paths, err := filepath.Glob(filepath.Join(r.Folder, "*"))
	must(r.t, err)
	return paths
}

func (r *rig) waiting() []string {
	paths, err := report.Waiting(r.Folder)
	must(r.t, err)
	return paths
}

func (r *rig) edit(path string, change func(string) string) {
	r.t.Helper()
	text, err := os.ReadFile(path)
	must(r.t, err)
	must(r.t, os.WriteFile(path, []byte(change(string(text))), 0o600))
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func equal[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if !reflect.DeepEqual(got, want) {
		t.Fatalf("%s: got %+.500v, want %+.500v", what, got, want)
	}
}

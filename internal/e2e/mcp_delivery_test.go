package e2e

import (
	"errors"
	"fmt"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"net/url"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/majordomus/majordomus/internal/execution"
)

const gated = sayAndTouch + `
  hold:
    params: {gate: {type: string}}
    run: |
      exec 3> "$PIPES/$PARAM_GATE.alive"
      (echo "$MAJORDOMUS_EXECUTION" > "$PIPES/$PARAM_GATE.id"; read _ < "$PIPES/$PARAM_GATE") &
      wait
`

// gate controls one run of the command hold, whose child waits for release.
type gate struct {
	arguments string
	// started waits for the command, and returns its execution's id.
	started func() string
	release func()
	dead    <-chan struct{}
}

func (p *project) gate(name string) gate {
	path, id := p.fifo(name+".id"), make(chan string, 1)
	go func() {
		text, _ := os.ReadFile(path)
		id <- strings.TrimSpace(string(text))
	}()
	return gate{
		arguments: fmt.Sprintf(`{"gate":%q}`, name),
		started:   func() string { return receive(p.t, "the start of "+name, id) },
		release:   p.latch(name),
		dead:      p.lifeline(name + ".alive"),
	}
}

// keepsRunning gives a stray cancellation the time to arrive.
func (p *project) keepsRunning(id string) {
	p.t.Helper()
	equal(p.t, "state", decode[execution.Execution](p.t, p.Do("GET", "/executions/"+id+"?wait=300ms", "").Body).State, execution.Running)
}

func TestARepeatedRequestIDStartsNoSecondExecution(t *testing.T) {
	t.Parallel()
	overEachTransport(t, func(t *testing.T, d dial) {
		const executionID = "result.structuredContent.id"
		p := newProject(t, gated)
		w, gate := p.wire(d), p.gate("a")
		call := toolCall(7, "command_hold", gate.arguments)
		w.send(call)
		id := gate.started()
		for range 2 {
			if reply := w.ask(call); !reply.Get("error").Exists() && !reply.Get("result.isError").Bool() {
				t.Fatalf("during the call, its id got %s", reply.Raw)
			}
		}
		gate.release()
		equal(t, "the first call's execution", receive(t, "the result", w.replies).Get(executionID).Str, id)
		equal(t, "the execution after the call", w.ask(call).Get(executionID).Str, id)
		w.ask(toolCall(7, "command_say", `{}`))
		equal(t, "executions", p.list(""), []string{id})

		// None of these is a repeat: an id of another type, and one id in two sessions.
		w.ask(toolCall("7", "command_say", `{}`))
		w.ask(toolCall(8, "command_say", `{}`))
		p.wire(d).ask(toolCall(8, "command_say", `{}`))
		equal(t, "executions", len(p.list("")), 4)
	}, sessionEra)
}

func TestAnIdempotencyKeyHoldsAcrossClientsAndRestarts(t *testing.T) {
	t.Parallel()
	overEachTransport(t, func(t *testing.T, d dial) {
		const arguments = `{"path":"a","idempotency_key":"once"}`
		p := newProject(t, sayAndTouch)
		a, b := p.agent(d), p.agent(d)
		first, _ := a.begin("command_touch", arguments)
		id := runOf(t, b.call("command_touch", arguments)).ID
		equal(t, "the other client's execution", runOf(t, receive(t, "the result", first)).ID, id)
		toolRefused(t, a.call("command_touch", `{"path":"b","idempotency_key":"once"}`), "key")

		p.Restart()
		equal(t, "the execution after a restart", runOf(t, p.agent(d).call("command_touch", arguments)).ID, id)
		equal(t, "executions", p.list(""), []string{id})
		equal(t, "the file", readFile(t, p.Dir, "a"), "x\n")
	})
}

func TestStdioRunsOnceWhenTheServersAnswerIsLost(t *testing.T) {
	t.Parallel()
	p := newProject(t, sayAndTouch)
	server, err := url.Parse(p.URL)
	must(t, err)
	var lose atomic.Bool
	proxy := httptest.NewServer(&httputil.ReverseProxy{
		Rewrite: func(r *httputil.ProxyRequest) { r.SetURL(server) },
		ModifyResponse: func(r *http.Response) error {
			if r.Request.Method == http.MethodPost && r.Request.URL.Path == "/executions" && lose.Swap(false) {
				return errors.New("lost")
			}
			return nil
		},
		ErrorHandler: func(http.ResponseWriter, *http.Request, error) { panic(http.ErrAbortHandler) },
	})
	t.Cleanup(proxy.Close)
	a := p.agent(dial{stdio: true, dir: t.TempDir(), url: proxy.URL})
	for i, arguments := range []string{`{}`, `{"idempotency_key":"once"}`} {
		lose.Store(true)
		result := a.call("command_say", arguments)
		equal(t, "an answer was lost", lose.Load(), false)
		equal(t, "executions", len(p.list("")), i+1)
		equal(t, "the execution", succeeded(t, runOf(t, result).Execution).ID, p.list("")[0])
	}
}

func TestCancellingACallEndsItsProcessesAndNobodyElses(t *testing.T) {
	t.Parallel()
	overEachTransport(t, func(t *testing.T, d dial) {
		p := newProject(t, gated)
		// The SDK counts its requests, so two new clients give their first calls the same id.
		a, b := p.agent(d), p.agent(d)
		mine, theirs := p.gate("mine"), p.gate("theirs")
		_, cancel := a.begin("command_hold", mine.arguments)
		id := mine.started()
		result, _ := b.begin("command_hold", theirs.arguments)
		other := theirs.started()

		cancel()
		if d.sessionless() {
			p.keepsRunning(id)
			a.call("executions_cancel", fmt.Sprintf(`{"id":%q}`, id))
		}
		receive(t, "the end of the processes", mine.dead)
		equal(t, "state", p.Wait(id).State, execution.Cancelled)

		p.keepsRunning(other)
		theirs.release()
		equal(t, "the other call", succeeded(t, runOf(t, receive(t, "the result", result)).Execution).ID, other)
	})
}

func TestALostConnectionLeavesTheExecutionRunningAndFindable(t *testing.T) {
	t.Parallel()
	overEachTransport(t, func(t *testing.T, d dial) {
		const arguments = `{"gate":"a","idempotency_key":"once"}`
		p := newProject(t, gated)
		a, gate := p.agent(d), p.gate("a")
		result, _ := a.begin("command_hold", arguments)
		id := gate.started()
		a.vanish()
		receive(t, "the call to break off", result)
		p.keepsRunning(id)

		b := p.agent(d)
		listed := decode[execution.List](t, show(b.call("executions_list", `{}`).StructuredContent)).Items
		if len(listed) != 1 || listed[0].ID != id {
			t.Fatalf("want %s alone, got %s", id, show(listed))
		}
		gate.release()
		succeeded(t, runOf(t, b.call("executions_get", fmt.Sprintf(`{"id":%q,"wait":"30s"}`, id))).Execution)
		equal(t, "the execution under its key", runOf(t, b.call("command_hold", arguments)).ID, id)
	})
}

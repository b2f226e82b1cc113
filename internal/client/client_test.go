package client_test

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

func connect(t *testing.T, options client.Options, handler http.HandlerFunc) *client.Client {
	t.Helper()
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	c, err := client.New(server.URL+"/sub/", options)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

// message is an event as the server streams it.
func message(sequence int, kind execution.EventType, text string) string {
	return fmt.Sprintf("id: %d\nevent: %s\ndata: {\"sequence\":%[1]d,\"type\":%[2]q,\"data\":{\"text\":%q}}\n\n", sequence, kind, text)
}

func stream(w http.ResponseWriter, text string) {
	w.Header().Set("Content-Type", "text/event-stream")
	_, _ = io.WriteString(w, text)
	_ = http.NewResponseController(w).Flush()
}

func TestACallSaysWhoCallsAndKeepsTheBasePath(t *testing.T) {
	t.Parallel()
	requests := make(chan *http.Request, 1)
	options := client.Options{Kind: execution.ViaCLI, Token: "t0ken\n", User: "Zoë B", Agent: "a\nb", Repository: "abc"}
	c := connect(t, options, func(w http.ResponseWriter, r *http.Request) {
		requests <- r
		_, _ = io.WriteString(w, `{"id":"x","added_later":1}`+"\n")
	})
	reply, err := c.Execution(t.Context(), "a/b?c")
	if err != nil || reply.Value.ID != "x" || string(reply.JSON) != `{"id":"x","added_later":1}` {
		t.Fatalf("got %s, %v", reply.JSON, err)
	}
	got := <-requests
	if got.RequestURI != "/sub/executions/a%2Fb%3Fc" {
		t.Errorf("asked for %s", got.RequestURI)
	}
	for name, want := range map[string]string{
		"Authorization": "Bearer t0ken", "Majordomus-Client": "cli", "Majordomus-User": "Zo%C3%AB%20B",
		"Majordomus-Agent": "a%0Ab", "Majordomus-Repository": "abc",
	} {
		if value := got.Header.Get(name); value != want {
			t.Errorf("%s is %q, want %q", name, value, want)
		}
	}
}

func TestEveryWrongAnswerIsAFault(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		status  int
		body    string
		code    fault.Code
		message string
	}{
		{404, `{"error":{"code":"not_found","message":"no such thing"}}`, fault.NotFound, "no such thing"},
		{404, `<html>`, fault.Internal, "404 Not Found"},
		{401, `sign in`, fault.Unauthorized, "401"},
		{502, `<html>`, fault.Unavailable, "502 Bad Gateway"},
		{302, ``, fault.Internal, "a redirect to /login"},
		{200, `<html>`, fault.Internal, "not the API's JSON"},
	} {
		c := connect(t, client.Options{}, func(w http.ResponseWriter, _ *http.Request) {
			if test.status == http.StatusFound {
				w.Header().Set("Location", "/login")
			}
			w.WriteHeader(test.status)
			_, _ = io.WriteString(w, test.body)
		})
		if _, err := c.Capabilities(t.Context()); !fault.Is(err, test.code) || !strings.Contains(err.Error(), test.message) {
			t.Errorf("%d %s gave %v", test.status, test.body, err)
		}
	}
}

func TestABadAddressIsRefusedWithoutBeingRepeated(t *testing.T) {
	t.Parallel()
	for _, address := range []string{"", "localhost:7717", "ftp://localhost", "http://", "http://me:hunter2@localhost", "http://localhost?a=b"} {
		if _, err := client.New(address, client.Options{}); !fault.Is(err, fault.InvalidInput) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%q gave %v", address, err)
		}
	}
}

func TestStartRepeatsItsKeyWhenTheAnswerIsLost(t *testing.T) {
	t.Parallel()
	var mu sync.Mutex
	var keys []string
	c := connect(t, client.Options{}, func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		defer mu.Unlock()
		if keys = append(keys, r.Header.Get("Idempotency-Key")); len(keys) < 3 {
			panic(http.ErrAbortHandler)
		}
		_, _ = io.WriteString(w, `{"id":"x"}`)
	})
	for range 2 {
		if _, err := c.Start(t.Context(), execution.Request{Capability: "command.test"}); err != nil {
			t.Fatal(err)
		}
	}
	mu.Lock()
	defer mu.Unlock()
	if len(keys) != 4 || keys[0] == "" || keys[0] != keys[2] || keys[2] == keys[3] {
		t.Errorf("sent the keys %q, want one three times and then another", keys)
	}
}

func TestFollowLosesAndRepeatsNothingWhereverTheStreamIsCut(t *testing.T) {
	t.Parallel()
	messages := []string{
		message(1, execution.EventLog, "a"),
		":\n\n" + message(2, execution.EventLog, "b"),
		message(3, execution.EventCompleted, "c"),
	}
	whole := strings.Join(messages, "")
	var group sync.WaitGroup
	var connections sync.Map
	c := connect(t, client.Options{}, func(w http.ResponseWriter, r *http.Request) {
		if _, again := connections.LoadOrStore(r.URL.Path, true); again {
			after, _ := strconv.Atoi(r.Header.Get("Last-Event-ID"))
			stream(w, strings.Join(messages[after:], ""))
			return
		}
		cut, _ := strconv.Atoi(strings.Split(r.URL.Path, "/")[3])
		stream(w, whole[:cut])
		if cut%2 == 0 {
			panic(http.ErrAbortHandler)
		}
	})
	for cut := range len(whole) {
		group.Go(func() {
			got := ""
			err := c.Follow(t.Context(), strconv.Itoa(cut), func(event client.Event) error {
				got += event.Value.Data.Text
				return nil
			})
			if err != nil || got != "abc" {
				t.Errorf("cut at byte %d: got %q, %v", cut, got, err)
			}
		})
	}
	group.Wait()
}

func TestFollowResumesFromItsLastEventAndSkipsARepeat(t *testing.T) {
	t.Parallel()
	long := strings.Repeat("x", 500<<10)
	c := connect(t, client.Options{}, func(w http.ResponseWriter, r *http.Request) {
		stream(w, message(1, execution.EventLog, long))
		if r.Header.Get("Last-Event-ID") == "1" {
			stream(w, strings.ReplaceAll(message(2, execution.EventFailed, "end"), "\n", "\r\n"))
		}
	})
	var got []string
	err := c.Follow(t.Context(), "x", func(event client.Event) error {
		got = append(got, event.Value.Data.Text)
		return nil
	})
	if err != nil || !slices.Equal(got, []string{long, "end"}) {
		t.Errorf("got %d events, %v", len(got), err)
	}
}

func TestFollowEndsWithItsHandlersError(t *testing.T) {
	t.Parallel()
	c := connect(t, client.Options{}, func(w http.ResponseWriter, _ *http.Request) { stream(w, message(1, execution.EventLog, "a")) })
	own := fault.New(fault.Unavailable, "the handler's own")
	if err := c.Follow(t.Context(), "x", func(client.Event) error { return own }); !errors.Is(err, own) {
		t.Errorf("got %v", err)
	}
}

func badGateway(w http.ResponseWriter, _ *http.Request) { w.WriteHeader(http.StatusBadGateway) }

func TestFollowGivesUpOnAServerThatStaysAway(t *testing.T) {
	t.Parallel()
	c := connect(t, client.Options{Patience: time.Millisecond}, badGateway)
	err := c.Follow(t.Context(), "x", func(client.Event) error { return nil })
	if !fault.Is(err, fault.Unavailable) || !strings.Contains(err.Error(), "gave up after") {
		t.Errorf("got %v", err)
	}
}

func TestFollowFindsAServerThatComesBackElsewhere(t *testing.T) {
	t.Parallel()
	moved := connect(t, client.Options{}, func(w http.ResponseWriter, _ *http.Request) { stream(w, message(1, execution.EventCompleted, "")) })
	told, asked := 0, 0
	c := connect(t, client.Options{
		OnLost:   func(error) { told++ },
		Relocate: func() (string, bool) { asked++; return moved.URL(), asked > 2 },
	}, badGateway)
	if err := c.Follow(t.Context(), "x", func(client.Event) error { return nil }); err != nil || told != 1 || c.URL() != moved.URL() {
		t.Errorf("got %v at %s, and was told %d times", err, c.URL(), told)
	}
}

func TestFollowLogGivesExactBytesOverBrokenConnections(t *testing.T) {
	t.Parallel()
	const log = "a\xff\x00b\r\n"
	var reads atomic.Int32
	c := connect(t, client.Options{}, func(w http.ResponseWriter, r *http.Request) {
		if strings.HasSuffix(r.URL.Path, "/events") {
			stream(w, message(1, execution.EventCompleted, ""))
			return
		}
		offset, _ := strconv.Atoi(r.URL.Query().Get("offset"))
		if reads.Add(1) < 3 {
			stream(w, log[offset:offset+2])
			panic(http.ErrAbortHandler)
		}
		stream(w, log[offset:])
	})
	var got strings.Builder
	if err := c.FollowLog(t.Context(), "x", &got); err != nil || got.String() != log {
		t.Errorf("got %q, %v", got.String(), err)
	}
}

func TestEventsReadsEveryPage(t *testing.T) {
	t.Parallel()
	c := connect(t, client.Options{}, func(w http.ResponseWriter, r *http.Request) {
		_, _ = io.WriteString(w, map[string]string{
			"":  `{"items":[{"sequence":1},{"sequence":2}],"next_cursor":"2"}`,
			"2": `{"items":[{"sequence":3}]}`,
		}[r.URL.Query().Get("cursor")])
	})
	var got []int64
	err := c.Events(t.Context(), "x", func(event client.Event) error {
		got = append(got, event.Value.Sequence)
		return nil
	})
	if err != nil || !slices.Equal(got, []int64{1, 2, 3}) {
		t.Errorf("got %v, %v", got, err)
	}
}

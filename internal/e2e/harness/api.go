package harness

import (
	"context"
	"encoding/json"
	"errors"
	"io"
	"net/http"
	"strings"

	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
)

// Response is an HTTP response, read to its end.
type Response struct {
	Status int
	Header http.Header
	Body   string
}

// Do sends a request as curl would, and follows no redirect. Each header is
// either one "Name: value", or a name followed by its value.
func (s *Server) Do(method, path, body string, headers ...string) Response {
	s.t.Helper()
	ctx, cancel := s.context()
	defer cancel()
	request, err := http.NewRequestWithContext(ctx, method, s.URL+path, strings.NewReader(body))
	s.must(err)
	for i := 0; i < len(headers); i++ {
		name, value, whole := strings.Cut(headers[i], ":")
		if !whole {
			i++
			value = headers[i]
		}
		request.Header.Add(name, strings.TrimSpace(value))
	}
	if s.token != "" && request.Header["Authorization"] == nil {
		request.Header.Set("Authorization", "Bearer "+s.token)
	}
	if host := request.Header.Get("Host"); host != "" {
		request.Host = host
	}
	request.Close = true // a kept connection would be stale after a restart

	response, err := http.DefaultTransport.RoundTrip(request)
	s.must(err)
	defer response.Body.Close()
	text, err := io.ReadAll(response.Body)
	s.must(err)
	return Response{Status: response.StatusCode, Header: response.Header, Body: string(text)}
}

// Start starts a capability and does not wait. input is JSON, or empty.
func (s *Server) Start(capability, input string) execution.Execution {
	s.t.Helper()
	ctx, cancel := s.context()
	defer cancel()
	reply, err := s.Client.Start(ctx, execution.Request{Capability: capability, Input: json.RawMessage(input)})
	s.must(err)
	return reply.Value
}

// Run starts a capability and returns its execution once that has ended.
func (s *Server) Run(capability, input string) execution.Execution {
	s.t.Helper()
	return s.Wait(s.Start(capability, input).ID)
}

// Wait returns an execution once it has ended.
func (s *Server) Wait(id string) execution.Execution {
	s.t.Helper()
	ctx, cancel := s.context()
	defer cancel()
	reply, err := s.Client.Wait(ctx, id)
	s.must(err)
	return reply.Value
}

// Log returns an execution's log so far.
func (s *Server) Log(id string) string {
	s.t.Helper()
	ctx, cancel := s.context()
	defer cancel()
	var log strings.Builder
	s.must(s.Client.Log(ctx, id, &log))
	return log.String()
}

// AwaitLog follows an execution until its log holds text.
func (s *Server) AwaitLog(id, text string) {
	s.t.Helper()
	ctx, cancel := s.context()
	defer cancel()
	found := errors.New("found")
	var log strings.Builder
	err := s.Client.Follow(ctx, id, func(event client.Event) error {
		from := max(0, log.Len()-len(text))
		log.WriteString(event.Value.Data.Text)
		if strings.Contains(log.String()[from:], text) {
			return found
		}
		return nil
	})
	if !errors.Is(err, found) {
		s.t.Fatalf("the log of %s never held %q (error: %v):\n%.4000s", id, text, err, log.String())
	}
}

// context is not the test's, so that the methods work in a cleanup too.
func (s *Server) context() (context.Context, context.CancelFunc) {
	return context.WithTimeout(context.Background(), patience)
}

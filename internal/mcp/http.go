package mcp

import (
	"bytes"
	"io"
	"log/slog"
	"net/http"
	"net/url"

	"github.com/mark3labs/mcp-go/server"

	"github.com/majordomus/majordomus/internal/auth"
)

// Handler returns the streamable HTTP transport. What stands in front of it
// checks Host and Origin, and puts the caller in the request's context.
func (s *Server) Handler(logger *slog.Logger) http.Handler {
	transport := server.NewStreamableHTTPServer(s.library,
		server.WithSessionIdManager(s.sessions), server.WithDisableLocalhostProtection(true), server.WithStreamableHTTPLogger(logger))
	s.sessions.end = func(id string) {
		// The library drops a session on a DELETE, as a client would send it.
		request := &http.Request{Method: http.MethodDelete, URL: &url.URL{}, Header: http.Header{server.HeaderKeySessionID: {id}}}
		transport.ServeHTTP(discardedResponse{}, request)
	}

	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		w.Header().Set("X-Accel-Buffering", "no") // nginx would hold progress back
		var from *session
		if id := r.Header.Get(server.HeaderKeySessionID); id != "" {
			var leave func()
			if from, leave = s.sessions.enter(id, auth.CallerFrom(r.Context()).Actor.Name); from == nil {
				refuse(w, http.StatusNotFound, "The session has ended. Initialize a new one.")
				return
			}
			defer leave()
			r = r.WithContext(withSession(r.Context(), from))
		}

		if r.Method == http.MethodPost {
			message, err := io.ReadAll(io.LimitReader(r.Body, MaxMessageBytes+1))
			switch {
			case err != nil:
				refuse(w, http.StatusBadRequest, "The message broke off. Send it again.")
				return
			case len(message) > MaxMessageBytes:
				_, _ = io.CopyN(io.Discard, r.Body, maxDrained) // a client that is cut off while it sends never sees the answer
				refuse(w, http.StatusRequestEntityTooLarge, tooLarge)
				return
			case nestsTooDeeply(message):
				refuse(w, http.StatusRequestEntityTooLarge, tooDeep)
				return
			case !s.screen(r.Context(), from, message):
				w.WriteHeader(http.StatusAccepted)
				return
			}
			r.Body = io.NopCloser(bytes.NewReader(message))
		}
		transport.ServeHTTP(w, r)
	})
}

// maxDrained is how much of a message that is too large is read and dropped before the refusal.
const maxDrained = 256 << 20

func refuse(w http.ResponseWriter, status int, message string) {
	w.Header().Set("Content-Type", "application/json")
	w.WriteHeader(status)
	_, _ = w.Write(rpcError(message)) // a client that has left needs no answer
}

// discardedResponse takes the answer to a request that the server made of itself.
type discardedResponse struct{}

func (discardedResponse) Header() http.Header         { return http.Header{} }
func (discardedResponse) Write(p []byte) (int, error) { return len(p), nil }
func (discardedResponse) WriteHeader(int)             {}

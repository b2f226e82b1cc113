package server

import (
	"net/http"
	"net/http/httptest"
)

// RoundTrip answers a request without a network, as for a local caller. It suits only answers that end by themselves.
func (s *Server) RoundTrip(request *http.Request) (*http.Response, error) {
	incoming := request.Clone(request.Context())
	incoming.RemoteAddr = "127.0.0.1:0"
	recorder := httptest.NewRecorder()
	s.router.ServeHTTP(recorder, incoming)
	response := recorder.Result()
	response.Request = request
	return response, nil
}

package mcp

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"errors"
	"fmt"
	"sync"
	"time"
)

const (
	maxSessions = 1000
	sessionIdle = 30 * time.Minute
	// maxCalls bounds what a session remembers of calls that never got their answer.
	maxCalls = 256
)

// session is one client's conversation, within which a request id names one call.
type session struct {
	id string

	// These are guarded by sessions.mu.
	owner    string
	requests int
	lastUsed time.Time

	mu sync.Mutex
	// calls has the way to cancel each call. It is nil for a call whose cancel
	// notice came before its execution had started.
	calls map[string]func()
}

func newSession() *session { return &session{id: rand.Text(), calls: map[string]func(){}} }

// keyFor returns the idempotency key of a request id, so that the store, which
// never forgets, keeps a repeated request from running again.
func (s *session) keyFor(requestID string) string {
	return fmt.Sprintf("mcp-%.16x", sha256.Sum256([]byte(s.id+requestID)))
}

func (s *session) cancel(requestID string) {
	if cancel, _ := s.swap(requestID, nil); cancel != nil {
		go cancel()
	}
}

func (s *session) onCancel(requestID string, cancel func()) {
	if earlier, known := s.swap(requestID, cancel); known && earlier == nil {
		cancel()
	}
}

func (s *session) swap(requestID string, cancel func()) (earlier func(), known bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if earlier, known = s.calls[requestID]; !known && len(s.calls) >= maxCalls {
		// To make room, drop a cancel notice that found no call, or else any call.
		victim := ""
		for other, running := range s.calls {
			victim = other
			if running == nil {
				break
			}
		}
		delete(s.calls, victim)
	}
	s.calls[requestID] = cancel
	return earlier, known
}

func (s *session) forget(requestID string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	delete(s.calls, requestID)
}

type sessionKey struct{}

func withSession(ctx context.Context, s *session) context.Context {
	return context.WithValue(ctx, sessionKey{}, s)
}

func sessionFrom(ctx context.Context) *session {
	s, _ := ctx.Value(sessionKey{}).(*session)
	return s
}

// sessions are those of the HTTP transport. It is the library's
// SessionIdManager, because the library's own keep every id for ever, and its
// sweeper ends a session in the middle of a call.
type sessions struct {
	// end has the library drop a session, which then calls Terminate.
	end func(id string)

	mu   sync.Mutex
	byID map[string]*session
}

func newSessions() *sessions { return &sessions{byID: map[string]*session{}} }

func (all *sessions) Generate() string {
	s := newSession()
	s.lastUsed = time.Now()
	all.mu.Lock()
	all.byID[s.id] = s
	all.mu.Unlock()
	all.sweep()
	return s.id
}

func (all *sessions) Validate(id string) (terminated bool, err error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if all.byID[id] == nil {
		return false, errors.New("unknown session")
	}
	return false, nil
}

func (all *sessions) Terminate(id string) (notAllowed bool, err error) {
	all.mu.Lock()
	defer all.mu.Unlock()
	delete(all.byID, id)
	return false, nil
}

// enter keeps a session alive for one request. It belongs to the first actor who uses it.
func (all *sessions) enter(id, actor string) (s *session, leave func()) {
	all.mu.Lock()
	defer all.mu.Unlock()
	if s = all.byID[id]; s == nil || (s.owner != "" && s.owner != actor) {
		return nil, nil
	}
	s.owner = actor
	s.requests++
	return s, func() {
		all.mu.Lock()
		defer all.mu.Unlock()
		s.requests--
		s.lastUsed = time.Now()
	}
}

// sweep ends the sessions that have been idle too long, and the idlest of too many.
func (all *sessions) sweep() {
	for id := all.expendable(); id != ""; id = all.expendable() {
		all.end(id)
	}
}

func (all *sessions) expendable() string {
	all.mu.Lock()
	defer all.mu.Unlock()
	var idlest *session
	for _, s := range all.byID {
		if s.requests == 0 && (idlest == nil || s.lastUsed.Before(idlest.lastUsed)) {
			idlest = s
		}
	}
	if idlest == nil || (len(all.byID) <= maxSessions && time.Since(idlest.lastUsed) < sessionIdle) {
		return ""
	}
	delete(all.byID, idlest.id)
	return idlest.id
}

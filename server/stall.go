package server

import (
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"sync"
	"time"

	"github.com/gin-gonic/gin"
)

// DefaultStallTimeout is how long a request's body or an answer may stand still.
// Only a read or a write that is blocked is timed, so a long wait or a quiet stream is not.
const DefaultStallTimeout = 2 * time.Minute

// drainTimeout is how long the rest of an unwanted body is read.
const drainTimeout = time.Second

// stallListener accepts connections that give up on a peer who reads nothing.
type stallListener struct {
	net.Listener
	timeout time.Duration
}

func (l stallListener) Accept() (net.Conn, error) {
	conn, err := l.Listener.Accept()
	if err != nil {
		return nil, err
	}
	return stallConn{conn, l.timeout}, nil
}

type stallConn struct {
	net.Conn
	timeout time.Duration
}

// Write tries in short turns, because the system wakes a blocked writer only
// once much of its buffer is free, which a slow reader may take long to do.
func (c stallConn) Write(data []byte) (written int, err error) {
	for moved := time.Now(); ; {
		if err := c.SetWriteDeadline(time.Now().Add(c.timeout / 8)); err != nil {
			return written, err
		}
		n, err := c.Conn.Write(data[written:])
		written += n
		if n > 0 {
			moved = time.Now()
		}
		if !errors.Is(err, os.ErrDeadlineExceeded) || time.Since(moved) >= c.timeout {
			return written, err
		}
	}
}

// CloseWrite lets net/http deliver a refusal before it closes on an unread body.
func (c stallConn) CloseWrite() error {
	if tcp, ok := c.Conn.(*net.TCPConn); ok {
		return tcp.CloseWrite()
	}
	return nil
}

// dropStalledBodies gives up on a request whose body stops arriving.
func dropStalledBodies(next http.Handler, timeout time.Duration) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if r.ContentLength != 0 {
			body := &stallBody{ReadCloser: r.Body, control: http.NewResponseController(w), timeout: timeout}
			body.extend() // net/http itself reads what a handler leaves
			defer body.stopExtending()
			r = r.WithContext(r.Context()) // a copy, since net/http looks at the type of its own request's body
			r.Body = body
		}
		next.ServeHTTP(w, r)
	})
}

// stallBody moves the read deadline on before each read. net/http lifts the
// deadline at the body's end, and one set after that would cancel the request.
type stallBody struct {
	io.ReadCloser
	control *http.ResponseController
	timeout time.Duration

	mu    sync.Mutex
	fixed bool
}

func (b *stallBody) Read(data []byte) (int, error) {
	b.extend()
	n, err := b.ReadCloser.Read(data)
	if err != nil {
		b.stopExtending()
	}
	if errors.Is(err, os.ErrDeadlineExceeded) {
		err = fmt.Errorf("the sender stalled: %w", os.ErrDeadlineExceeded)
	}
	return n, err
}

func (b *stallBody) extend() {
	b.mu.Lock()
	defer b.mu.Unlock()
	if !b.fixed {
		_ = b.control.SetReadDeadline(time.Now().Add(b.timeout)) // on a closed connection the read fails too
	}
}

func (b *stallBody) stopExtending() {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.fixed = true
}

// cutBodyShort ends the reading of a request's body in a moment, even if it still moves.
func cutBodyShort(c *gin.Context) {
	body, ok := c.Request.Body.(*stallBody)
	if !ok {
		return
	}
	c.Header("Connection", "close") // the deadline would outlive this request
	body.stopExtending()
	_ = body.control.SetReadDeadline(time.Now().Add(drainTimeout)) // on a closed connection the read fails too
}

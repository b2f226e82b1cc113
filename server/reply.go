package server

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"net/http"
	"runtime/debug"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

const jsonType = "application/json; charset=utf-8"

var statuses = map[fault.Code]int{
	fault.InvalidInput: http.StatusBadRequest,
	fault.TooLarge:     http.StatusRequestEntityTooLarge,
	fault.Unauthorized: http.StatusUnauthorized,
	fault.Forbidden:    http.StatusForbidden,
	fault.NotFound:     http.StatusNotFound,
	fault.Unmet:        http.StatusUnprocessableEntity,
	fault.Refused:      http.StatusConflict,
	fault.Busy:         http.StatusTooManyRequests,
	fault.Unavailable:  http.StatusServiceUnavailable,
	fault.Interrupted:  http.StatusServiceUnavailable,
}

// handle adapts a handler that returns its error.
func (s *Server) handle(handler func(*gin.Context) error) gin.HandlerFunc {
	return func(c *gin.Context) {
		if err := handler(c); err != nil {
			s.fail(c, err)
		}
	}
}

func reply(c *gin.Context, status int, body any) error {
	encoded, err := plainjson.Marshal(body)
	if err != nil {
		return err
	}
	sendJSON(c, status, append(encoded, '\n'))
	return nil
}

// worthZipping is the size from which JSON is compressed for the Cockpit.
const worthZipping = 16 << 10

func sendJSON(c *gin.Context, status int, text []byte) {
	if len(text) >= worthZipping && c.GetHeader("Majordomus-Client") == string(execution.ViaCockpit) && acceptsGzip(c) {
		c.Header("Content-Encoding", "gzip")
		c.Header("Vary", "Accept-Encoding")
		text = zipped(text)
	}
	c.Data(status, jsonType, text)
}

func acceptsGzip(c *gin.Context) bool {
	return strings.Contains(c.GetHeader("Accept-Encoding"), "gzip")
}

func zipped(data []byte) []byte {
	var buffer bytes.Buffer
	writer := gzip.NewWriter(&buffer)
	_, _ = writer.Write(data) // a buffer takes all
	_ = writer.Close()
	return buffer.Bytes()
}

// replyIfChanged sends the body with an ETag, or 304 to a caller who has that body already.
func replyIfChanged(c *gin.Context, body any) error {
	encoded, err := plainjson.Marshal(body)
	if err != nil {
		return err
	}
	tag := fmt.Sprintf(`"%.12x"`, sha256.Sum256(encoded))
	c.Header("ETag", tag)
	c.Header("Cache-Control", "private, no-cache")
	if strings.Contains(c.GetHeader("If-None-Match"), tag) {
		c.Status(http.StatusNotModified)
	} else {
		sendJSON(c, http.StatusOK, append(encoded, '\n'))
	}
	return nil
}

// answer replies with what a call returned.
func answer(c *gin.Context, body any, err error) error {
	if err != nil {
		return err
	}
	return reply(c, http.StatusOK, body)
}

// fail is the one place where an error becomes a response.
func (s *Server) fail(c *gin.Context, err error) {
	c.Abort()
	if cause := context.Cause(c.Request.Context()); errors.Is(err, context.Canceled) && fault.Is(cause, fault.Unauthorized) {
		err = cause
	}
	if errors.Is(err, context.Canceled) {
		err = cmp.Or(context.Cause(s.app.Store.Attached()), err)
	}
	failure := fault.From(err)
	if failure.Code == fault.Internal && c.Request.Context().Err() == nil {
		s.app.Logger.Error("a request failed", "method", c.Request.Method, "path", c.Request.URL.Path, "error", err)
	}
	if c.Writer.Written() {
		// Break the connection, so that half an answer cannot pass for a whole one.
		panic(http.ErrAbortHandler)
	}
	drainBody(c)
	c.Writer.Header().Del("Content-Length")
	c.Writer.Header().Del("Content-Type")
	switch failure.Code {
	case fault.Busy:
		c.Header("Retry-After", "5")
	case fault.Unauthorized:
		c.Header("WWW-Authenticate", "Bearer")
	}
	_ = reply(c, cmp.Or(statuses[failure.Code], http.StatusInternalServerError), fault.Response{Error: failure}) // strings always encode
}

func (s *Server) recoverPanics(c *gin.Context) {
	defer func() {
		switch cause := recover(); cause {
		case nil:
		case http.ErrAbortHandler:
			panic(cause)
		default:
			s.app.Logger.Error("a request panicked", "stack", string(debug.Stack()))
			s.fail(c, fmt.Errorf("the server panicked: %v", cause))
		}
	}()
	c.Next()
}

// drainBody reads, for a moment, what is left of a refused request. A client that
// is cut off while it still sends sees a broken pipe, and not the refusal.
func drainBody(c *gin.Context) {
	if c.Request.ContentLength == 0 || c.GetHeader("Expect") != "" {
		return
	}
	cutBodyShort(c)
	_, _ = io.Copy(io.Discard, c.Request.Body)
}

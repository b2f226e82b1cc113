package server

import (
	"encoding/json"
	"io"
	"net/http"
	"time"

	"github.com/gin-gonic/gin"
)

const (
	eventStream = "text/event-stream"
	// heartbeat keeps a proxy from closing a quiet stream.
	heartbeat = 15 * time.Second
)

// stream writes server-sent events. After the first failure it writes nothing.
type stream struct {
	c       *gin.Context
	control *http.ResponseController
	encoder *json.Encoder
	err     error
}

func openStream(c *gin.Context) *stream {
	c.Header("Content-Type", eventStream)
	c.Header("Cache-Control", "no-store")
	c.Header("X-Accel-Buffering", "no") // nginx would hold events back
	c.Status(http.StatusOK)
	s := &stream{c: c, control: http.NewResponseController(c.Writer), encoder: json.NewEncoder(c.Writer)}
	s.encoder.SetEscapeHTML(false)
	return s
}

func (s *stream) send(id, name string, data any) {
	head := "id: " + id + "\n"
	if name != "" {
		head += "event: " + name + "\n"
	}
	s.write(head + "data: ")
	if s.err == nil {
		s.err = s.encoder.Encode(data)
	}
	s.write("\n")
}

func (s *stream) beat() { s.write(":\n\n") }

func (s *stream) write(text string) {
	if s.err == nil {
		_, s.err = io.WriteString(s.c.Writer, text)
	}
}

func (s *stream) flush() {
	if s.err == nil {
		s.err = s.control.Flush()
	}
}

// broken reports whether the watcher has gone.
func (s *stream) broken() bool { return s.err != nil || s.c.Request.Context().Err() != nil }

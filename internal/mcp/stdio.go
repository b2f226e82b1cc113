package mcp

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"io"
	"log"
	"sync"

	"github.com/mark3labs/mcp-go/server"
)

// concurrentCalls is the most that the library allows. Its default, 5, would
// put a look-up behind five long runs.
const concurrentCalls = 100

// ServeStdio serves one client until its input ends. Only protocol goes to out.
func (s *Server) ServeStdio(ctx context.Context, in io.Reader, out, diagnostics io.Writer) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	go s.Watch(ctx)

	// The pipe is the session, whatever the protocol's version says.
	from := newSession()
	shared := &lockedWriter{w: out}
	screened, forward := io.Pipe()
	defer screened.Close()
	go func() { forward.CloseWithError(s.screenLines(ctx, from, in, forward, shared)) }()

	transport := server.NewStdioServer(s.library)
	server.WithErrorLogger(log.New(diagnostics, "majordomus mcp: ", 0))(transport)
	server.WithWorkerPoolSize(concurrentCalls)(transport)
	return transport.Listen(withSession(ctx, from), screened, shared)
}

// screenLines passes on the lines that are within the limit, and answers the
// others without holding them.
func (s *Server) screenLines(ctx context.Context, from *session, in io.Reader, forward, out io.Writer) error {
	lines := bufio.NewReaderSize(in, MaxMessageBytes+len("\r\n"))
	for {
		line, err := lines.ReadSlice('\n')
		line = bytes.TrimSpace(bytes.TrimPrefix(line, []byte("\ufeff")))
		overlong := len(line) > MaxMessageBytes
		for errors.Is(err, bufio.ErrBufferFull) {
			overlong = true
			_, err = lines.ReadSlice('\n')
		}
		var writeErr error
		switch {
		case overlong:
			_, writeErr = out.Write(rpcError(tooLarge))
		case nestsTooDeeply(line):
			_, writeErr = out.Write(rpcError(tooDeep))
		case len(line) > 0 && s.screen(ctx, from, line):
			_, writeErr = io.WriteString(forward, string(line)+"\n")
		}
		if err != nil || writeErr != nil {
			return cmp.Or(writeErr, err)
		}
	}
}

// lockedWriter keeps our messages and the library's from interleaving. Each message is one Write.
type lockedWriter struct {
	mu sync.Mutex
	w  io.Writer
}

func (l *lockedWriter) Write(p []byte) (int, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	return l.w.Write(p)
}

// Package mcp offers the capabilities as MCP tools, over HTTP and over stdio.
package mcp

import (
	"context"
	"fmt"
	"net/http"
	"reflect"
	"slices"
	"sync"
	"time"

	protocol "github.com/mark3labs/mcp-go/mcp"
	"github.com/mark3labs/mcp-go/server"
	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/version"
)

const (
	// MaxMessageBytes is the largest message that is read.
	MaxMessageBytes = 1 << 20
	// DefaultPatience keeps a call within the minute that most clients allow it.
	DefaultPatience = 50 * time.Second

	pollInterval = time.Second
	listTimeout  = 5 * time.Second
)

const instructions = `Majordomus records what ran in this repository, on which commit, and what it changed.
- verify runs only the checks that lack proof, in your checkout, and says whether all have passed. Over HTTP, verify_run does that on the server.
- command_* tools run the project's declared commands. Prefer them to a shell, as only they leave a record.
- A tool that runs something waits up to 50 s, and returns the execution with log_tail, the end of its log. Read state: only succeeded is a pass.
- If state is queued or running, do not start it again: call executions_get with wait=50s, the most that a call waits. executions_log gives the end of the log with tail, or pages through it.
- brief says where your checkout stands. For a piece of work: task_start, with issue if the plan has one for it, then task_checkpoint and decision_record as you go, then verify, then task_finish. task_check shows what is still missing.
- executions_list finds runs by commit or by changed path. ledger_history tells what happened.
- A field that is absent is unknown. It never means clean, or that nothing changed.`

// Server is the tools of one backend.
type Server struct {
	// Patience is how long a call waits for its execution.
	Patience time.Duration

	set      Set
	backend  Backend
	library  *server.MCPServer
	sessions *sessions

	mu      sync.Mutex
	offered []capability.Descriptor
}

// New returns a server whose tools follow the backend's capabilities.
func New(ctx context.Context, backend Backend, set Set) *Server {
	s := &Server{Patience: DefaultPatience, set: set, backend: backend, sessions: newSessions()}
	hooks := &server.Hooks{}
	// The library does not give a handler its request's id, so this hook passes the id in a header.
	hooks.AddBeforeCallTool(func(_ context.Context, id any, request *protocol.CallToolRequest) {
		request.Header = http.Header{requestIDHeader: {requestKey(id)}}
	})
	// Only the list is narrowed, so that a call of a hidden tool still learns which role it needs.
	hooks.AddAfterListTools(func(ctx context.Context, _ any, _ *protocol.ListToolsRequest, list *protocol.ListToolsResult) {
		list.Tools = s.permitted(ctx, list.Tools)
	})
	guide := instructions
	if set == Core {
		guide = coreInstructions
	}
	s.library = server.NewMCPServer("majordomus", version.String(),
		server.WithInstructions(guide), server.WithToolCapabilities(true), server.WithRecovery(), server.WithHooks(hooks))
	s.refresh(ctx)
	return s
}

const requestIDHeader = "Request-Id"

// requestKey turns a JSON-RPC id into text, in which the number 1 and the string "1" differ.
func requestKey(id any) string {
	if number, ok := id.(float64); ok && number == float64(int64(number)) {
		id = int64(number)
	}
	return fmt.Sprintf("%#v", id)
}

// Watch tells clients when the tools change, until ctx ends.
func (s *Server) Watch(ctx context.Context) {
	ticker := time.NewTicker(pollInterval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			s.refresh(ctx)
			s.sessions.sweep()
		case <-ctx.Done():
			return
		}
	}
}

func (s *Server) refresh(ctx context.Context) {
	s.mu.Lock()
	defer s.mu.Unlock()
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	current, _ := s.backend.Capabilities(ctx) // a call says why the server does not answer
	describeTool := describeFully
	if s.set == Core {
		current, describeTool = coreOf(current), describeBriefly
	}
	if reflect.DeepEqual(current, s.offered) {
		return
	}
	s.offered = current
	var tools []server.ServerTool
	for _, d := range current {
		if !d.PeopleOnly {
			tools = append(tools, server.ServerTool{Tool: describeTool(d), Handler: s.handler(d)})
		}
	}
	s.library.SetTools(tools...)
}

// permitted returns the tools that the caller's role may call, or all while that is unknown.
func (s *Server) permitted(ctx context.Context, tools []protocol.Tool) []protocol.Tool {
	ctx, cancel := context.WithTimeout(ctx, listTimeout)
	defer cancel()
	role, err := s.backend.Role(ctx)
	if err != nil {
		return tools
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	allowed := map[string]bool{}
	for _, d := range s.offered {
		allowed[toolName(d.ID)] = role.Covers(d.Role)
	}
	return slices.DeleteFunc(slices.Clone(tools), func(tool protocol.Tool) bool { return !allowed[tool.Name] })
}

// screen sees each message before the library does, and reports whether that
// should see it too. from is nil for a client with no session.
func (s *Server) screen(ctx context.Context, from *session, message []byte) (forward bool) {
	switch gjson.GetBytes(message, "method").Str {
	case string(protocol.MethodToolsList):
		s.refresh(ctx)
	case string(protocol.MethodToolsCall):
		if s.library.GetTool(gjson.GetBytes(message, "params.name").Str) == nil {
			s.refresh(ctx)
		}
	case string(protocol.MethodNotificationCancelled):
		// Request ids are unique only within a session. Without one, this could cancel another client's call.
		if from == nil {
			return false
		}
		var id protocol.RequestId
		if id.UnmarshalJSON([]byte(gjson.GetBytes(message, "params.requestId").Raw)) == nil {
			from.cancel(requestKey(id.Value()))
		}
	}
	return true
}

// rpcError is the answer to a message whose id could not be read.
func rpcError(message string) []byte {
	return fmt.Appendf(nil, `{"jsonrpc":"2.0","id":null,"error":{"code":%d,"message":%q}}`+"\n", protocol.INVALID_REQUEST, message)
}

const tooLarge = "too_large: the message is larger than 1 MiB. Put large input in a file, and pass its path."

const tooDeep = "The message nests more than 64 levels deep. Flatten it."

func nestsTooDeeply(message []byte) bool {
	return fault.Is(capability.CheckJSON(message), fault.TooLarge)
}

package server

import (
	"context"
	"net/http"
	"sync"

	"github.com/gin-gonic/gin"

	"github.com/majordomus/majordomus/internal/mcp"
)

// mcpHandler serves the tools from its first request until ctx ends. MCP describes
// itself, so the route is not in OpenAPI.
func (s *Server) mcpHandler(ctx context.Context) gin.HandlerFunc {
	handler := sync.OnceValue(func() http.Handler {
		tools := mcp.New(ctx, mcp.Local{Engine: s.app.Engine, Registry: s.app.Registry})
		go tools.Watch(ctx)
		return tools.Handler(s.app.Logger)
	})
	return func(c *gin.Context) { handler().ServeHTTP(c.Writer, c.Request) }
}

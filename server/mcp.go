package server

import (
	"context"

	"github.com/gin-gonic/gin"

	"github.com/majordomus/majordomus/internal/mcp"
)

// mcpHandler serves the tools until ctx ends. MCP describes itself, so the
// route is not in OpenAPI.
func (s *Server) mcpHandler(ctx context.Context) gin.HandlerFunc {
	tools := mcp.New(ctx, mcp.Local{Engine: s.app.Engine, Registry: s.app.Registry})
	handler := gin.WrapH(tools.Handler(s.app.Logger))
	go tools.Watch(ctx)
	return handler
}

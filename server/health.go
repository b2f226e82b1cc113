package server

import (
	"context"
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/majordomus/majordomus/internal/version"
)

// Health says that the server is alive.
type Health struct {
	Status  string `json:"status" example:"ok"`
	Version string `json:"version"`
} // @name Health

// @ID			health
// @Summary	Check that the server is alive
// @Description	It answers 503, and says why, once its database is no longer in its data folder.
// @Tags		server
// @Success	200	{object}	Health
// @Router		/healthz [get]
func (s *Server) health(c *gin.Context) error {
	if err := s.app.Store.Check(); err != nil {
		return err
	}
	return reply(c, http.StatusOK, Health{Status: "ok", Version: version.String()})
}

// requireStore refuses a request once the database is gone from the data folder, and
// ends one that is under way. Even an answer from memory could then be wrong.
func (s *Server) requireStore(c *gin.Context) error {
	if err := s.app.Store.Check(); err != nil {
		return err
	}
	ctx, end := context.WithCancel(c.Request.Context())
	defer end()
	stopWatchingStore := context.AfterFunc(s.app.Store.Attached(), end)
	defer stopWatchingStore()
	c.Request = c.Request.WithContext(ctx)
	c.Next()
	return nil
}

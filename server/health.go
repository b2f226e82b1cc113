package server

import (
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
// @Tags		server
// @Success	200	{object}	Health
// @Router		/healthz [get]
func health(c *gin.Context) error {
	return reply(c, http.StatusOK, Health{Status: "ok", Version: version.String()})
}

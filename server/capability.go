package server

import (
	"net/http"

	"github.com/gin-gonic/gin"
)

// @ID				capabilities.list
// @Summary		List the capabilities
// @Description	Everything that POST /executions can start, in one page.
// @Tags			capabilities
// @Success		200	{object}	capability.List
// @Router			/capabilities [get]
func (s *Server) listCapabilities(c *gin.Context) error {
	return reply(c, http.StatusOK, s.app.Registry.List())
}

// @ID			capabilities.get
// @Summary	Get a capability
// @Tags		capabilities
// @Param		id	path		string	true	"The capability's id."
// @Success	200	{object}	capability.Descriptor
// @Router		/capabilities/{id} [get]
func (s *Server) getCapability(c *gin.Context) error {
	found, err := s.app.Registry.Get(c.Param("id"))
	if err != nil {
		return err
	}
	return reply(c, http.StatusOK, found.Descriptor)
}

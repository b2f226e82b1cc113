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
// @Success		304	"It still has the ETag in If-None-Match."
// @Router			/capabilities [get]
func (s *Server) listCapabilities(c *gin.Context) error {
	// Every `majordomus mcp` asks each second, to learn of new tools.
	return replyIfChanged(c, s.app.Registry.List())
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
	return reply(c, http.StatusOK, found.Describe())
}

// @ID				capabilities.call
// @Summary		Call a direct capability
// @Description	Calls a capability of the kind `direct` with its input as the body, and records nothing. It serves a client that knows only the registry.
// @Tags			capabilities
// @Param			id		path		string	true	"The capability's id."
// @Param			input	body		object	false	"Must fit its input schema."
// @Success		200		{object}	object	"Fits its output schema."
// @Router			/capabilities/{id}/call [post]
func (s *Server) callCapability(c *gin.Context) error {
	target, err := s.app.Registry.Get(c.Param("id"))
	if err != nil {
		return err
	}
	input, err := readBody(c)
	if err != nil {
		return err
	}
	output, err := target.Invoke(c.Request.Context(), input)
	if err != nil {
		return err
	}
	return reply(c, http.StatusOK, output)
}

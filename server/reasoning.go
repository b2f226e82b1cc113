package server

import "github.com/gin-gonic/gin"

// @ID			reasoning.list
// @Tags		reasoning
// @Success	200	{object}	reasoning.List
// @Router		/reasoning [get]
func (s *Server) listReasoning(c *gin.Context) error { return s.direct(c, "reasoning.list") }

// @ID			reasoning.show
// @Tags		reasoning
// @Success	200	{object}	reasoning.Record
// @Router		/reasoning/{id} [get]
func (s *Server) showReasoning(c *gin.Context) error { return s.direct(c, "reasoning.show") }

// @ID			reasoning.record
// @Tags		reasoning
// @Success	200	{object}	execution.Execution{output=reasoning.Record}
// @Router		/reasoning [post]
func (s *Server) recordReasoning(c *gin.Context) error { return s.write(c, "reasoning.record") }

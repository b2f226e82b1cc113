package server

import (
	"github.com/gin-gonic/gin"

	"github.com/majordomus/majordomus/internal/feature/advisor"
)

// @ID			advisor.list
// @Tags		advisors
// @Success	200	{object}	advisor.List
// @Router		/advisors [get]
func (s *Server) listAdvisors(c *gin.Context) error { return s.direct(c, "advisor.list") }

// @ID			advisor.consult
// @Tags		advisors
// @Success	200	{object}	execution.Execution{output=advisor.ConsultOutput}
// @Router		/advisors/consult [post]
func (s *Server) consult(c *gin.Context) error { return s.write(c, advisor.ConsultID) }

package server

import (
	"github.com/gin-gonic/gin"

	_ "github.com/majordomus/majordomus/internal/execution" // for swag
	"github.com/majordomus/majordomus/internal/feature/ruling"
	"github.com/majordomus/majordomus/internal/feature/verified"
)

// @ID			verify.run
// @Tags		evidence
// @Success	200	{object}	execution.Execution	"Everything is verified. The output is a Verified."
// @Router		/verify [post]
func (s *Server) runVerify(c *gin.Context) error { return s.write(c, verified.RunID) }

// @ID			evidence.accept
// @Tags		evidence
// @Success	200	{object}	execution.Execution
// @Router		/evidence/accept [post]
func (s *Server) acceptDefinition(c *gin.Context) error { return s.write(c, ruling.AcceptID) }

// @ID			evidence.retract
// @Tags		evidence
// @Success	200	{object}	execution.Execution
// @Router		/evidence/retract [post]
func (s *Server) retractRun(c *gin.Context) error { return s.write(c, ruling.RetractID) }

// @ID			evidence.forget
// @Tags		evidence
// @Success	200	{object}	execution.Execution
// @Router		/evidence/forget [post]
func (s *Server) forgetReads(c *gin.Context) error { return s.write(c, ruling.ForgetID) }

package server

import (
	"github.com/gin-gonic/gin"

	_ "github.com/majordomus/majordomus/internal/evidence" // for swag
	"github.com/majordomus/majordomus/internal/feature/verified"

	"github.com/majordomus/majordomus/internal/execution"
)

// @ID				reports.open
// @Summary		Open the report of a run elsewhere
// @Description	Needs the role reporter. Add to the report at least every 2 minutes, or it is lost.
// @Tags			reports
// @Param			report			body		execution.Report	true	"The run, as it starts."
// @Param			Idempotency-Key	header		string				false	"A repeat with this key returns the same report."
// @Success		200				{object}	execution.Receipt
// @Router			/reports [post]
func (s *Server) openReport(c *gin.Context) error {
	var opening execution.Report
	if err := bindBody(c, &opening, `{"capability": "command.test", "repository": {"content": "…"}}`); err != nil {
		return err
	}
	receipt, err := s.app.Engine.OpenReport(c.Request.Context(), opening, idempotencyKey(c))
	if err == nil {
		c.Header("Location", s.basePath+"executions/"+receipt.ID)
	}
	return answer(c, receipt, err)
}

// @ID				reports.add
// @Summary		Add to a report
// @Description	Only the report's own token can. What the server has already is skipped, so a batch is safe to repeat.
// @Tags			reports
// @Param			id		path		string					true	"The execution's id."
// @Param			batch	body		execution.ReportBatch	true	"Events and changed paths."
// @Success		200		{object}	execution.Receipt
// @Router			/reports/{id}/events [post]
func (s *Server) addToReport(c *gin.Context) error {
	var batch execution.ReportBatch
	if err := bindBody(c, &batch, `{"events_from": 0, "events": [{"type": "execution.log", "data": {"text": "ok\n"}}]}`); err != nil {
		return err
	}
	receipt, err := s.app.Engine.AddToReport(c.Request.Context(), c.Param("id"), batch)
	return answer(c, receipt, err)
}

// @ID				reports.finish
// @Summary		End a report
// @Description	Only the report's own token can. Repeating it is harmless.
// @Tags			reports
// @Param			id	path		string				true	"The execution's id."
// @Param			end	body		execution.ReportEnd	true	"How the run ended."
// @Success		200	{object}	execution.Receipt
// @Router			/reports/{id}/finish [post]
func (s *Server) finishReport(c *gin.Context) error {
	var end execution.ReportEnd
	if err := bindBody(c, &end, `{"state": "succeeded", "repository": {"undisturbed": true}}`); err != nil {
		return err
	}
	receipt, err := s.app.Engine.FinishReport(c.Request.Context(), c.Param("id"), end)
	return answer(c, receipt, err)
}

// @ID			executions.verified
// @Tags		executions
// @Success	200	{object}	evidence.Answer
// @Router		/verified [get]
func (s *Server) verified(c *gin.Context) error { return s.direct(c, verified.ID) }

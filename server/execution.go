package server

import (
	"math"
	"net/http"
	"net/url"
	"strconv"

	"github.com/gin-gonic/gin"

	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/executions"
)

// @ID				executions.start
// @Summary		Start an execution
// @Description	Input that fails the capability's schema starts nothing. An execution that has ended is answered with 200, however it ended.
// @Tags			executions
// @Param			request			body		execution.Request	true	"What to run."
// @Param			wait			query		string				false	"How long to wait for its end, such as 30s."
// @Param			Idempotency-Key	header		string				false	"A retry with the same key returns the same execution."
// @Success		200				{object}	execution.Execution	"It has ended."
// @Success		202				{object}	execution.Execution	"It is queued or running."
// @Failure		default			{object}	fault.Response
// @Header			200,202			{string}	Location			"The execution's URL."
// @Router			/executions [post]
func (s *Server) startExecution(c *gin.Context) error {
	values, err := query(c, "wait")
	if err != nil {
		return err
	}
	wait, err := executions.ParseWait(values.Get("wait"))
	if err != nil {
		return err
	}
	var request execution.Request
	if err := bindBody(c, &request, `{"capability": "command.test", "input": {}}, with no other field`); err != nil {
		return err
	}
	ctx := c.Request.Context()
	x, err := s.app.Engine.Start(ctx, request, idempotencyKey(c))
	if err == nil && wait > 0 {
		x, err = s.app.Engine.Wait(ctx, x.ID, wait)
	}
	if err != nil {
		return err
	}
	c.Header("Location", s.basePath+"executions/"+x.ID)
	if x.State.Final() {
		return reply(c, http.StatusOK, x)
	}
	return reply(c, http.StatusAccepted, x)
}

// @ID			executions.list
// @Tags		executions
// @Success	200	{object}	execution.List
// @Router		/executions [get]
func (s *Server) listExecutions(c *gin.Context) error { return s.direct(c, "executions.list") }

// @ID			executions.get
// @Tags		executions
// @Success	200	{object}	execution.Execution
// @Success	302	"A browser that asks for HTML is sent to the Cockpit."
// @Router		/executions/{id} [get]
func (s *Server) getExecution(c *gin.Context) error {
	if c.Request.URL.RawQuery != "" {
		return s.direct(c, "executions.get")
	}
	// The call that programs poll is answered with the stored JSON.
	document, err := s.app.Executions.Document(c.Request.Context(), c.Param("id"))
	if err == nil {
		sendJSON(c, http.StatusOK, append(document, '\n'))
	}
	return err
}

// openInCockpit sends a browser to an execution's page, where it can sign in.
func (s *Server) openInCockpit(c *gin.Context) {
	if c.FullPath() == "/executions/:id" && accepts(c, "text/html") {
		c.Redirect(http.StatusFound, s.basePath+"cockpit/executions/"+url.PathEscape(c.Param("id")))
		c.Abort()
	}
}

// @ID			executions.cancel
// @Tags		executions
// @Success	200	{object}	execution.Execution
// @Router		/executions/{id}/cancel [post]
func (s *Server) cancelExecution(c *gin.Context) error { return s.direct(c, "executions.cancel") }

// @ID				executions.download
// @Summary		Download an execution's log
// @Description	The log's exact bytes so far, both streams in the order in which they were read.
// @Tags			executions
// @Produce		plain
// @Param			id		path		string	true	"The execution's id."
// @Param			offset	query		int		false	"The byte to start at."
// @Success		200		{string}	string
// @Router			/executions/{id}/log [get]
func (s *Server) executionLog(c *gin.Context) error {
	values, err := query(c, "offset")
	if err != nil {
		return err
	}
	offset, err := number("offset", values.Get("offset"), 0, 0, math.MaxInt64)
	if err != nil {
		return err
	}
	log, err := s.app.Engine.OpenLog(c.Request.Context(), c.Param("id"))
	if err != nil {
		return err
	}
	c.Header("Content-Type", "text/plain; charset=utf-8")
	c.Header("Content-Length", strconv.FormatInt(max(0, log.Execution().LogBytes-offset), 10))
	return log.Copy(c.Request.Context(), c.Writer, offset)
}

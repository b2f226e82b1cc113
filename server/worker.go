package server

import (
	"github.com/gin-gonic/gin"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/dispatch"
)

// @ID			queues.list
// @Tags		workers
// @Success	200	{object}	dispatch.List
// @Router		/queues [get]
func (s *Server) listQueues(c *gin.Context) error { return s.direct(c, dispatch.ListID) }

// @ID				reports.assignment
// @Summary		Read what a worker is to run
// @Description	Needs the role worker. An execution that has started or ended is refused. Open its report with `assignment` to start it.
// @Tags			workers
// @Param			id	path		string	true	"The execution's id."
// @Success		200	{object}	execution.Assignment
// @Router			/reports/{id}/assignment [get]
func (s *Server) assignment(c *gin.Context) error {
	assignment, err := s.app.Engine.Assignment(c.Request.Context(), c.Param("id"))
	return answer(c, assignment, err)
}

// @ID				reports.decline
// @Summary		Fail an execution that a worker cannot start
// @Description	Needs the role worker. One that has started is left as it is.
// @Tags			workers
// @Param			id	path		string		true	"The execution's id."
// @Param			why	body		fault.Error	true	"Why it cannot."
// @Success		200	{object}	execution.Receipt
// @Router			/reports/{id}/decline [post]
func (s *Server) decline(c *gin.Context) error {
	var why fault.Error
	if err := bindBody(c, &why, `{"code": "not_found", "message": "the commit cannot be fetched"}`); err != nil {
		return err
	}
	receipt, err := s.app.Engine.Decline(c.Request.Context(), c.Param("id"), why)
	return answer(c, receipt, err)
}

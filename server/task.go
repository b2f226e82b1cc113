package server

import (
	"github.com/gin-gonic/gin"

	"github.com/majordomus/majordomus/internal/feature/ledger"
	"github.com/majordomus/majordomus/internal/feature/task"
)

// @ID			task.start
// @Tags		tasks
// @Success	200	{object}	execution.Execution{output=task.Scoped}
// @Router		/tasks [post]
func (s *Server) startTask(c *gin.Context) error { return s.write(c, task.StartID) }

// @ID			task.list
// @Tags		tasks
// @Success	200	{object}	task.List
// @Router		/tasks [get]
func (s *Server) listTasks(c *gin.Context) error { return s.direct(c, "task.list") }

// @ID			task.show
// @Tags		tasks
// @Success	200	{object}	task.Detail
// @Router		/tasks/{task_id} [get]
func (s *Server) showTask(c *gin.Context) error { return s.direct(c, "task.show") }

// @ID			task.check
// @Tags		tasks
// @Success	200	{object}	task.Contract
// @Router		/tasks/{task_id}/check [get]
func (s *Server) checkTask(c *gin.Context) error { return s.direct(c, task.CheckID) }

// @ID			task.checkpoint
// @Tags		tasks
// @Success	200	{object}	execution.Execution{output=task.Note}
// @Router		/tasks/{task_id}/checkpoint [post]
func (s *Server) checkpointTask(c *gin.Context) error { return s.write(c, "task.checkpoint") }

// @ID			task.handover
// @Tags		tasks
// @Success	200	{object}	execution.Execution{output=task.Note}
// @Router		/tasks/{task_id}/handover [post]
func (s *Server) handTaskOver(c *gin.Context) error { return s.write(c, task.HandoverID) }

// @ID			task.scope
// @Tags		tasks
// @Success	200	{object}	execution.Execution{output=task.Scoped}
// @Router		/tasks/{task_id}/scope [post]
func (s *Server) widenTask(c *gin.Context) error { return s.write(c, "task.scope") }

// @ID			task.finish
// @Tags		tasks
// @Success	200	{object}	execution.Execution{output=task.Contract}
// @Router		/tasks/{task_id}/finish [post]
func (s *Server) finishTask(c *gin.Context) error { return s.write(c, task.FinishID) }

// @ID			task.note
// @Tags		tasks
// @Success	200	{object}	task.Text
// @Router		/notes/{name} [get]
func (s *Server) readNote(c *gin.Context) error { return s.direct(c, "task.note") }

// @ID			task.resolve
// @Tags		tasks
// @Success	200	{object}	task.Resolved
// @Router		/handover [get]
func (s *Server) resolveHandover(c *gin.Context) error { return s.direct(c, task.ResolveID) }

// @ID			decision.record
// @Tags		tasks
// @Success	200	{object}	execution.Execution{output=task.Decision}
// @Router		/decisions [post]
func (s *Server) recordDecision(c *gin.Context) error { return s.write(c, "decision.record") }

// @ID			decision.list
// @Tags		tasks
// @Success	200	{object}	task.Decisions
// @Router		/decisions [get]
func (s *Server) listDecisions(c *gin.Context) error { return s.direct(c, "decision.list") }

// @ID			question.open
// @Tags		tasks
// @Success	200	{object}	execution.Execution{output=task.Question}
// @Router		/questions [post]
func (s *Server) openQuestion(c *gin.Context) error { return s.write(c, "question.open") }

// @ID			question.resolve
// @Tags		tasks
// @Success	200	{object}	execution.Execution{output=task.Question}
// @Router		/questions/{id}/resolve [post]
func (s *Server) resolveQuestion(c *gin.Context) error { return s.write(c, "question.resolve") }

// @ID			question.list
// @Tags		tasks
// @Success	200	{object}	task.Questions
// @Router		/questions [get]
func (s *Server) listQuestions(c *gin.Context) error { return s.direct(c, "question.list") }

// @ID			ledger.import_notes
// @Tags		ledger
// @Param		notes	body		ledger.Notes	true	"The files, each with its name."
// @Success	200		{object}	execution.Execution{output=ledger.NotesOutput}
// @Router		/ledger/notes [post]
func (s *Server) importNotes(c *gin.Context) error {
	var notes ledger.Notes
	if err := bindBody(c, &notes, `{"notes": [{"name": "….md", "body": "…"}]}`); err != nil {
		return err
	}
	x, err := s.app.Ledger.ImportNotes(c.Request.Context(), notes)
	if err != nil {
		return err
	}
	return s.replyWithResult(c, x.ID)
}

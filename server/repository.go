package server

import "github.com/gin-gonic/gin"

// @ID			repository.status
// @Tags		repository
// @Success	200	{object}	execution.RepositoryStatus
// @Router		/repository [get]
func (s *Server) repository(c *gin.Context) error { return s.direct(c, "repository.status") }

// @ID			repository.sync
// @Tags		repository
// @Success	200	{object}	execution.Execution
// @Router		/repository/sync [post]
func (s *Server) syncRepository(c *gin.Context) error { return s.write(c, "repository.sync") }

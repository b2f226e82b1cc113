package server

import (
	"context"
	"io"
	"strconv"

	"github.com/gin-gonic/gin"
)

// @ID				backup
// @Summary		Download a backup
// @Description	Needs the role admin. It is a SQLite file that holds everything acknowledged before the request, and `majordomus restore` reads it. Backups take turns: one waits until the last has been downloaded.
// @Tags			server
// @Produce		application/vnd.sqlite3
// @Success		200	{string}	string
// @Router			/backup [get]
func (s *Server) backup(c *gin.Context) error {
	file, err := s.app.Backup(c.Request.Context())
	if err != nil {
		return err
	}
	defer file.Close()
	info, err := file.Stat()
	if err != nil {
		return err
	}
	s.audit(c, "backup taken", "bytes", info.Size())
	// A revoked token stops the download too.
	stopWatching := context.AfterFunc(c.Request.Context(), func() { _ = file.Close() })
	defer stopWatching()
	c.Header("Content-Type", "application/vnd.sqlite3")
	c.Header("Content-Length", strconv.FormatInt(info.Size(), 10))
	c.Header("Content-Disposition", `attachment; filename="majordomus-backup.db"`)
	_, err = io.Copy(c.Writer, file)
	return err
}

package server

import (
	"bufio"
	"bytes"
	"cmp"
	"math"
	"net/http"
	"strconv"

	"github.com/gin-gonic/gin"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/ledger"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

const (
	jsonLines   = "application/x-ndjson"
	writeBuffer = 64 << 10
)

// @ID				history
// @Summary		Tell the history
// @Description	The newest ledger lines that match, oldest first. The answer is streamed, so it has no limit on its size.
// @Tags			ledger
// @Param			limit	query		int		false	"How many of the newest. 0 is all."	default(20)	minimum(0)
// @Param			all		query		bool	false	"Every line that matches."
// @Param			cursor	query		string	false	"The next_cursor of the newer page."
// @Param			format	query		string	false	"jsonl gives the lines verbatim, and the rest in headers."	Enums(json, jsonl)
// @Success		200		{object}	ledger.History
// @Header			200		{boolean}	Majordomus-More		"Older lines match too."
// @Header			200		{integer}	Majordomus-Damaged	"How many damaged lines nobody has acknowledged."
// @Router			/history [get]
func (s *Server) history(c *gin.Context) error {
	values, err := query(c, "task", "event", "since", "until", "limit", "all", "cursor", "format")
	if err != nil {
		return err
	}
	limit, err := number("limit", values.Get("limit"), 0, ledger.DefaultLimit, math.MaxInt32)
	if err != nil {
		return err
	}
	all, err := strconv.ParseBool(cmp.Or(values.Get("all"), strconv.FormatBool(values.Has("all"))))
	format := cmp.Or(values.Get("format"), "json")
	if err != nil || (format != "json" && format != "jsonl") {
		return fault.New(fault.InvalidInput, "all or format has a value that it cannot have").Suggest("all is true or false, and format is json or jsonl.")
	}
	selection, err := s.app.Ledger.Select(c.Request.Context(), ledger.Filter{
		Task: values.Get("task"), Event: values.Get("event"), Since: values.Get("since"), Until: values.Get("until"),
		Limit: new(int(limit)), All: all, Cursor: values.Get("cursor"),
	})
	if err != nil {
		return err
	}
	c.Header("Majordomus-More", strconv.FormatBool(selection.More))
	c.Header("Majordomus-Damaged", strconv.Itoa(selection.Damaged))
	if format == "jsonl" {
		return streamLines(c, selection)
	}
	return streamHistory(c, selection)
}

func streamLines(c *gin.Context, selection *ledger.Selection) error {
	c.Header("Content-Type", jsonLines)
	out := bufio.NewWriterSize(c.Writer, writeBuffer)
	err := selection.Each(c.Request.Context(), func(line []byte) error {
		_, _ = out.Write(line) // the next write repeats its error
		return out.WriteByte('\n')
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

// streamHistory writes a ledger.History an item at a time.
func streamHistory(c *gin.Context, selection *ledger.Selection) error {
	frame, err := plainjson.Marshal(selection.Summary())
	if err != nil {
		return err
	}
	items := bytes.IndexByte(frame, ']') // the summary's first list is its empty items, where ours go
	c.Header("Content-Type", jsonType)
	out := bufio.NewWriterSize(c.Writer, writeBuffer)
	_, _ = out.Write(frame[:items]) // a later write repeats any error
	separator := ""
	err = selection.Each(c.Request.Context(), func(line []byte) error {
		item, err := ledger.Describe(line)
		if err != nil {
			return err
		}
		encoded, err := plainjson.Marshal(item)
		if err != nil {
			return err
		}
		_, _ = out.WriteString(separator)
		separator = ","
		_, err = out.Write(encoded)
		return err
	})
	if err != nil {
		return err
	}
	_, _ = out.Write(append(frame[items:], '\n'))
	return out.Flush()
}

// @ID				ledger.export
// @Summary		Export the ledger
// @Description	Every line's exact bytes, in order of arrival.
// @Tags			ledger
// @Produce		application/x-ndjson
// @Success		200	{string}	string
// @Header			200	{integer}	Majordomus-Lines	"How many lines follow."
// @Router			/ledger [get]
func (s *Server) exportLedger(c *gin.Context) error {
	if _, err := query(c); err != nil {
		return err
	}
	size, lines, err := s.app.Ledger.Export(c.Request.Context())
	if err != nil {
		return err
	}
	c.Header("Majordomus-Lines", strconv.FormatInt(size, 10))
	return streamLines(c, lines)
}

// @ID			ledger.import
// @Tags		ledger
// @Accept		application/x-ndjson
// @Param		source	query		string				false	"The name of the file, kept beside its damaged lines."
// @Param		file	body		string				true	"A ledger file of up to 2 GiB. With curl, use --data-binary or -T: -d drops the line ends."
// @Success	200		{object}	execution.Execution	"Its output has imported, duplicates and damaged."
// @Router		/ledger [post]
func (s *Server) importLedger(c *gin.Context) error {
	values, err := query(c, "source")
	if err != nil {
		return err
	}
	source := cmp.Or(values.Get("source"), "the upload")
	x, err := s.app.Ledger.Import(c.Request.Context(), ledger.Upload{
		Source: source, Files: []ledger.File{{Source: source, Reader: c.Request.Body}}, Size: c.Request.ContentLength,
	})
	if err != nil {
		return err
	}
	if err = s.replyWithResult(c, x.ID); err != nil {
		cutBodyShort(c) // an import that was cancelled may still be blocked in a read
	}
	return err
}

// @ID			ledger.damaged
// @Tags		ledger
// @Success	200	{object}	ledger.DamageList
// @Router		/ledger/damaged [get]
func (s *Server) listDamage(c *gin.Context) error { return s.direct(c, "ledger.damaged") }

// @ID				ledger.salvage
// @Summary		Download a damaged line
// @Description	Its exact bytes, or the first 8 MiB of a longer one.
// @Tags			ledger
// @Produce		octet-stream
// @Param			id	path		int	true	"The damaged line's id."
// @Success		200	{string}	string
// @Router			/ledger/damaged/{id} [get]
func (s *Server) damagedBytes(c *gin.Context) error {
	id, _ := strconv.ParseInt(c.Param("id"), 10, 64) // no line has the id 0
	line, err := s.app.Ledger.DamagedBytes(c.Request.Context(), id)
	if err == nil {
		c.Data(http.StatusOK, "application/octet-stream", line)
	}
	return err
}

// @ID			ledger.acknowledge
// @Tags		ledger
// @Success	200	{object}	execution.Execution
// @Router		/ledger/acknowledge [post]
func (s *Server) acknowledgeDamage(c *gin.Context) error { return s.write(c, "ledger.acknowledge") }

package server

import (
	"bytes"
	"cmp"
	"net/http"
	"net/url"
	"regexp"
	"strings"

	"github.com/gin-gonic/gin"
	"github.com/swaggest/swgui/v5/static"
	ginswagger "github.com/swaggo/gin-swagger"
	"github.com/vearutop/statigz"
	"golang.org/x/net/webdav"
)

const (
	swaggerPage   = "index.html"
	swaggerScript = "swagger-initializer.js"
)

// gin-swagger starts Swagger UI with an inline script, which our content security
// policy forbids. So that script is served as a file of its own.
var inlineScript = regexp.MustCompile(`(?s)<script>(.*?)</script>`)

// swaggerUI serves gin-swagger's page, and Swagger UI's files from a gzipped set that has no source maps.
type swaggerUI struct {
	page  gin.HandlerFunc
	files *statigz.Server
}

func newSwaggerUI() swaggerUI {
	// The URL is relative, so it holds under any base path.
	config := &ginswagger.Config{URL: "../openapi.json", Title: "Majordomus API", DocExpansion: "list", DeepLinking: true, DefaultModelsExpandDepth: 1}
	return swaggerUI{page: ginswagger.CustomWrapHandler(config, &webdav.Handler{}), files: statigz.FileServer(static.FS)}
}

func (u swaggerUI) serve(c *gin.Context) error {
	name := cmp.Or(strings.TrimPrefix(c.Param("path"), "/"), swaggerPage)
	c.Header("Content-Security-Policy", contentSecurityPolicy)
	switch file := requestFor(c, name); {
	case name == swaggerPage:
		page := inlineScript.ReplaceAll(u.render(c), []byte(`<script src="./`+swaggerScript+`"></script>`))
		c.Data(http.StatusOK, "text/html; charset=utf-8", page)
	case name == swaggerScript:
		c.Data(http.StatusOK, "text/javascript; charset=utf-8", inlineScript.FindSubmatch(u.render(c))[1])
	case u.files.Found(file):
		u.files.ServeHTTP(c.Writer, file)
	default:
		return noRoute(c)
	}
	return nil
}

// requestFor returns a copy of the request whose path is only the file's name, with no base path.
func requestFor(c *gin.Context, name string) *http.Request {
	request := c.Request.Clone(c.Request.Context())
	request.URL = &url.URL{Path: "/" + name}
	request.RequestURI = request.URL.Path
	return request
}

// render returns gin-swagger's page, and sends nothing.
func (u swaggerUI) render(c *gin.Context) []byte {
	page := &heldBack{ResponseWriter: c.Writer, header: http.Header{}}
	aside := c.Copy()
	aside.Writer, aside.Request = page, requestFor(c, swaggerPage)
	u.page(aside)
	return page.body.Bytes()
}

type heldBack struct {
	gin.ResponseWriter
	header http.Header
	body   bytes.Buffer
}

func (h *heldBack) Header() http.Header            { return h.header }
func (h *heldBack) Write(data []byte) (int, error) { return h.body.Write(data) }

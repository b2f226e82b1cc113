package server

import (
	"bytes"
	"cmp"
	"context"
	"io/fs"
	"net/http"
	"net/url"
	"os"
	"regexp"
	"strings"

	"github.com/gin-gonic/gin"
	swaggerfiles "github.com/swaggo/files/v2"
	ginswagger "github.com/swaggo/gin-swagger"
	"golang.org/x/net/webdav"
)

const (
	swaggerPage   = "index.html"
	swaggerScript = "swagger-initializer.js"
)

// gin-swagger starts Swagger UI with an inline script, which our content security
// policy forbids. So that script is served as a file of its own.
var inlineScript = regexp.MustCompile(`(?s)<script>(.*?)</script>`)

// swaggerUI serves gin-swagger's page over the embedded files.
type swaggerUI struct{ handler gin.HandlerFunc }

func newSwaggerUI() swaggerUI {
	files := &webdav.Handler{FileSystem: readOnlyFiles{http.FS(swaggerfiles.FS)}, LockSystem: webdav.NewMemLS()}
	// The URL is relative, so it holds under any base path.
	config := &ginswagger.Config{URL: "../openapi.json", Title: "Majordomus API", DocExpansion: "list", DeepLinking: true, DefaultModelsExpandDepth: 1}
	return swaggerUI{ginswagger.CustomWrapHandler(config, files)}
}

func (u swaggerUI) serve(c *gin.Context) error {
	name := cmp.Or(strings.TrimPrefix(c.Param("path"), "/"), swaggerPage)
	if _, err := fs.Stat(swaggerfiles.FS, name); err != nil {
		return noRoute(c)
	}
	c.Header("Content-Security-Policy", contentSecurityPolicy)
	switch name {
	case swaggerPage:
		page := inlineScript.ReplaceAll(u.render(c), []byte(`<script src="./`+swaggerScript+`"></script>`))
		c.Data(http.StatusOK, "text/html; charset=utf-8", page)
	case swaggerScript:
		script := inlineScript.FindSubmatch(u.render(c))[1]
		c.Header("Content-Type", "text/javascript; charset=utf-8")
		_, err := c.Writer.Write(script)
		return err
	default:
		u.ask(c, name)
	}
	return nil
}

// ask hides the request's own path from gin-swagger, which would keep the first
// prefix that it sees, although a proxy may strip the base path or pass it on.
func (u swaggerUI) ask(c *gin.Context, name string) {
	c.Request = c.Request.Clone(c.Request.Context())
	c.Request.URL = &url.URL{Path: "/" + name}
	c.Request.RequestURI = c.Request.URL.Path
	u.handler(c)
}

// render returns gin-swagger's page, and sends nothing.
func (u swaggerUI) render(c *gin.Context) []byte {
	page := &heldBack{ResponseWriter: c.Writer}
	aside := c.Copy()
	aside.Writer = page
	u.ask(aside, swaggerPage)
	return page.body.Bytes()
}

type heldBack struct {
	gin.ResponseWriter
	body bytes.Buffer
}

func (h *heldBack) Write(data []byte) (int, error) { return h.body.Write(data) }

// readOnlyFiles offers files as WebDAV does, which is how gin-swagger takes them.
type readOnlyFiles struct{ files http.FileSystem }

func (r readOnlyFiles) OpenFile(_ context.Context, name string, _ int, _ os.FileMode) (webdav.File, error) {
	file, err := r.files.Open(name)
	return readOnlyFile{file}, err
}

func (r readOnlyFiles) Stat(_ context.Context, name string) (os.FileInfo, error) {
	file, err := r.files.Open(name)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	return file.Stat()
}

func (readOnlyFiles) Mkdir(context.Context, string, os.FileMode) error { return fs.ErrPermission }
func (readOnlyFiles) RemoveAll(context.Context, string) error          { return fs.ErrPermission }
func (readOnlyFiles) Rename(context.Context, string, string) error     { return fs.ErrPermission }

type readOnlyFile struct{ http.File }

func (readOnlyFile) Write([]byte) (int, error) { return 0, fs.ErrPermission }

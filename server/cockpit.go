package server

import (
	"bytes"
	"html"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"
	"sync"

	"github.com/gin-gonic/gin"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/web"
)

const (
	cockpitPage   = "index.html"
	cockpitAssets = "assets/"
	cockpitBase   = `<base href="/cockpit/"`

	contentSecurityPolicy = "default-src 'self'; img-src 'self' data:; style-src 'self' 'unsafe-inline'; " +
		"object-src 'none'; base-uri 'self'; form-action 'self'; frame-ancestors 'none'"
)

// cockpit serves the embedded web application.
type cockpit struct {
	files    fs.FS
	basePath string
	gzipped  sync.Map // file name → []byte
}

func newCockpit(basePath string) *cockpit { return &cockpit{files: web.Dist(), basePath: basePath} }

func (k *cockpit) serve(c *gin.Context) error {
	name := strings.TrimPrefix(c.Param("path"), "/")
	content, err := fs.ReadFile(k.files, name)
	caching := "no-cache"
	switch isAsset := strings.HasPrefix(name, cockpitAssets); {
	case isAsset && err != nil:
		return fault.New(fault.NotFound, "the Cockpit has no file %.200q", name).Suggest("Reload the page: the server may have been upgraded.")
	case isAsset:
		caching = "public, max-age=31536000, immutable" // its name holds its hash
	case err != nil || name == cockpitPage:
		// Every other path is a view, which the page itself works out.
		name = cockpitPage
		if content, err = fs.ReadFile(k.files, name); err != nil {
			return err
		}
		content = bytes.Replace(content, []byte(cockpitBase), []byte(`<base href="`+html.EscapeString(k.basePath)+`cockpit/"`), 1)
	}

	c.Header("Cache-Control", caching)
	c.Header("Content-Security-Policy", contentSecurityPolicy)
	c.Header("Vary", "Accept-Encoding")
	if acceptsGzip(c) {
		c.Header("Content-Encoding", "gzip")
		content = k.compress(name, content)
	}
	c.Data(http.StatusOK, mime.TypeByExtension(path.Ext(name)), content)
	return nil
}

func (k *cockpit) compress(name string, content []byte) []byte {
	if known, ok := k.gzipped.Load(name); ok {
		return known.([]byte)
	}
	small := zipped(content)
	k.gzipped.Store(name, small)
	return small
}

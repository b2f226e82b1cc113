package server

import (
	"cmp"
	"io/fs"
	"mime"
	"net/http"
	"path"
	"strings"

	"github.com/gin-gonic/gin"
	swaggerfiles "github.com/swaggo/files/v2"

	"github.com/majordomus/majordomus/docs"
)

func openAPIJSON(c *gin.Context) { c.Data(http.StatusOK, jsonType, docs.OpenAPIJSON) }

func openAPIYAML(c *gin.Context) {
	c.Data(http.StatusOK, "application/yaml; charset=utf-8", docs.OpenAPIYAML)
}

// swaggerSettings takes the place of Swagger UI's own. Its URL is relative, so
// it holds under any base path.
const swaggerSettings = `window.onload = () => {
  document.title = "Majordomus API";
  SwaggerUIBundle({
    url: new URL("../openapi.json", location.href).href,
    dom_id: "#swagger-ui",
    deepLinking: true,
    validatorUrl: null,
  });
};
`

func swaggerUI(c *gin.Context) error {
	name := cmp.Or(strings.TrimPrefix(c.Param("path"), "/"), "index.html")
	content, err := fs.ReadFile(swaggerfiles.FS, name)
	if err != nil {
		return noRoute(c)
	}
	if name == "swagger-initializer.js" {
		content = []byte(swaggerSettings)
	}
	c.Header("Content-Security-Policy", contentSecurityPolicy)
	c.Data(http.StatusOK, mime.TypeByExtension(path.Ext(name)), content)
	return nil
}

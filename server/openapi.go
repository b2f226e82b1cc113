package server

import (
	"cmp"
	"net/http"
	"path"

	"github.com/gin-gonic/gin"
	swaggerfiles "github.com/swaggo/files"
	ginswagger "github.com/swaggo/gin-swagger"

	"github.com/majordomus/majordomus/docs"
)

func openAPIJSON(c *gin.Context) {
	c.Data(http.StatusOK, jsonType, docs.OpenAPIJSON)
}

func openAPIYAML(c *gin.Context) {
	c.Data(http.StatusOK, "application/yaml; charset=utf-8", docs.OpenAPIYAML)
}

func swaggerUI() gin.HandlerFunc {
	// A relative URL holds under any base path.
	page := ginswagger.CustomWrapHandler(&ginswagger.Config{
		URL: "../openapi.json", Title: "Majordomus API", DocExpansion: "list", DeepLinking: true, DefaultModelsExpandDepth: 1,
	}, swaggerfiles.Handler)
	return func(c *gin.Context) {
		// The library goes by RequestURI, and keeps the folder of its first request for good.
		_, file := path.Split(c.Param("path"))
		c.Request.RequestURI = "/swagger/" + cmp.Or(file, "index.html")
		c.Header("X-Frame-Options", "DENY")
		page(c)
	}
}

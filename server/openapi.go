package server

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/majordomus/majordomus/docs"
)

func openAPIJSON(c *gin.Context) { c.Data(http.StatusOK, jsonType, docs.OpenAPIJSON) }

func openAPIYAML(c *gin.Context) {
	c.Data(http.StatusOK, "application/yaml; charset=utf-8", docs.OpenAPIYAML)
}

func configSchema(c *gin.Context) { c.Data(http.StatusOK, jsonType, docs.ConfigSchema) }

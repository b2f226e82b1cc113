package server

import (
	"net/url"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/majordomus/majordomus/internal/fault"
)

// guard keeps web pages out of a server that trusts local programs.
func (s *Server) guard(c *gin.Context) {
	c.Header("X-Content-Type-Options", "nosniff")
	if err := checkBrowser(c); err != nil {
		s.fail(c, err)
	}
}

func checkBrowser(c *gin.Context) error {
	// A page whose own name was made to point here still sends that name.
	host := url.URL{Host: c.Request.Host}
	if !isLoopback(host.Hostname()) {
		return fault.New(fault.Forbidden, "this server answers only to a loopback name, not to %.100q", c.Request.Host).
			Suggest("Use localhost or 127.0.0.1 in the URL.")
	}
	if origin := c.GetHeader("Origin"); origin != "" {
		if page, err := url.Parse(origin); err != nil || !strings.EqualFold(page.Host, c.Request.Host) {
			return fault.New(fault.Forbidden, "a page from %.100q may not call this server", origin).
				Suggest("Use the Cockpit, or a program that is not a browser.")
		}
	}
	// A script or image tag sends no Origin. A link from another site is welcome.
	if site := c.GetHeader("Sec-Fetch-Site"); (site == "cross-site" || site == "same-site") && c.GetHeader("Sec-Fetch-Dest") != "document" {
		return fault.New(fault.Forbidden, "a page from another site may not load from this server").Suggest("Open the link by itself.")
	}
	return nil
}

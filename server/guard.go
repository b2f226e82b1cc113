package server

import (
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/majordomus/majordomus/internal/fault"
)

// proxyHeaders are what proxies add to a request.
var proxyHeaders = []string{"Forwarded", "Via", "X-Forwarded-For", "X-Forwarded-Host", "X-Forwarded-Proto", "X-Real-Ip"}

// guard refuses requests from other sites' pages. If the server asks for no token, it lets in only local programs.
func (s *Server) guard(c *gin.Context) error {
	c.Header("X-Content-Type-Options", "nosniff")
	c.Header("Cache-Control", "no-store")
	if !s.app.Keyring.Required() {
		if err := checkLocal(c); err != nil {
			return err
		}
	}
	if origin := c.GetHeader("Origin"); origin != "" && !s.isOwnPage(c, origin) {
		return fault.New(fault.Forbidden, "a page from %.100q may not call this server", origin).
			Suggest("Use the Cockpit, or a program that is not a browser. Behind a proxy, start the server with --public-url.")
	}
	// A script or image tag sends no Origin. A link from another site is welcome.
	from := c.GetHeader("Sec-Fetch-Site")
	fromOtherSite := from == "cross-site" || from == "same-site"
	if fromOtherSite && c.GetHeader("Sec-Fetch-Dest") != "document" {
		return fault.New(fault.Forbidden, "a page from another site may not load from this server").Suggest("Open the link by itself.")
	}
	return nil
}

func checkLocal(c *gin.Context) error {
	if slices.ContainsFunc(proxyHeaders, func(name string) bool { return c.Request.Header[name] != nil }) {
		return fault.New(fault.Forbidden, "this request came through a proxy, and this server has no authentication").
			Suggest("Start the server with --auth.")
	}
	// Against DNS rebinding: a page whose host name now resolves to loopback still sends that name as Host.
	if host := (url.URL{Host: c.Request.Host}); !isLoopback(host.Hostname()) {
		return fault.New(fault.Forbidden, "without authentication, this server answers only to a loopback name, not to %.100q", c.Request.Host).
			Suggest("Use localhost or 127.0.0.1 in the URL, or start the server with --auth.")
	}
	return nil
}

func (s *Server) isOwnPage(c *gin.Context, origin string) bool {
	page, err := url.Parse(origin)
	return err == nil && (strings.EqualFold(page.Host, c.Request.Host) ||
		(s.public != nil && page.Scheme == s.public.Scheme && strings.EqualFold(page.Host, s.public.Host)))
}

// checkIntent refuses a change that a cookie alone asks for. Another site's page
// can make a browser send the cookie, but neither our Origin nor a header of its choice.
func checkIntent(c *gin.Context) error {
	method := c.Request.Method
	if method == http.MethodGet || method == http.MethodHead || c.GetHeader("Origin") != "" || c.GetHeader("Majordomus-Client") != "" {
		return nil
	}
	return fault.New(fault.Forbidden, "a change that is signed in by a cookie must come from this server's own pages").
		Suggest("Send a token as `Authorization: Bearer …`.")
}

package server

import (
	"net/http"
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/gin-gonic/gin"

	"github.com/majordomus/majordomus/internal/fault"
)

var publicPath = regexp.MustCompile(`^(/[\w~-][\w.~-]*)*/?$`)

// ParsePublicURL reads the address at which people reach the server through a proxy.
func ParsePublicURL(text string) (*url.URL, error) {
	public, err := url.Parse(strings.TrimSpace(text))
	if err != nil || (public.Scheme != "http" && public.Scheme != "https") || public.Host == "" ||
		public.User != nil || public.RawQuery != "" || public.Fragment != "" || !publicPath.MatchString(public.EscapedPath()) {
		return nil, fault.New(fault.InvalidInput, "--public-url is not a plain http or https URL").Suggest("Write it like https://example.com/tools/majordomus.")
	}
	// Browsers leave the usual port out of an Origin.
	public.Host = strings.TrimSuffix(public.Host, map[string]string{"http": ":80", "https": ":443"}[public.Scheme])
	public.Path = strings.TrimSuffix(public.Path, "/") + "/"
	return public, nil
}

// underBasePath serves the routes below the base path as well as at the root,
// so a proxy may strip that path or pass it on.
func (s *Server) underBasePath(router *gin.Engine) http.Handler {
	prefix := strings.TrimSuffix(s.basePath, "/")
	shadowsRoute := slices.ContainsFunc(router.Routes(), func(route gin.RouteInfo) bool { return strings.HasPrefix(route.Path+"/", s.basePath) })
	if shadowsRoute {
		return router
	}
	stripped := http.StripPrefix(prefix, router)
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		switch {
		case r.URL.Path == prefix:
			http.Redirect(w, r, s.basePath, http.StatusFound)
		case strings.HasPrefix(r.URL.Path, s.basePath):
			stripped.ServeHTTP(w, r)
		default:
			router.ServeHTTP(w, r)
		}
	})
}

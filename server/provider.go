package server

import (
	"cmp"
	"html/template"
	"net/http"
	"strings"
	"time"

	"github.com/gin-gonic/gin"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/people"
	"github.com/majordomus/majordomus/internal/feature/tokens"
)

// attemptLife is how long a person has at the provider's pages.
const attemptLife = 15 * time.Minute

// Provider says where people sign in.
type Provider struct {
	// The provider's host. Absent if the server has no provider.
	Name string `json:"name,omitempty" example:"id.example.com"`
	// Where to send a browser. Its parameter `return` takes the path of a Cockpit page.
	URL string `json:"url,omitempty"`
} // @name Provider

// @ID				session.provider
// @Summary		Say where people sign in
// @Description	Needs no token.
// @Tags			session
// @Success		200	{object}	Provider
// @Router			/session/provider [get]
func (s *Server) showProvider(c *gin.Context) error {
	var offer Provider
	if provider := s.app.People; provider != nil {
		offer = Provider{Name: provider.Name(), URL: provider.StartURL()}
	}
	return reply(c, http.StatusOK, offer)
}

func (s *Server) requireProvider(*gin.Context) error {
	if s.app.People == nil {
		return fault.New(fault.NotFound, "this server has no provider for people to sign in through").Suggest("Ask an admin for a token.")
	}
	return nil
}

func (s *Server) leaveForProvider(c *gin.Context) error {
	attempt := people.NewAttempt(c.Query("return"))
	address, err := s.app.People.Begin(c.Request.Context(), attempt)
	if err != nil {
		return err
	}
	s.setPersonCookie(c, s.attemptCookie(attempt.State), attempt.Encode(), attemptLife)
	c.Redirect(http.StatusFound, address)
	return nil
}

func (s *Server) returnFromProvider(c *gin.Context) error {
	ctx, name := c.Request.Context(), s.attemptCookie(c.Query("state"))
	kept, _ := c.Cookie(name) // with none, no state matches
	attempt := people.DecodeAttempt(kept)
	if kept != "" {
		s.setPersonCookie(c, name, "", -time.Second)
	}
	person, err := s.app.People.Finish(ctx, attempt, c.Request.URL.Query())
	if err != nil {
		return err
	}
	cookie, signIn, err := s.app.Keyring.Admit(ctx, person, c.RemoteIP())
	if err != nil {
		s.app.Logger.Warn("a person was refused", "subject", person.Subject, "names", person.Names)
		return err
	}
	s.app.Logger.Info("signed in", "name", signIn.Name, "role", signIn.Role, "from", c.RemoteIP())
	s.setPersonCookie(c, s.cookieName, cookie, tokens.BrowserLife)
	// Not c.Redirect: it resolves ".." even in a URL's fragment, which could lead out of the Cockpit.
	c.Header("Location", s.basePath+"cockpit"+attempt.Page())
	c.Status(http.StatusSeeOther)
	return nil
}

// attemptCookie gives each attempt its own cookie, so that two tabs can sign in at once.
func (s *Server) attemptCookie(state string) string { return s.cookieName + "_" + state }

func (s *Server) setPersonCookie(c *gin.Context, name, value string, life time.Duration) {
	http.SetCookie(c.Writer, &http.Cookie{
		Name: name, Value: value, Path: s.basePath, MaxAge: int(life.Seconds()), HttpOnly: true, SameSite: http.SameSiteLaxMode,
		Secure: strings.HasPrefix(s.app.People.StartURL(), "https:"),
	})
}

var refusalPage = template.Must(template.New("").Parse(`<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="color-scheme" content="light dark">
<title>Not signed in · Majordomus</title>
<style>
main { max-width: 26rem; margin: 14vh auto; padding: 0 1rem; font: 14px/1.5 system-ui, sans-serif; overflow-wrap: anywhere }
h1 { font-size: 18px }
p::first-letter { text-transform: uppercase }
</style>
<main>
<h1>You are not signed in</h1>
<p role="alert">{{.Fault.Message}}.</p>
<p>{{.Fault.Suggestion}}</p>
<p><a href="{{.Cockpit}}">Back to the sign-in page</a></p>
</main>
`))

// asPage tells of a handler's failure in a page, since a person reads it.
func (s *Server) asPage(handler func(*gin.Context) error) gin.HandlerFunc {
	return func(c *gin.Context) {
		err := handler(c)
		if err == nil {
			return
		}
		s.app.Logger.Warn("a sign-in failed", "from", c.RemoteIP(), "cause", err)
		refusal := fault.From(err)
		c.Header("Content-Security-Policy", "default-src 'none'; style-src 'unsafe-inline'; frame-ancestors 'none'")
		c.Header("Content-Type", "text/html; charset=utf-8")
		c.Status(cmp.Or(statuses[refusal.Code], http.StatusInternalServerError))
		_ = refusalPage.Execute(c.Writer, gin.H{"Fault": refusal, "Cockpit": s.basePath + "cockpit/"}) // it fails only if the browser has left
	}
}

package server

import (
	"net/http"

	"github.com/gin-gonic/gin"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/feature/tokens"
	"github.com/majordomus/majordomus/internal/notice"
)

// @ID				tokens.list
// @Summary		List the tokens
// @Description	Needs the role admin.
// @Tags			tokens
// @Success		200	{object}	tokens.TokenList
// @Router			/tokens [get]
func (s *Server) listTokens(c *gin.Context) error {
	list, err := s.app.Keyring.List(c.Request.Context())
	return answer(c, list, err)
}

// @ID				tokens.create
// @Summary		Make a token
// @Description	Needs the role admin. The answer holds the secret, which is never shown again. The first token turns authentication on.
// @Tags			tokens
// @Param			request	body		tokens.TokenRequest	true	"Its name, role and expiry."
// @Success		201		{object}	tokens.NewToken
// @Router			/tokens [post]
func (s *Server) createToken(c *gin.Context) error {
	var request tokens.TokenRequest
	if err := bindBody(c, &request, `{"name": "ci", "role": "reporter", "expires": "90d"}`); err != nil {
		return err
	}
	made, err := s.app.Keyring.Create(c.Request.Context(), request)
	if err != nil {
		return err
	}
	s.audit(c, "token created", "name", made.Name, "role", made.Role)
	s.app.Feed.Publish(notice.Notice{Topic: notice.Reset})
	return reply(c, http.StatusCreated, made)
}

// @ID				tokens.revoke
// @Summary		Revoke a token
// @Description	Needs the role admin. The token stops at once, with its open streams, its sign-ins and its child processes' tokens. The last admin token is refused.
// @Tags			tokens
// @Param			name	path		string	true	"The token's name."
// @Success		200		{object}	tokens.Token
// @Router			/tokens/{name} [delete]
func (s *Server) revokeToken(c *gin.Context) error {
	revoked, err := s.app.Keyring.Revoke(c.Request.Context(), c.Param("name"))
	if err == nil {
		s.audit(c, "token revoked", "name", revoked.Name)
		s.app.Feed.Publish(notice.Notice{Topic: notice.Reset})
	}
	return answer(c, revoked, err)
}

// audit logs an act that leaves no execution, such as making a token, with who did it.
func (s *Server) audit(c *gin.Context, what string, details ...any) {
	s.app.Logger.Info(what, append(details, "by", auth.CallerFrom(c.Request.Context()).Actor.Name, "from", c.RemoteIP())...)
}

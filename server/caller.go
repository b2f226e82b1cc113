package server

import (
	"cmp"
	"context"
	"net/url"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/gin-gonic/gin"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/engine"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
)

const maxLabelLength = 200

var actorKinds = []execution.ActorKind{execution.ViaHTTP, execution.ViaCLI, execution.ViaMCP, execution.ViaCockpit}

// identify puts the caller into the request's context, which then ends when their token does.
func (s *Server) identify(c *gin.Context) error {
	var client, user, agent, task string
	for header, value := range map[string]*string{
		"Majordomus-Client": &client, "Majordomus-User": &user, "Majordomus-Agent": &agent, "Majordomus-Task": &task,
	} {
		var err error
		if *value, err = label(c, header); err != nil {
			return err
		}
	}
	kind := cmp.Or(execution.ActorKind(strings.ToLower(client)), execution.ViaHTTP)
	if !slices.Contains(actorKinds, kind) {
		return fault.New(fault.InvalidInput, "Majordomus-Client is %q, which is none of %v", client, actorKinds).
			Suggest("Leave it out, and name your program in Majordomus-Agent.")
	}

	caller, valid, err := s.authenticate(c, user)
	if err != nil {
		return err
	}
	caller.Actor.Kind = kind
	caller.Actor.Agent = cmp.Or(agent, caller.Actor.Agent)
	caller.TaskID = cmp.Or(task, caller.TaskID)
	caller.Unheard, caller.Secrets = listHeader(c, "Majordomus-Unheard"), listHeader(c, "Majordomus-Secrets")
	if caller.Unheard != nil {
		c.Header("Majordomus-Unheard", "weighed")
	}

	ctx, end := context.WithCancelCause(auth.WithCaller(c.Request.Context(), caller))
	defer end(nil)
	stopWatchingToken := context.AfterFunc(valid, func() { end(context.Cause(valid)) })
	defer stopWatchingToken()
	c.Request = c.Request.WithContext(ctx)
	if err := s.app.CheckRepository(ctx, c.GetHeader("Majordomus-Repository")); err != nil {
		return err
	}
	c.Next()
	return nil
}

// authenticate returns the caller, and a context that ends with their credential.
// A server with no tokens trusts every local program, and believes the name that it gives.
func (s *Server) authenticate(c *gin.Context, user string) (caller auth.Caller, valid context.Context, err error) {
	keyring, token := s.app.Keyring, bearerToken(c)
	cookie, noCookie := c.Request.Cookie(s.cookieName)
	switch {
	case engine.IsChildToken(token):
		if caller, err = s.app.Engine.ChildCaller(token); err == nil {
			caller, err = s.vouch(caller)
		}
	case !keyring.Required():
		caller, err = keyring.Anonymous(cmp.Or(user, s.localUser))
	case s.app.Jobs.Takes(token):
		return s.authenticateJob(c, token)
	case token == "" && noCookie == nil:
		caller, valid, err = keyring.Cookie(c.Request.Context(), cookie.Value)
		return caller, valid, cmp.Or(err, checkIntent(c))
	default:
		caller, err = keyring.Bearer(token, c.RemoteIP())
	}
	return caller, caller.Grant, err
}

// require refuses a lower role before its request is even read.
func (s *Server) require(least auth.Role) gin.HandlerFunc {
	return s.handle(func(c *gin.Context) error {
		return auth.CallerFrom(c.Request.Context()).Require(least, c.Request.Method+" "+c.FullPath())
	})
}

func bearerToken(c *gin.Context) string {
	scheme, token, _ := strings.Cut(c.GetHeader("Authorization"), " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	return strings.TrimSpace(token)
}

// label reads a header that holds a short name, which may be percent-encoded.
func label(c *gin.Context, header string) (string, error) {
	text := decodedHeader(c, header)
	if len(text) > maxLabelLength || !utf8.ValidString(text) || strings.ContainsFunc(text, unicode.IsControl) {
		return "", fault.New(fault.InvalidInput, "%s is not a name", header).
			Suggest("Send at most %d bytes of UTF-8, with no control characters.", maxLabelLength)
	}
	return text, nil
}

func idempotencyKey(c *gin.Context) string { return decodedHeader(c, "Idempotency-Key") }

func decodedHeader(c *gin.Context, header string) string {
	text := c.GetHeader(header)
	if decoded, err := url.PathUnescape(text); err == nil {
		return decoded
	}
	return text
}

// listHeader reads a header that holds percent-encoded items between commas.
func listHeader(c *gin.Context, header string) (items []string) {
	for item := range strings.SplitSeq(strings.Join(c.Request.Header.Values(header), ","), ",") {
		if decoded, err := url.PathUnescape(strings.TrimSpace(item)); err == nil && decoded != "" {
			items = append(items, decoded)
		}
	}
	return items
}

package e2e

import (
	"io"
	"net/http"
	"net/http/httptest"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/e2e/harness"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/tokens"
)

func (p *project) signIn(token string) (cookie string) {
	p.t.Helper()
	response := p.Do("POST", "/session", `{"token": "`+token+`"}`)
	equal(p.t, "status of a sign-in", response.Status, 200)
	contains(p.t, response.Header.Get("Set-Cookie"), "HttpOnly", "SameSite=Lax")
	pair, _, _ := strings.Cut(response.Header.Get("Set-Cookie"), ";")
	return "Cookie: " + pair
}

const noToken = "Authorization: "

func awaitEnd(t *testing.T, what string, lines <-chan string) {
	t.Helper()
	ended := make(chan struct{})
	go func() {
		for line := range lines {
			_ = line
		}
		close(ended)
	}()
	receive(t, "the end of "+what, ended)
}

func TestARevokedTokenStopsAtOnceWithAllThatStandsOnIt(t *testing.T) {
	t.Parallel()
	p := newTeam(t, rolesConfig)
	p.latch("go")
	token := p.token("mallory", auth.Operator)
	cookie := p.signIn(token)
	id := decode[execution.Execution](t, p.Do("POST", "/executions", `{"capability": "command.hold"}`, bearer(token)).Body).ID
	p.AwaitLog(id, "holding")
	child := strings.TrimSpace(readFile(t, p.pipes, "token"))
	streams := map[string]<-chan string{
		"the notices":      p.listen("/events", bearer(token)),
		"a log":            p.listen("/executions/"+id+"/events", bearer(token)),
		"a cookie's":       p.listen("/events", noToken, cookie),
		"a child token's":  p.listen("/events", bearer(child)),
		"an MCP listener ": p.listen("/mcp", bearer(token)),
	}

	equal(t, "status of the revocation", p.Do("DELETE", "/tokens/mallory", "").Status, 200)
	for what, lines := range streams {
		awaitEnd(t, what, lines)
	}
	// A new token of the same name brings none of them back.
	p.token("mallory", auth.Operator)
	for range 2 {
		contains(t, refused(t, p.Do("GET", "/executions", "", bearer(token)), 401, fault.Unauthorized).Message, "revoked")
		refused(t, p.Do("GET", "/executions", "", noToken, cookie), 401, fault.Unauthorized)
		refused(t, p.Do("GET", "/executions", "", bearer(child)), 401, fault.Unauthorized)
		p.Restart()
	}
}

func TestATokenExpiresInTheMiddleOfAStream(t *testing.T) {
	t.Parallel()
	p := newTeam(t, "")
	token := decode[tokens.NewToken](t, p.Do("POST", "/tokens", `{"name": "brief", "role": "viewer", "expires": "3s"}`).Body).Secret
	awaitEnd(t, "the stream", p.listen("/events", bearer(token)))
	contains(t, refused(t, p.Do("GET", "/session", "", bearer(token)), 401, fault.Unauthorized).Message, "expired")
}

func TestAuthenticationComesOnAndStaysOn(t *testing.T) {
	t.Parallel()
	printed := regexp.MustCompile(`mjt_\w+`)
	p := newProject(t, "")
	for _, header := range []string{"X-Forwarded-For: 203.0.113.7", "Forwarded: for=203.0.113.7", "Via: 1.1 proxy", "X-Real-IP: 203.0.113.7"} {
		refused(t, p.Do("GET", "/executions", "", header), 403, fault.Forbidden)
	}
	anonymous := p.listen("/events")
	viewer := p.token("first", auth.Viewer)
	awaitEnd(t, "a stream that had no token", anonymous)
	refused(t, p.Do("GET", "/executions", ""), 401, fault.Unauthorized)
	equal(t, "through a proxy", p.Do("GET", "/executions", "", bearer(viewer), "X-Forwarded-For: 203.0.113.7", "Host: example.com").Status, 200)

	p.Restart()
	admins := printed.FindAllString(p.Stderr(), -1)
	equal(t, "admin tokens printed", len(admins), 1)
	equal(t, "revoking the viewer", p.Do("DELETE", "/tokens/first", "", bearer(admins[0])).Status, 200)
	refused(t, p.Do("DELETE", "/tokens/admin", "", bearer(admins[0])), 409, fault.Refused)
	p.Restart()
	refused(t, p.Do("GET", "/executions", ""), 401, fault.Unauthorized)
	equal(t, "the way back in", p.Do("GET", "/tokens", "", bearer(admins[0])).Status, 200)

	asked := newProject(t, "", harness.Args("--auth", "--log-level", "error"))
	equal(t, "with --auth", asked.Do("GET", "/tokens", "", bearer(printed.FindString(asked.Stderr()))).Status, 200)
	refused(t, asked.Do("GET", "/executions", ""), 401, fault.Unauthorized)
}

func TestACookieServesOnlyOurOwnPages(t *testing.T) {
	t.Parallel()
	p := newTeam(t, rolesConfig, harness.Args("--public-url", "https://example.com:443/tools/app"))
	cookie := p.signIn(adminToken)
	p.Restart()
	start := func(path string, headers ...string) int {
		return p.Do("POST", path+"?wait=1m", `{"capability": "command.test"}`, append(headers, noToken, cookie)...).Status
	}
	equal(t, "a bare cookie", start("/executions"), 403)
	equal(t, "another origin", start("/executions", "Origin: https://example.org", "Majordomus-Client: cockpit"), 403)
	equal(t, "the public origin", start("/executions", "Origin: https://example.com"), 200)
	equal(t, "below the base path", start("/tools/app/executions", "Majordomus-Client: cockpit"), 200)
	equal(t, "a deep link", p.Do("GET", "/executions/x-1", "", noToken, "Accept: text/html").Header.Get("Location"), "/tools/app/cockpit/executions/x-1")

	lines := p.listen("/events", noToken, cookie)
	equal(t, "signing out", p.Do("DELETE", "/session", "", noToken, cookie, "Majordomus-Client: cockpit").Status, 204)
	awaitEnd(t, "the stream", lines)
	refused(t, p.Do("GET", "/session", "", noToken, cookie), 401, fault.Unauthorized)
}

func TestGuessingIsSlowedAndLocksNobodyOut(t *testing.T) {
	t.Parallel()
	p := newTeam(t, "")
	var last harness.Response
	for tries := 0; last.Status != 429 && tries < 50; tries++ {
		last = p.Do("POST", "/session", `{"token": "wrong"}`)
	}
	refused(t, last, 429, fault.Busy)
	p.signIn(adminToken)
}

func TestALoginIsKeptAndSentToItsOwnServerOnly(t *testing.T) {
	t.Parallel()
	p := newTeam(t, rolesConfig)
	token := strings.TrimSpace(p.laptop(adminToken).exits(0, "tokens", "create", "dev", "--role", "operator").Stdout)
	dev := p.laptop("").with("MAJORDOMUS_URL=")
	dev.exits(15, "login", p.URL)
	login := dev.begin("login", p.URL+"/")
	_, err := io.WriteString(login.Stdin, "\ufeff"+token+"\r\n")
	must(t, err)
	contains(t, exited(t, login.Wait(), 0).Stdout, "as dev (operator)")
	equal(t, "actor", dev.exec(0, "test").Actor.Name, "dev")
	contains(t, dev.exits(0, "doctor").Stdout, "you are dev")

	var heard atomic.Value
	other := httptest.NewServer(http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { heard.Store(r.Header.Get("Authorization")) }))
	defer other.Close()
	dev.exits(13, "executions", "list", "--url", other.URL)
	equal(t, "what another server hears", heard.Load(), any(""))

	p.laptop(adminToken).exits(0, "tokens", "revoke", "dev")
	contains(t, dev.exits(10, "doctor").Stdout, "revoked")
	dev.exits(0, "logout")
	dev.exits(13, "executions", "list")
}

package cli

import (
	"cmp"
	"context"
	"net/http"
	"net/url"
	"os"
	"os/exec"
	"regexp"
	"runtime"
	"time"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/tokens"
	"github.com/majordomus/majordomus/server"
)

const logoutPatience = 10 * time.Second

var notInHostName = regexp.MustCompile(`[^A-Za-z0-9._-]`)

// hasProvider is false for an older server too, which does not know the route.
func hasProvider(ctx context.Context, remote *client.Client) bool {
	provider, err := client.Call[server.Provider](ctx, remote, client.Request{Path: "/session/provider"})
	return err == nil && provider.Value.URL != ""
}

// personalToken returns once a person has confirmed this machine in the Cockpit.
func (a *app) personalToken(ctx context.Context, remote *client.Client, openBrowser bool) (string, error) {
	host, _ := os.Hostname() // the Cockpit only shows it, so it may be missing
	request := tokens.LoginRequest{Machine: cmp.Or(notInHostName.ReplaceAllString(host, "-"), "unknown")}
	begun, err := client.Call[tokens.NewLogin](ctx, remote, client.Request{Method: http.MethodPost, Path: "/logins", Body: request})
	if err != nil {
		return "", err
	}
	code := url.PathEscape(begun.Value.Code)
	page := remote.URL() + "/cockpit/login/" + code
	a.note(terminal.Plain.Of("Confirm the code " + code + " at " + page))
	if openBrowser {
		go showInBrowser(ctx, page)
	}
	collect := client.Request{Method: http.MethodPost, Path: "/logins/" + code + "/token", Body: begun.Value.LoginClaim}
	for {
		outcome, err := client.Call[tokens.LoginOutcome](ctx, remote, collect)
		if err != nil {
			return "", err
		}
		if signIn := outcome.Value.SignIn; signIn != nil {
			a.note(terminal.Dim.Of("Your personal token expires at " + signIn.ExpiresAt.Local().Format("2006-01-02 15:04 MST") + "."))
			return outcome.Value.Token, nil
		}
	}
}

func showInBrowser(ctx context.Context, page string) {
	opener := "xdg-open"
	if runtime.GOOS == "darwin" {
		opener = "open"
	}
	_ = exec.CommandContext(context.WithoutCancel(ctx), opener, page).Run() // the address has been printed too
}

// endPersonalToken tells a login's server to end its token. One that has ended already is no failure.
func endPersonalToken(ctx context.Context, login client.Login, commonDir string) error {
	address := login.URL
	if own, running := client.Discover(commonDir); login.Local && running {
		address = own
	}
	token := login.TokenFor(commonDir, address)
	if token == "" {
		return fault.New(fault.Unavailable, "its server is not running")
	}
	remote, err := client.New(address, client.Options{Kind: execution.ViaCLI, Token: token})
	if err != nil {
		return err
	}
	ctx, cancel := context.WithTimeout(ctx, logoutPatience)
	defer cancel()
	response, err := remote.Open(ctx, client.Request{Method: http.MethodDelete, Path: "/session"})
	if fault.Is(err, fault.Unauthorized) {
		return nil
	} else if err != nil {
		return err
	}
	return response.Body.Close()
}

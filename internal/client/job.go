package client

import (
	"cmp"
	"context"
	"encoding/base64"
	"errors"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/fault"
)

// Job gets the ID tokens of the CI job that this process runs in. It serves one client.
type Job struct {
	// secret is, on GitLab, the ID token itself, which lasts the whole job. On GitHub it is the credential for requesting one.
	secret string
	// requestURL is empty on GitLab.
	requestURL string

	mu      sync.Mutex
	token   string
	renewAt time.Time
}

// JobIn returns the job that an environment offers ID tokens for, or nil.
func JobIn(getenv func(string) string) *Job {
	if token := strings.TrimSpace(getenv(auth.IDTokenVariable)); token != "" {
		return &Job{secret: token}
	}
	job := &Job{secret: getenv(auth.GitHubRequestTokenVariable), requestURL: getenv(auth.GitHubRequestURLVariable)}
	if job.secret == "" || job.requestURL == "" {
		return nil
	}
	return job
}

// Secret stays the same all through a job, and is no other job's. It is empty for a nil Job.
func (j *Job) Secret() string {
	if j == nil {
		return ""
	}
	return j.secret
}

// tokenFor returns an ID token that only the server at that address accepts.
func (j *Job) tokenFor(ctx context.Context, server string) (string, error) {
	if j.requestURL == "" {
		isFor := func(audience gjson.Result) bool { return SameServer(audience.Str, server) }
		if !slices.ContainsFunc(claimsOf(j.secret).Get("aud").Array(), isFor) {
			return "", fault.New(fault.Unauthorized, "%s is not an ID token for %s, so it was not sent", auth.IDTokenVariable, server).
				Suggest("Make that address its `aud` under `id_tokens`.")
		}
		return j.secret, nil
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	if asked := time.Now(); !asked.Before(j.renewAt) {
		token, err := j.askGitHub(ctx, server)
		if err != nil {
			return "", fault.New(fault.Unavailable, "GitHub gave this job no ID token: %v", err).Suggest("Run the job again, or give it MAJORDOMUS_TOKEN.")
		}
		// Its lifetime is used, and not its time of expiry, since our clock may differ from GitHub's.
		claims := claimsOf(token)
		life := time.Duration(claims.Get("exp").Int()-claims.Get("iat").Int()) * time.Second
		j.token, j.renewAt = token, asked.Add(life/3)
	}
	return j.token, nil
}

func (j *Job) askGitHub(ctx context.Context, audience string) (string, error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, j.requestURL, nil)
	if err != nil {
		return "", errors.New(auth.GitHubRequestURLVariable + " is not a URL")
	}
	query := request.URL.Query()
	query.Set("audience", audience)
	request.URL.RawQuery = query.Encode()
	request.Header.Set("Authorization", "Bearer "+j.secret)
	response, err := http.DefaultClient.Do(request)
	if failed, ok := errors.AsType[*url.Error](err); ok {
		return "", failed.Err // without the address, which is masked elsewhere
	}
	defer response.Body.Close()
	body, err := io.ReadAll(io.LimitReader(response.Body, maxErrorBody))
	token := gjson.GetBytes(body, "value").Str
	if token == "" {
		return "", cmp.Or(err, errors.New("it answered with "+response.Status))
	}
	return token, nil
}

// claimsOf reads a token without checking it, which is the server's part.
func claimsOf(token string) gjson.Result {
	_, rest, _ := strings.Cut(token, ".")
	encoded, _, _ := strings.Cut(rest, ".")
	payload, _ := base64.RawURLEncoding.DecodeString(encoded) // what is no token has no claims
	return gjson.ParseBytes(payload)
}

// bearer returns the credential for the next request, if there is one.
func (c *Client) bearer(ctx context.Context) (string, error) {
	if c.options.Token != "" || c.options.Job == nil {
		return c.options.Token, nil
	}
	return c.options.Job.tokenFor(ctx, c.URL())
}

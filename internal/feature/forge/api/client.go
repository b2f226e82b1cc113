package api

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/outbox"
)

// dialect is what one kind of forge does in its own way.
type dialect interface {
	// base returns the API's address. It takes that address, or the forge's web address.
	base(address string) string
	authorize(header http.Header, token string)
	// needs describes the permissions that a token must have.
	needs() string
	// checkToken checks that the token may set a status, without setting one. unknown says what that leaves open.
	checkToken(ctx context.Context, c *Client) (unknown string, _ error)
	setStatus(ctx context.Context, c *Client, status Status) error
	// pullsPage returns the path of a page of the open pull requests, counted from 1.
	pullsPage(repository string, page int) string
	// closedPage is pullsPage for a list that includes the merged ones, most recently updated first.
	closedPage(repository string, page int) string
	pull(described gjson.Result) PullRequest
	isSigned(secret string, header http.Header, body []byte) bool
	hook(header http.Header, payload gjson.Result) Hook
}

var dialects = map[config.ForgeKind]dialect{config.GitHub: github{}, config.GitLab: gitlab{}, config.Gitea: gitea{}}

const (
	// maxPages bounds a list.
	maxPages = 40
	// maxDescription is the most characters that GitHub takes. The others take more.
	maxDescription = 140
)

// Client calls one forge. Its errors may be an *outbox.Failure.
type Client struct {
	settings Settings
	dialect  dialect
}

// New returns a client.
func New(settings Settings) *Client { return &Client{settings, dialects[settings.Kind]} }

// Address is that of the API.
func (c *Client) Address() string { return c.dialect.base(c.settings.URL) }

// SetStatus replaces the status of a commit.
func (c *Client) SetStatus(ctx context.Context, status Status) error {
	if characters := []rune(status.Description); len(characters) > maxDescription {
		status.Description = string(characters[:maxDescription-1]) + "…"
	}
	return c.dialect.setStatus(ctx, c, status)
}

// OpenPullRequests lists them.
func (c *Client) OpenPullRequests(ctx context.Context) (pulls []PullRequest, _ error) {
	listed, err := c.list(ctx, "open pull requests", func(page int) string { return c.dialect.pullsPage(c.settings.Repository, page) })
	for _, described := range listed {
		pulls = append(pulls, c.dialect.pull(described))
	}
	return pulls, err
}

// CheckToken tries the token, and changes nothing. unknown says what cannot be checked without setting a status.
func (c *Client) CheckToken(ctx context.Context) (unknown string, _ error) {
	if _, _, err := c.page(ctx, "open pull requests", c.dialect.pullsPage(c.settings.Repository, 1)); err != nil {
		return "", err
	}
	return c.dialect.checkToken(ctx, c)
}

// list fetches every page of a list. On an error it returns no items.
func (c *Client) list(ctx context.Context, what string, pathOf func(page int) string) (all []gjson.Result, _ error) {
	for page := 1; page <= maxPages; page++ {
		items, more, err := c.page(ctx, what, pathOf(page))
		if err != nil {
			return nil, err
		}
		all = append(all, items...)
		if !more {
			return all, nil
		}
	}
	return nil, c.errTooMany(what)
}

func (c *Client) errTooMany(what string) error {
	return fault.New(fault.Unavailable, "%s has more %s than the %d pages that the server reads", c.settings.Repository, what, maxPages)
}

// page fetches one page. It does not follow the address in the Link header, which could lead the token to another host.
func (c *Client) page(ctx context.Context, what, path string) (items []gjson.Result, more bool, _ error) {
	answer, err := c.get(ctx, path)
	if err != nil {
		return nil, false, err
	}
	listed := gjson.ParseBytes(answer.Body)
	if !json.Valid(answer.Body) || !listed.IsArray() {
		return nil, false, fault.New(fault.Unavailable, "%s answered with no list of %s. Check `forge.kind` and `forge.url`", c.Address(), what)
	}
	return listed.Array(), strings.Contains(strings.Join(answer.Header.Values("Link"), ","), `rel="next"`), nil
}

func (c *Client) get(ctx context.Context, path string) (outbox.Answer, error) {
	answer, err := c.call(ctx, http.MethodGet, path, nil)
	return answer, cmp.Or(err, c.refusal(answer))
}

func (c *Client) post(ctx context.Context, path string, fields map[string]string) error {
	answer, err := c.call(ctx, http.MethodPost, path, fields)
	return cmp.Or(err, c.refusal(answer))
}

// call fails only where no answer came.
func (c *Client) call(ctx context.Context, method, path string, fields map[string]string) (outbox.Answer, error) {
	var body io.Reader
	if fields != nil {
		encoded, _ := json.Marshal(fields) // strings always encode
		body = bytes.NewReader(encoded)
	}
	request, err := http.NewRequestWithContext(ctx, method, c.Address()+path, body)
	if err != nil {
		return outbox.Answer{}, err
	}
	if fields != nil {
		request.Header.Set("Content-Type", "application/json")
	}
	c.dialect.authorize(request.Header, c.settings.Token)
	answer, err := outbox.Call(request)
	if err != nil {
		return answer, fmt.Errorf("%s did not answer: %w", c.Address(), err)
	}
	return answer, nil
}

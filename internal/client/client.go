// Package client calls a Majordomus server over HTTP. What the server refuses,
// and a server that cannot be reached, both come back as a *fault.Error.
package client

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"sync/atomic"
	"time"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/text/plainjson"
	"github.com/majordomus/majordomus/internal/version"
)

const (
	defaultPatience = 30 * time.Second
	// answerTimeout is longer than any wait that this package asks for.
	answerTimeout = time.Minute
	maxErrorBody  = 1 << 20
)

// Options say who calls, and how a lost server is waited for. All are optional.
type Options struct {
	Kind  execution.ActorKind
	Token string
	User  string
	Agent string
	// Job gives an ID token for each call, where there is no Token.
	Job *Job
	// Task returns the id of the task that calls are made for now.
	Task func() string
	// Unheard returns a mark for each failed run whose report still waits on this machine, so that the judge counts it.
	Unheard func() []string
	// Secrets are those of the run that the caller belongs to. The server is told to hide each that a request holds.
	Secrets []string
	// Repository is the caller's root commit. A server of another repository refuses the call.
	Repository string

	// Transport carries the calls, where that is not the network.
	Transport http.RoundTripper

	// Patience is how long a call that is safe to repeat waits for a lost server. The default is 30 s.
	Patience time.Duration
	// OnLost is called once each time that such a wait begins.
	OnLost func(error)
	// Relocate is asked during that wait, for a server that may come back at another address.
	Relocate func() (url string, ok bool)
}

// Client calls one server. It is safe for concurrent use.
type Client struct {
	base    atomic.Pointer[url.URL]
	options Options
	http    *http.Client
}

// New returns a client of the server at baseURL, which may have a path.
func New(baseURL string, options Options) (*Client, error) {
	base, err := parseBase(baseURL)
	if err != nil {
		return nil, err
	}
	options.Patience = cmp.Or(options.Patience, defaultPatience)
	options.Token = strings.TrimSpace(options.Token)
	if strings.ContainsFunc(options.Token, func(r rune) bool { return r <= ' ' || r > '~' }) {
		return nil, fault.New(fault.InvalidInput, "the token holds a character that no token has").Suggest("Copy it again.")
	}
	c := &Client{options: options, http: &http.Client{
		Transport: options.Transport,
		// Following a redirect would turn a POST into a GET.
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
	}}
	c.base.Store(base)
	return c, nil
}

func parseBase(text string) (*url.URL, error) {
	base, err := url.Parse(strings.TrimRight(strings.TrimSpace(text), "/"))
	if err != nil || (base.Scheme != "http" && base.Scheme != "https") || base.Host == "" ||
		base.User != nil || base.RawQuery != "" || base.Fragment != "" {
		// The text is not repeated, as it may hold a password.
		return nil, fault.New(fault.InvalidInput, "the server's address is not a plain http or https URL").
			Suggest("Write it like http://127.0.0.1:7717 or https://example.com/majordomus.")
	}
	return base, nil
}

// URL returns the server's address, with no slash at its end.
func (c *Client) URL() string { return c.base.Load().String() }

// Token returns the token that the client sends, or else its job's secret, if it has either.
func (c *Client) Token() string { return cmp.Or(c.options.Token, c.options.Job.Secret()) }

// Request is one call to the API.
type Request struct {
	// Method is GET if empty.
	Method string
	// Path starts with a slash and is already escaped.
	Path   string
	Query  url.Values
	Header http.Header
	// Body is sent as JSON unless it is nil.
	Body any
	// Stream is sent as it is read, in place of Body. StreamSize is 0 if it is unknown.
	Stream     io.Reader
	StreamSize int64
	// AsksNothing says that the answer does not depend on evidence, so Options.Unheard is not called.
	AsksNothing bool
}

// Reply is an answer, both decoded and as the server wrote it.
type Reply[T any] struct {
	Value T
	JSON  json.RawMessage
}

// Call sends a request and reads its JSON answer.
func Call[T any](ctx context.Context, c *Client, request Request) (Reply[T], error) {
	ctx, cancel := context.WithTimeoutCause(ctx, answerTimeout, c.unreachable(errors.New("no answer in a minute")))
	defer cancel()
	return callPatiently[T](ctx, c, request)
}

// callPatiently is Call with no limit on its time.
func callPatiently[T any](ctx context.Context, c *Client, request Request) (Reply[T], error) {
	response, err := c.Open(ctx, request)
	if err != nil {
		return Reply[T]{}, err
	}
	defer response.Body.Close()
	body, err := io.ReadAll(response.Body)
	if err != nil {
		return Reply[T]{}, c.broken(ctx, err)
	}
	reply := Reply[T]{JSON: bytes.TrimSpace(body)}
	if err := json.Unmarshal(body, &reply.Value); err != nil {
		return Reply[T]{}, c.foreign(fault.Internal, "something that is not the API's JSON")
	}
	return reply, nil
}

// Open sends a request and returns its successful response, whose body the
// caller must close.
func (c *Client) Open(ctx context.Context, request Request) (*http.Response, error) {
	outgoing, err := c.prepare(ctx, request)
	if err != nil {
		return nil, err
	}
	response, err := c.http.Do(outgoing)
	if err != nil {
		return nil, c.broken(ctx, err)
	}
	if response.StatusCode >= http.StatusMultipleChoices && response.StatusCode != http.StatusNotModified {
		defer response.Body.Close()
		return nil, c.refusal(response)
	}
	return response, nil
}

func (c *Client) prepare(ctx context.Context, request Request) (*http.Request, error) {
	var body []byte
	if request.Body != nil {
		var err error
		if body, err = plainjson.Marshal(request.Body); err != nil {
			return nil, err
		}
	}
	target := c.URL() + request.Path
	if len(request.Query) > 0 {
		target += "?" + request.Query.Encode()
	}
	outgoing, err := http.NewRequestWithContext(ctx, request.Method, target, bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if request.Stream != nil {
		outgoing.Body = io.NopCloser(request.Stream)
		outgoing.GetBody = nil // a stream cannot be sent twice
		outgoing.ContentLength = request.StreamSize
	}
	for name, value := range map[string]string{
		"Accept":                "application/json",
		"User-Agent":            "majordomus/" + version.String(),
		"Majordomus-Client":     string(c.options.Kind),
		"Majordomus-User":       url.PathEscape(c.options.User),
		"Majordomus-Agent":      url.PathEscape(cmp.Or(c.options.Agent, auth.CallerFrom(ctx).Actor.Agent)),
		"Majordomus-Repository": c.options.Repository,
	} {
		if value != "" {
			outgoing.Header.Set(name, value)
		}
	}
	if c.options.Task != nil {
		outgoing.Header.Set("Majordomus-Task", url.PathEscape(c.options.Task()))
	}
	c.addOwnKnowledge(outgoing.Header, request, body)
	token, err := c.bearer(ctx)
	if err != nil {
		return nil, err
	}
	if token != "" {
		outgoing.Header.Set("Authorization", "Bearer "+token)
	}
	if request.Body != nil {
		outgoing.Header.Set("Content-Type", "application/json")
	}
	maps.Copy(outgoing.Header, request.Header)
	return outgoing, nil
}

// refusal reads an error response, which a proxy may have written.
func (c *Client) refusal(response *http.Response) error {
	var body fault.Response
	if json.NewDecoder(io.LimitReader(response.Body, maxErrorBody)).Decode(&body) == nil && body.Error != nil && body.Error.Code != "" {
		return body.Error
	}
	switch response.StatusCode {
	case http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		return c.unreachable(errors.New(response.Status))
	case http.StatusUnauthorized:
		return c.foreign(fault.Unauthorized, response.Status)
	case http.StatusForbidden:
		return c.foreign(fault.Forbidden, response.Status)
	case http.StatusRequestEntityTooLarge:
		return c.foreign(fault.TooLarge, response.Status)
	}
	if location := response.Header.Get("Location"); location != "" {
		return c.foreign(fault.Internal, "a redirect to "+location)
	}
	return c.foreign(fault.Internal, response.Status)
}

// foreign is the error for an answer that no Majordomus server gives.
func (c *Client) foreign(code fault.Code, answer string) error {
	return fault.New(code, "%s answered with %s", c.URL(), answer).
		Suggest("Check that this is the address of a Majordomus server, and any proxy in front of it.")
}

// broken explains a failed connection, unless it was ctx that ended it.
func (c *Client) broken(ctx context.Context, err error) error {
	if ctx.Err() != nil {
		return context.Cause(ctx)
	}
	for errors.Unwrap(err) != nil { // the innermost says it best: "connection refused"
		err = errors.Unwrap(err)
	}
	return c.unreachable(err)
}

func (c *Client) unreachable(cause error) error {
	return fault.New(fault.Unavailable, "cannot reach the server at %s: %v", c.URL(), cause).
		Suggest("Check the address, or start a server with `majordomus serve`.")
}

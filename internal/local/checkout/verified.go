package checkout

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/http"
	"net/url"

	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// Content is this work tree or one of its revisions, ready to be asked about. Close it.
type Content struct {
	*verified.Content
	rev     string
	stamper *git.Stamper
}

// Describe reads a revision of this checkout, or with "" its work tree.
func (c Checkout) Describe(ctx context.Context, rev string) (_ *Content, err error) {
	root := cmp.Or(c.here.Root, ".")
	content := &Content{rev: rev, stamper: git.NewStamper(root, "")}
	if content.Content, err = verified.Describe(ctx, content.stamper, root, rev); err != nil {
		content.Close()
		return nil, err
	}
	return content, nil
}

// Close removes what git needed.
func (c *Content) Close() { _ = c.stamper.Close() } // it is a temporary folder

// Verified asks a server how checks stand on the content.
func (c *Content) Verified(ctx context.Context, server *client.Client, q verified.Question) (*evidence.Answer, error) {
	if err := server.CheckHeard(ctx); err != nil {
		return nil, err
	}
	answer, err := c.Ask(ctx, q, func(subject evidence.Subject, checks []string) (*evidence.Answer, error) {
		input := verified.Input{Content: subject.Content, Commit: c.Commit, Definitions: subject.Commands, Command: checks, Gate: q.Gate}
		reply, err := client.Call[*evidence.Answer](ctx, server, client.Request{Method: http.MethodPost, Path: "/capabilities/" + verified.ID + "/call", Body: input})
		if fault.Is(err, fault.InvalidInput) && q.Gate == "" {
			return askOlderServer(ctx, server, input, err)
		}
		return reply.Value, err
	})
	if err == nil && c.rev != "" {
		answer.Commit = c.Commit
	}
	return answer, err
}

// askOlderServer asks for exact proof alone, which is all that the first release knows.
// An answer with diagnostics is from a newer server, whose refusal of the full question is then returned.
func askOlderServer(ctx context.Context, server *client.Client, input verified.Input, refusal error) (*evidence.Answer, error) {
	reply, err := client.Call[*evidence.Answer](ctx, server, client.Request{Path: "/verified", Query: url.Values{"content": {input.Content}, "command": input.Command}})
	if err != nil {
		return nil, err
	} else if reply.Value.Diagnostics != nil {
		return nil, refusal
	}
	answer := reply.Value
	answer.Diagnostics = []execution.Diagnostic{}
	for i := range answer.Commands {
		answer.Commands[i].AssumeExact()
	}
	return answer, nil
}

// invokeVerified asks about this checkout. An input that names other content, or does not decode, goes to the server as it is.
func (c Checkout) invokeVerified(ctx context.Context, server *client.Client, input json.RawMessage) (json.RawMessage, error) {
	var in verified.Input
	decoder := json.NewDecoder(bytes.NewReader(input))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&in) != nil || in.Content != "" || in.Served {
		return server.Invoke(ctx, verified.ID, input)
	}
	content, err := c.Describe(ctx, in.Rev)
	if err != nil {
		return nil, err
	}
	defer content.Close()
	answer, err := content.Verified(ctx, server, verified.Question{Checks: in.Command, Gate: in.Gate})
	if err == nil && in.Require {
		err = answer.Require()
	}
	if err != nil {
		return nil, err
	}
	return plainjson.Marshal(answer)
}

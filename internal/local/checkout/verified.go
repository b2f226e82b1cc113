package checkout

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"net/url"

	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/feature/verified"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// Verified asks how checks stand on this work tree, or on a revision of this checkout.
func (c Checkout) Verified(ctx context.Context, server *client.Client, in verified.Input) (reply client.Reply[evidence.Answer], err error) {
	var commit string
	if in.Content == "" {
		if commit, in.Content, err = c.Resolve(ctx, in.Rev); err != nil {
			return reply, err
		}
	}
	return c.VerifiedAt(ctx, server, commit, in)
}

// Resolve returns the commit and the content of a revision here, or with none the work tree's content.
func (c Checkout) Resolve(ctx context.Context, rev string) (commit, content string, err error) {
	listing, err := git.ListIn(ctx, cmp.Or(c.here.Root, "."), rev, false)
	if rev == "" {
		listing.Commit = ""
	}
	return listing.Commit, listing.Content, err
}

// VerifiedAt is Verified for a content that is known, and its commit if it has one.
func (c Checkout) VerifiedAt(ctx context.Context, server *client.Client, commit string, in verified.Input) (reply client.Reply[evidence.Answer], err error) {
	if err := server.CheckHeard(ctx); err != nil {
		return reply, err
	}
	query := url.Values{"content": {in.Content}, "command": in.Command}
	if in.Require {
		query.Set("require", "true")
	}
	if reply, err = client.Call[evidence.Answer](ctx, server, client.Request{Path: "/verified", Query: query}); err != nil || commit == "" {
		return reply, err
	}
	// The JSON keeps the fields that a newer server may have added.
	var answer fields
	if err := json.Unmarshal(reply.JSON, &answer); err != nil {
		return reply, err
	}
	answer.set("commit", commit)
	reply.Value.Commit = commit
	reply.JSON, err = plainjson.Marshal(answer)
	return reply, err
}

// invokeVerified leaves an input that names a content, or that the server must refuse, as it is.
func (c Checkout) invokeVerified(ctx context.Context, server *client.Client, input json.RawMessage) (json.RawMessage, error) {
	var in verified.Input
	decoder := json.NewDecoder(bytes.NewReader(input))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&in) != nil || in.Content != "" {
		return server.Invoke(ctx, verified.ID, input)
	}
	reply, err := c.Verified(ctx, server, in)
	return reply.JSON, err
}

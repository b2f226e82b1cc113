package checkout

import (
	"bytes"
	"context"
	"encoding/json"
	"net/http"

	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/why"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/text/plainjson"
)

// Why asks a server to explain a failure, by default the newest in this checkout.
// Where the server lacks the history, as for a commit that is not pushed, this clone's is used.
func (c Checkout) Why(ctx context.Context, server *client.Client, in why.Input) (*why.Answer, error) {
	if in.ID == "" && in.Checkout == "" {
		if c.unreadable != nil {
			return nil, c.unreadable
		} else if c.Exists() {
			in.Host, in.Checkout = host(), c.here.Root
		}
	}
	answer, err := askWhy(ctx, server, in)
	if err != nil || !answer.HistoryMissing || c.here.Root == "" {
		return answer, err
	}
	// A clone that lacks the commit too has nothing to add.
	in.History.Commits, _ = git.NewBranch(c.here.Root).Ancestry(ctx, answer.Commit, why.SearchedCommits)
	if len(in.History.Commits) == 0 {
		return answer, nil
	}
	if answer, err = askWhy(ctx, server, in); err != nil {
		return nil, err
	}
	return answer, c.compareHere(ctx, server, answer)
}

func askWhy(ctx context.Context, server *client.Client, in why.Input) (*why.Answer, error) {
	reply, err := client.Call[*why.Answer](ctx, server, client.Request{Method: http.MethodPost, Path: "/capabilities/" + why.ID + "/call", Body: in})
	return reply.Value, err
}

func (c Checkout) compareHere(ctx context.Context, server *client.Client, answer *why.Answer) error {
	if answer.Changes == nil {
		return nil
	}
	failed, err := server.Execution(ctx, answer.ExecutionID)
	if err != nil {
		return err
	}
	var stampOfPass *execution.Repository
	if answer.Pass != nil {
		passed, err := server.Execution(ctx, answer.Pass.ExecutionID)
		if err != nil {
			return err
		}
		stampOfPass = passed.Value.Repository
	}
	if here := why.Compare(ctx, c.here.Root, failed.Value, answer.Pass, stampOfPass); here.Paths != nil || answer.Changes.Paths == nil {
		answer.Changes = here
	}
	return nil
}

// invokeWhy is Why for JSON. An input that does not decode goes to the server as it is, to be refused there.
func (c Checkout) invokeWhy(ctx context.Context, server *client.Client, input json.RawMessage) (json.RawMessage, error) {
	var in why.Input
	decoder := json.NewDecoder(bytes.NewReader(input))
	decoder.DisallowUnknownFields()
	if decoder.Decode(&in) != nil {
		return server.Invoke(ctx, why.ID, input)
	}
	answer, err := c.Why(ctx, server, in)
	if err != nil {
		return nil, err
	}
	return plainjson.Marshal(answer)
}

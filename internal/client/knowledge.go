package client

import (
	"bytes"
	"context"
	"net/http"
	"net/url"
	"strings"

	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/secret"
)

const unheardHeader = "Majordomus-Unheard"

// addOwnKnowledge tells the server of the failures that wait on disk here, and of the secrets in the body.
// Both go in headers, which an older server ignores.
func (c *Client) addOwnKnowledge(header http.Header, request Request, body []byte) {
	var marks []string
	for _, mark := range c.unheard(request) {
		marks = append(marks, url.PathEscape(mark))
	}
	if len(marks) > 0 {
		header.Set(unheardHeader, strings.Join(marks, ","))
	}
	for _, value := range c.options.Secrets {
		if !bytes.Equal(secret.NewMasker(value).JSON(body), body) {
			header.Add("Majordomus-Secrets", url.PathEscape(value))
		}
	}
}

func (c *Client) unheard(request Request) []string {
	if c.options.Unheard == nil || request.AsksNothing {
		return nil
	}
	return c.options.Unheard()
}

// CheckHeard fails if a failed run's report waits here and the server is too old to take that into account, as it could then wrongly say yes.
func (c *Client) CheckHeard(ctx context.Context) error {
	probe := Request{Path: "/session"}
	if len(c.unheard(probe)) == 0 {
		return nil
	}
	response, err := c.Open(ctx, probe)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	if response.Request.Header.Get(unheardHeader) != "" && response.Header.Get(unheardHeader) == "" {
		return fault.New(fault.Unmet, "a run that failed has not reached the server").Suggest("Send it with `majordomus exec --flush`, and ask again.")
	}
	return nil
}

package api

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"net/http"
	"strings"

	"github.com/tidwall/gjson"
)

type gitea struct{}

func (gitea) base(address string) string {
	return strings.TrimSuffix(strings.TrimRight(address, "/"), "/api/v1") + "/api/v1"
}

func (gitea) authorize(header http.Header, token string) { header.Set("Authorization", "token "+token) }

func (gitea) setStatus(ctx context.Context, c *Client, status Status) error {
	return c.post(ctx, "/repos/"+c.settings.Repository+"/statuses/"+status.Commit,
		map[string]string{"context": StatusName, "state": string(status.State), "description": status.Description, "target_url": status.Link})
}

func (gitea) needs() string {
	return "the scope write:repository, and a user who may write to the repository"
}

func (gitea) checkToken(ctx context.Context, c *Client) (unknown string, _ error) {
	answer, err := c.get(ctx, "/repos/"+c.settings.Repository)
	if err != nil {
		return "", err
	}
	if !gjson.GetBytes(answer.Body, "permissions.push").Bool() {
		return "", c.errLacks("its user may not write to the repository")
	}
	return "Gitea does not tell whether the token's scope allows writing", nil
}

func (gitea) pullsPage(repository string, page int) string {
	return fmt.Sprintf("/repos/%s/pulls?state=open&limit=50&page=%d", repository, page)
}

func (gitea) pull(described gjson.Result) PullRequest {
	pull := PullRequest{
		Number: int(described.Get("number").Int()), Open: described.Get("state").Str == "open",
		Head: described.Get("head.sha").Str, Branch: described.Get("head.ref").Str, Base: described.Get("base.ref").Str,
	}
	pull.Ref = fmt.Sprintf("refs/pull/%d/head", pull.Number)
	from := described.Get("head.repo.id")
	// With AGit, any reader can open a pull request without a fork. It names this repository but no branch, and counts as a fork's.
	hasNoBranch := pull.Branch == pull.Ref
	pull.Fork = !from.Exists() || from.Int() != described.Get("base.repo.id").Int() || hasNoBranch
	if described.Get("merged").Bool() {
		pull.MergedAs = described.Get("merge_commit_sha").Str
	}
	return pull
}

func (gitea) isSigned(secret string, header http.Header, body []byte) bool {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	return hmac.Equal([]byte(header.Get("X-Gitea-Signature")), []byte(hex.EncodeToString(mac.Sum(nil))))
}

func (g gitea) hook(header http.Header, payload gjson.Result) Hook {
	hook := Hook{ID: header.Get("X-Gitea-Delivery"), Repository: payload.Get("repository.full_name").Str}
	switch header.Get("X-Gitea-Event") {
	case "push":
		hook.Push = pushIn(payload)
	case "pull_request":
		hook.PullRequest = new(g.pull(payload.Get("pull_request")))
	}
	return hook
}

package api

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

type github struct{}

func (github) base(address string) string {
	address = strings.TrimSuffix(strings.TrimRight(address, "/"), "/api/v3")
	parsed, err := url.Parse(address)
	if err != nil {
		return address
	}
	// GitHub's own clouds have the API on a host of its own. An Enterprise Server has it under a path.
	switch host := strings.ToLower(parsed.Hostname()); {
	case host == "github.com", strings.HasSuffix(host, ".github.com"):
		return "https://api.github.com"
	case strings.HasSuffix(host, ".ghe.com"):
		return "https://api." + strings.TrimPrefix(host, "api.")
	default:
		return address + "/api/v3"
	}
}

func (github) authorize(header http.Header, token string) {
	header.Set("Authorization", "Bearer "+token)
	header.Set("Accept", "application/vnd.github+json")
	header.Set("X-GitHub-Api-Version", "2022-11-28")
}

func (github) needs() string {
	return "write access to Commit statuses and read access to Pull requests, or as a classic token the scope repo"
}

func (github) checkToken(ctx context.Context, c *Client) (unknown string, _ error) {
	answer, err := c.get(ctx, "/repos/"+c.settings.Repository)
	if err != nil {
		return "", err
	}
	repository := gjson.ParseBytes(answer.Body)
	scopes := strings.Fields(strings.ReplaceAll(answer.Header.Get("X-OAuth-Scopes"), ",", " "))
	setsStatuses := func(scope string) bool {
		return scope == "repo" || scope == "repo:status" || (scope == "public_repo" && !repository.Get("private").Bool())
	}
	switch isClassic := answer.Header.Values("X-OAuth-Scopes") != nil; {
	case repository.Get("archived").Bool():
		return "", errArchived
	case !isClassic:
		return "GitHub does not tell whether a fine-grained or an app's token may write statuses", nil
	case !slices.ContainsFunc(scopes, setsStatuses):
		return "", c.errLacks("none of its scopes allows that")
	case !repository.Get("permissions.push").Bool():
		return "", c.errLacks("its user may not push to the repository")
	default:
		return "", nil
	}
}

func (github) setStatus(ctx context.Context, c *Client, status Status) error {
	return c.post(ctx, "/repos/"+c.settings.Repository+"/statuses/"+status.Commit,
		map[string]string{"context": StatusName, "state": string(status.State), "description": status.Description, "target_url": status.Link})
}

// pullsPage has the oldest first, so that one which is opened meanwhile shifts no page.
func (github) pullsPage(repository string, page int) string {
	return fmt.Sprintf("/repos/%s/pulls?state=open&sort=created&direction=asc&per_page=100&page=%d", repository, page)
}

func (github) pull(described gjson.Result) PullRequest {
	pull := PullRequest{
		Number: int(described.Get("number").Int()), Open: described.Get("state").Str == "open",
		Head: described.Get("head.sha").Str, Branch: described.Get("head.ref").Str, Base: described.Get("base.ref").Str,
		Fork: !isSameID(described.Get("head.repo.id"), described.Get("base.repo.id")),
	}
	pull.Ref = fmt.Sprintf("refs/pull/%d/head", pull.Number)
	// Before the merge, merge_commit_sha names a test merge.
	if described.Get("merged_at").Str != "" {
		pull.MergedAs = described.Get("merge_commit_sha").Str
	}
	return pull
}

// isSameID is false where an id is missing, as that of a deleted fork is.
func isSameID(a, b gjson.Result) bool { return a.Int() > 0 && a.Int() == b.Int() }

func (github) isSigned(secret string, header http.Header, body []byte) bool {
	mac := hmac.New(sha256.New, []byte(secret))
	mac.Write(body)
	return hmac.Equal([]byte(header.Get("X-Hub-Signature-256")), fmt.Appendf(nil, "sha256=%x", mac.Sum(nil)))
}

func (g github) hook(header http.Header, payload gjson.Result) Hook {
	hook := Hook{ID: header.Get("X-GitHub-Delivery"), Repository: payload.Get("repository.full_name").Str}
	switch header.Get("X-GitHub-Event") {
	case "push":
		hook.Push = pushIn(payload)
	case "pull_request":
		hook.PullRequest = new(g.pull(payload.Get("pull_request")))
	}
	return hook
}

package api

import (
	"cmp"
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/feature/outbox"
)

type gitlab struct{}

// The access levels of two roles.
const (
	gitlabDeveloper  = 30
	gitlabMaintainer = 40
)

var gitlabStates = map[State]string{Pending: "pending", Success: "success", Failure: "failed"}

func (gitlab) base(address string) string {
	return strings.TrimSuffix(strings.TrimRight(address, "/"), "/api/v4") + "/api/v4"
}

func (gitlab) project(repository string) string { return "/projects/" + url.PathEscape(repository) }

func (gitlab) authorize(header http.Header, token string) {
	header.Set("Authorization", "Bearer "+token)
}

func (gitlab) needs() string {
	return "the scope api, and a role that may merge into the protected branches, which is usually Maintainer"
}

func (g gitlab) checkToken(ctx context.Context, c *Client) (unknown string, _ error) {
	answer, err := c.get(ctx, g.project(c.settings.Repository))
	if err != nil {
		return "", err
	}
	project := gjson.ParseBytes(answer.Body)
	level := max(project.Get("permissions.project_access.access_level").Int(), project.Get("permissions.group_access.access_level").Int())
	// Only an access token can ask about itself.
	self, selfErr := c.get(ctx, "/personal_access_tokens/self")
	switch {
	case project.Get("archived").Bool():
		return "", errArchived
	case selfErr == nil && !gjson.GetBytes(self.Body, `scopes.#(=="api")`).Exists():
		return "", c.errLacks("it lacks the scope api")
	case level == 0:
		return "GitLab names no role of the token in this project", nil
	case level < gitlabDeveloper:
		return "", c.errLacks("its role is below Developer")
	case level < gitlabMaintainer:
		return "a Developer's token sets statuses only on the branches that Developers may merge into", nil
	case selfErr != nil:
		return "GitLab does not tell this token's scopes", nil
	default:
		return "", nil
	}
}

// setStatus posts once for each ref that has a pipeline of the commit. A status is a job in one pipeline,
// by default the newest, so a single post would leave an earlier success standing in the others.
func (g gitlab) setStatus(ctx context.Context, c *Client, status Status) (failure error) {
	pipelines, err := c.list(ctx, "pipelines of one commit", func(page int) string {
		return fmt.Sprintf("%s/pipelines?sha=%s&per_page=100&page=%d", g.project(c.settings.Repository), status.Commit, page)
	})
	if err != nil {
		return err
	}
	if len(pipelines) == 0 {
		return g.setStatusOn(ctx, c, status, "")
	}
	var refs []string
	for _, pipeline := range pipelines {
		if ref := pipeline.Get("ref").Str; !slices.Contains(refs, ref) {
			refs = append(refs, ref)
		}
	}
	// A protected branch that refuses must not keep the status from a merge request.
	for _, ref := range refs {
		failure = cmp.Or(failure, g.setStatusOn(ctx, c, status, ref))
	}
	return failure
}

// setStatusOn replaces a finished job too: GitLab adds a new one, and marks the old as retried.
// With no ref, it makes a pipeline on a branch that has the commit.
func (g gitlab) setStatusOn(ctx context.Context, c *Client, status Status, ref string) error {
	fields := map[string]string{"name": StatusName, "state": gitlabStates[status.State], "description": status.Description, "target_url": status.Link}
	if ref != "" {
		fields["ref"] = ref
	}
	answer, err := c.call(ctx, http.MethodPost, g.project(c.settings.Repository)+"/statuses/"+status.Commit, fields)
	switch message := messageOf(answer); {
	case err != nil:
		return err
	case status.State == Pending && strings.Contains(message, "Cannot transition status via :enqueue from :pending"):
		return nil // it is pending already, and keeps its first description
	case strings.Contains(message, "References for commit"):
		remedy := "GitLab takes no status for a commit that has neither a branch nor a pipeline in the project. For a fork's merge request, run its pipeline in this project"
		return &outbox.Failure{Err: c.errAnswered(answer, remedy), Final: true}
	default:
		return c.refusal(answer)
	}
}

func (g gitlab) pullsPage(repository string, page int) string {
	return fmt.Sprintf("%s/merge_requests?state=opened&order_by=created_at&sort=asc&per_page=100&page=%d", g.project(repository), page)
}

// pull reads the API's form, and a hook's, which has the head in last_commit.
func (gitlab) pull(described gjson.Result) PullRequest {
	state := described.Get("state").Str
	pull := PullRequest{
		Number: int(described.Get("iid").Int()), Open: state == "opened",
		Head:   cmp.Or(described.Get("sha").Str, described.Get("last_commit.id").Str),
		Branch: described.Get("source_branch").Str, Base: described.Get("target_branch").Str,
		Fork: !isSameID(described.Get("source_project_id"), described.Get("target_project_id")),
	}
	pull.Ref = fmt.Sprintf("refs/merge-requests/%d/head", pull.Number)
	// A fast-forward makes no merge commit.
	if state == "merged" {
		pull.MergedAs = cmp.Or(described.Get("merge_commit_sha").Str, described.Get("squash_commit_sha").Str, pull.Head)
	}
	return pull
}

// isSigned compares the secret itself, which is what GitLab sends. Hashing both hides its length too.
func (gitlab) isSigned(secret string, header http.Header, _ []byte) bool {
	given, wanted := sha256.Sum256([]byte(header.Get("X-Gitlab-Token"))), sha256.Sum256([]byte(secret))
	return subtle.ConstantTimeCompare(given[:], wanted[:]) == 1
}

func (g gitlab) hook(header http.Header, payload gjson.Result) Hook {
	hook := Hook{
		// Only Idempotency-Key stays the same in a retry, but older GitLabs lack it. The event's UUID comes last, as related events share it.
		ID:         cmp.Or(header.Get("Idempotency-Key"), header.Get("X-Gitlab-Webhook-UUID"), header.Get("X-Gitlab-Event-UUID")),
		Repository: payload.Get("project.path_with_namespace").Str,
	}
	switch payload.Get("object_kind").Str {
	case "push":
		hook.Push = pushIn(payload)
	case "merge_request":
		hook.PullRequest = new(g.pull(payload.Get("object_attributes")))
	case "pipeline":
		// Setting a status causes this event too. To avoid a loop, the id is the same for every event of one pipeline in one state.
		if pipeline := payload.Get("object_attributes"); pipeline.Get("source").Str != "external" {
			hook.ID = fmt.Sprintf("pipeline-%d-%s", pipeline.Get("id").Int(), pipeline.Get("status").Str)
			hook.Outdated = pipeline.Get("sha").Str
		}
	}
	return hook
}

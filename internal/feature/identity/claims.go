package identity

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/auth"
)

// ownEvents are the events whose job runs the code of the ref in its token. Others, such as workflow_run
// or issue_comment, name the default branch there, but may act on what a stranger sent.
var ownEvents = []string{"push", "schedule", "workflow_dispatch", "release", "merge_group", "web"}

// These find the number in the ref of a pull or merge request, and of a merge queue's entry.
var requestRef = regexp.MustCompile(`^refs/(?:pull|merge-requests)/(\d+)/`)

var queueRef = regexp.MustCompile(`^refs/heads/gh-readonly-queue/.+/pr-(\d+)-[0-9a-f]+$`)

// claims is what either forge signs about a job.
type claims struct {
	// id is empty if the token names no job.
	id                       string
	repository, repositoryID string
	// ref is whole, as in refs/heads/main.
	ref, event string
	url        string
	attempt    int
}

func readClaims(issuer string, signed gjson.Result) claims {
	if signed.Get("project_path").Exists() {
		return gitLabClaims(issuer, signed)
	}
	return gitHubClaims(issuer, signed)
}

func gitHubClaims(issuer string, signed gjson.Result) claims {
	c := claims{
		repository: signed.Get("repository").Str, repositoryID: signed.Get("repository_id").String(),
		ref: signed.Get("ref").Str, event: signed.Get("event_name").Str, attempt: int(signed.Get("run_attempt").Int()),
	}
	run := signed.Get("run_id").String()
	if run == "" {
		return c
	}
	c.id = fmt.Sprintf("%s/runs/%s/attempts/%d", c.repository, run, c.attempt)
	if job := signed.Get("check_run_id").String(); job != "" {
		c.id += "/jobs/" + job
	}
	webURL := strings.NewReplacer("//token.actions.githubusercontent.com", "//github.com", "//token.actions.", "//").Replace(originOf(issuer))
	c.url = fmt.Sprintf("%s/%s/actions/runs/%s", webURL, c.repository, run)
	if c.attempt > 1 {
		c.url += fmt.Sprint("/attempts/", c.attempt)
	}
	return c
}

func gitLabClaims(issuer string, signed gjson.Result) claims {
	c := claims{repository: signed.Get("project_path").Str, repositoryID: signed.Get("project_id").String(), event: signed.Get("pipeline_source").Str}
	if prefix := map[string]string{"branch": "refs/heads/", "tag": "refs/tags/"}[signed.Get("ref_type").Str]; prefix != "" {
		c.ref = prefix + signed.Get("ref").Str
	}
	// A merge request between a project and its fork has the code of one and the runners of the other.
	acrossProjects := cmp.Or(signed.Get("job_project_path").Str, c.repository) != c.repository
	if job := signed.Get("job_id").String(); job != "" && !acrossProjects {
		c.id = c.repository + "/jobs/" + job
		c.url = fmt.Sprintf("%s/%s/-/jobs/%s", strings.TrimRight(issuer, "/"), c.repository, job)
	}
	return c
}

func (c claims) forRequest() bool {
	return strings.Contains(c.event, "pull_request") || strings.Contains(c.event, "merge_request")
}

func (c claims) job() *auth.Job {
	job := &auth.Job{URL: c.url, Attempt: c.attempt, ForRequest: c.forRequest()}
	found := requestRef.FindStringSubmatch(c.ref)
	if c.event == "merge_group" {
		found = queueRef.FindStringSubmatch(c.ref)
	}
	if found != nil {
		job.PR, _ = strconv.Atoi(found[1]) // it is digits
	}
	return job
}

func (r JobRule) matches(c claims) bool {
	switch {
	case c.id == "", !strings.EqualFold(r.Repository, c.repository):
		return false
	case r.RepositoryID != "" && r.RepositoryID != c.repositoryID:
		return false
	case r.Events != nil && !slices.Contains(r.Events, c.event):
		return false
	case r.Ref == "":
		return true
	case !doublestar.MatchUnvalidated(r.Ref, c.ref):
		return false
	case c.forRequest():
		// Only a request's own ref, such as refs/pull/7/merge, counts. Any other is its base, or a fork's branch of the same name.
		return requestRef.MatchString(c.ref)
	}
	return r.Events != nil || slices.Contains(ownEvents, c.event)
}

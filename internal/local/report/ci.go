package report

import (
	"cmp"
	"fmt"
	"os"
	"regexp"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/execution"
)

// ciJob returns the CI job that the environment describes for a run on a commit, if any,
// and its branch, which git cannot tell on the detached HEAD that a job runs on.
func ciJob(getenv func(string) string, commit string) (_ *execution.CI, branch string) {
	var ci execution.CI
	switch {
	case getenv("GITHUB_ACTIONS") == "true":
		ci, branch = githubJob(getenv, commit)
	case getenv("GITLAB_CI") != "":
		ci.URL, ci.HeadCommit = getenv("CI_JOB_URL"), getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA")
		if ci.PR, _ = strconv.Atoi(getenv("CI_MERGE_REQUEST_IID")); ci.PR > 0 {
			// The source branch's commit is named only in a pipeline that runs on the merged result.
			ci.HeadCommit = cmp.Or(ci.HeadCommit, getenv("CI_COMMIT_SHA"))
		}
		branch = cmp.Or(getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"), getenv("CI_COMMIT_BRANCH"))
		if getenv("CI_COMMIT_TAG") == "" {
			branch = cmp.Or(branch, getenv("CI_COMMIT_REF_NAME"))
		}
	}
	// An odd variable must not cost the report.
	if !execution.IsObjectID(ci.HeadCommit) {
		ci.HeadCommit = ""
	}
	if !execution.IsWebAddress(ci.URL) {
		ci.URL = ""
	}
	if ci == (execution.CI{}) {
		return nil, branch
	}
	return &ci, branch
}

// queueBranch is that of a pull request in GitHub's merge queue.
var queueBranch = regexp.MustCompile(`^gh-readonly-queue/.+/pr-(\d+)-[0-9a-f]+$`)

func githubJob(getenv func(string) string, commit string) (ci execution.CI, branch string) {
	ci.URL, ci.Attempt = githubRun(getenv)
	ref := getenv("GITHUB_REF")
	if name, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		branch = name
	} else if ref == "" && getenv("GITHUB_REF_TYPE") != "tag" {
		branch = getenv("GITHUB_REF_NAME")
	}
	if queued := queueBranch.FindStringSubmatch(branch); queued != nil && getenv("GITHUB_EVENT_NAME") == "merge_group" {
		ci.PR, _ = strconv.Atoi(queued[1]) // the event names no head of it
		return ci, branch
	}

	event, _ := os.ReadFile(getenv("GITHUB_EVENT_PATH")) // with none, the variables tell what they can
	request := gjson.GetBytes(event, "pull_request")
	head := request.Get("head.sha").Str
	// Under pull_request_target, and once a pull request is merged, the event tells of it but the job checks out its base.
	if onBase := strings.HasPrefix(ref, "refs/heads/"); onBase && (head == "" || head != commit) {
		return ci, branch
	}
	_, _ = fmt.Sscanf(ref, "refs/pull/%d/", &ci.PR) // other refs have no number
	ci.PR = cmp.Or(int(request.Get("number").Int()), ci.PR)
	ci.HeadCommit = head
	return ci, cmp.Or(getenv("GITHUB_HEAD_REF"), request.Get("head.ref").Str, branch)
}

// githubRun returns the page of the workflow's run, which for a repeated one is that of its attempt.
func githubRun(getenv func(string) string) (page string, attempt int) {
	run := getenv("GITHUB_RUN_ID")
	if run == "" {
		return "", 0
	}
	page = fmt.Sprintf("%s/%s/actions/runs/%s", cmp.Or(getenv("GITHUB_SERVER_URL"), "https://github.com"), getenv("GITHUB_REPOSITORY"), run)
	if attempt, _ = strconv.Atoi(getenv("GITHUB_RUN_ATTEMPT")); attempt > 1 {
		page += fmt.Sprint("/attempts/", attempt)
	}
	return page, max(0, attempt)
}

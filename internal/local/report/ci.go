package report

import (
	"cmp"
	"fmt"
	"os"
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"github.com/majordomus/majordomus/internal/execution"
)

// ciJob returns the CI job that the environment describes, if any, and its branch,
// which git cannot tell on the detached HEAD that a job runs on.
func ciJob(getenv func(string) string) (_ *execution.CI, branch string) {
	var ci execution.CI
	switch {
	case getenv("GITHUB_ACTIONS") == "true":
		ci, branch = githubJob(getenv)
	case getenv("GITLAB_CI") != "":
		ci.URL, ci.HeadCommit = getenv("CI_JOB_URL"), getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA")
		if ci.PR, _ = strconv.Atoi(getenv("CI_MERGE_REQUEST_IID")); ci.PR > 0 {
			// The first is set only in a pipeline that runs on the merged result.
			ci.HeadCommit = cmp.Or(ci.HeadCommit, getenv("CI_COMMIT_SHA"))
		}
		if branch = cmp.Or(getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"), getenv("CI_COMMIT_BRANCH")); getenv("CI_COMMIT_TAG") == "" {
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

func githubJob(getenv func(string) string) (ci execution.CI, branch string) {
	if run := getenv("GITHUB_RUN_ID"); run != "" {
		ci.URL = fmt.Sprintf("%s/%s/actions/runs/%s", cmp.Or(getenv("GITHUB_SERVER_URL"), "https://github.com"), getenv("GITHUB_REPOSITORY"), run)
	}
	ref := getenv("GITHUB_REF")
	if name, ok := strings.CutPrefix(ref, "refs/heads/"); ok {
		branch = name
	} else if ref == "" && getenv("GITHUB_REF_TYPE") != "tag" {
		branch = getenv("GITHUB_REF_NAME")
	}
	_, _ = fmt.Sscanf(ref, "refs/pull/%d/", &ci.PR) // other refs have no number
	if event, err := os.ReadFile(getenv("GITHUB_EVENT_PATH")); err == nil {
		request := gjson.GetBytes(event, "pull_request")
		ci.PR, ci.HeadCommit = cmp.Or(int(request.Get("number").Int()), ci.PR), request.Get("head.sha").Str
	}
	return ci, cmp.Or(getenv("GITHUB_HEAD_REF"), branch)
}

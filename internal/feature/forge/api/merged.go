package api

import (
	"context"
	"fmt"
	"time"
)

// MergedPullRequests lists the pull requests that were merged at or after a time, most recently updated first.
func (c *Client) MergedPullRequests(ctx context.Context, since time.Time) (pulls []PullRequest, _ error) {
	for page := 1; page <= maxPages; page++ {
		listed, more, err := c.page(ctx, "merged pull requests", c.dialect.closedPage(c.settings.Repository, page))
		if err != nil {
			return nil, err
		}
		for _, described := range listed {
			// A merge updates a pull request, so none of the older ones can have been merged in time.
			if described.Get("updated_at").Time().Before(since) {
				return pulls, nil
			}
			if pull := c.dialect.pull(described); pull.MergedAs != "" && !described.Get("merged_at").Time().Before(since) {
				pulls = append(pulls, pull)
			}
		}
		if !more {
			return pulls, nil
		}
	}
	return nil, c.errTooMany("pull requests that were closed since " + since.Format(time.DateOnly))
}

func (github) closedPage(repository string, page int) string {
	return fmt.Sprintf("/repos/%s/pulls?state=closed&sort=updated&direction=desc&per_page=100&page=%d", repository, page)
}

func (g gitlab) closedPage(repository string, page int) string {
	return fmt.Sprintf("%s/merge_requests?state=merged&order_by=updated_at&sort=desc&per_page=100&page=%d", g.project(repository), page)
}

func (gitea) closedPage(repository string, page int) string {
	return fmt.Sprintf("/repos/%s/pulls?state=closed&sort=recentupdate&limit=50&page=%d", repository, page)
}

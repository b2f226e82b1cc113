package e2e

import (
	"encoding/json"
	"fmt"
	"testing"
	"time"

	"github.com/majordomus/majordomus/internal/execution"
)

func TestReportedRunIsNotCreatedAfterItsStart(t *testing.T) {
	t.Parallel()
	p := newProject(t, `commands: {test: {run: "true"}}`)
	live := p.get(p.laptop("").exec(0, "test").ID)
	equal(t, "a live report's creation", live.CreatedAt, *live.StartedAt)

	const longAgo = "2020-01-02T03:04:05Z"
	opening := fmt.Sprintf(`{"capability": "command.test", "effect": "read", "started_at": %q, "repository": {}}`, longAgo)
	answer := p.Do("POST", "/reports", opening)
	var receipt execution.Receipt
	must(t, json.Unmarshal([]byte(answer.Body), &receipt))
	equal(t, "a late report's creation", p.get(receipt.ID).CreatedAt.Format(time.RFC3339), longAgo)
	equal(t, "the list, by arrival", p.list(""), []string{receipt.ID, live.ID})
	equal(t, "those created in the last hour", p.list("since=1h"), []string{live.ID})
}

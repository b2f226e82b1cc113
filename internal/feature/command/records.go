package command

import (
	"context"

	"github.com/majordomus/majordomus/internal/config"
	"github.com/majordomus/majordomus/internal/execution"
)

// warnOfRecords warns when a command that writes runs on the server's unmerged record commits.
// It might tag or publish such a commit, which the next sync replaces.
func (c *Commands) warnOfRecords(ctx context.Context, file *config.Config, name, commit string) []execution.Diagnostic {
	if c.Workspaces == nil || !file.Records.Commit || file.EffectOf(name) == execution.Read || !c.Workspaces.HasUnmergedRecords(ctx, commit) {
		return nil
	}
	return []execution.Diagnostic{{
		Severity: execution.SeverityWarning, Code: "unmerged_records",
		Summary:    "It runs on record commits that the upstream lacks. A tag or a commit that it makes on them may never reach the default branch.",
		Suggestion: "For a release, give the command `workspace: isolated` and no `ref`, or merge the records and sync first.",
	}}
}

package git

import (
	"context"
	"fmt"
	"strings"

	"github.com/majordomus/majordomus/internal/fault"
)

// CheckCommitsRecords refuses a git program that is too old for CommitRecord, which needs `git add --sparse`.
func CheckCommitsRecords(ctx context.Context) error {
	out, err := program{}.run(ctx, "version")
	if err != nil {
		return err
	}
	var major, minor int
	version := strings.TrimPrefix(out.line(), "git version ")
	if _, err := fmt.Sscanf(version, "%d.%d", &major, &minor); err != nil || major > 2 || minor >= 34 {
		return nil //nolint:nilerr // a version that cannot be read is not known to be old
	}
	return fault.New(fault.Unavailable, "records.commit needs git 2.34 or later, and this is %s", version).
		Suggest("Install a newer git where the server runs, or turn records.commit off.")
}

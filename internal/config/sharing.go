package config

import (
	"regexp"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/execution"
)

// Records says what the server does with a record that it has written.
type Records struct {
	// Commit has each record committed alone.
	Commit bool
	// Push is the remote's branch that a sync pushes those commits to.
	Push string
}

var branchPattern = regexp.MustCompile(`^\w[\w.-]*(/\w[\w.-]*)*$`)

func readRecords(v value) (r Records, err error) {
	err = v.fields(field{"commit", into(&r.Commit, boolean)}, field{"push", into(&r.Push, readBranch)})
	return r, err
}

func readBranch(v value) (string, error) {
	name, err := text(v)
	if err == nil && (!branchPattern.MatchString(name) || strings.Contains(name, "..") || strings.HasSuffix(name, ".lock") ||
		strings.EqualFold(name, "true") || strings.EqualFold(name, "false")) {
		return "", v.errorf("%.80q is not the name of a branch", name).Suggest("Name the branch that sync pushes records to, such as majordomus/records.")
	}
	return name, err
}

func readTrust(v value) ([]string, error) {
	names, err := listOf(text)(v)
	if err == nil && len(names) == 0 {
		return nil, v.errorf("verify_trust is empty, so no run could count").Suggest("List sources or token names, or leave it out to count every run.")
	}
	return names, err
}

// Trusts reports whether verify_trust lets a run count.
func (c *Config) Trusts(source execution.Source, actor string) bool {
	return len(c.VerifyTrust) == 0 || slices.ContainsFunc(c.VerifyTrust, func(trusted string) bool {
		// A local user may be called "server", and is not thereby the server.
		if named := execution.Source(strings.ToLower(trusted)); slices.Contains(execution.Sources, named) {
			return named == source
		}
		return strings.EqualFold(trusted, actor)
	})
}

package config

import (
	"regexp"
	"strings"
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
	isBranch := branchPattern.MatchString(name) && !strings.Contains(name, "..") && !strings.HasSuffix(name, ".lock")
	isBoolean := strings.EqualFold(name, "true") || strings.EqualFold(name, "false")
	if err == nil && (!isBranch || isBoolean) {
		return "", v.errorf("%.80q is not the name of a branch", name).Suggest("Name the branch that sync pushes records to, such as majordomus/records.")
	}
	return name, err
}

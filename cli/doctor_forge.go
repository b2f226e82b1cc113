package cli

import (
	"cmp"
	"context"
	"slices"

	"github.com/majordomus/majordomus/internal/auth"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/fault"
	"github.com/majordomus/majordomus/internal/feature/forge"
)

func (f *findings) checkForge(ctx context.Context, remote *client.Client, role auth.Role) {
	mayTry := role.Covers(auth.Operator)
	status, err := client.Call[forge.Status](ctx, remote, forgeRequest(mayTry))
	switch {
	case fault.Is(err, fault.NotFound): // an older server
	case err != nil:
		f.problem("forge", err)
	case status.Value.Configured:
		f.addForge(status.Value)
		if !mayTry {
			f.warning("forge", "its token was not tried", "Run this with the role operator.")
		}
	}
}

func (f *findings) addForge(s forge.Status) {
	if s.Problem != nil {
		f.problem("forge", s.Problem)
	} else {
		f.ok("forge", "%s at %s; heads followed: %d; webhook: %s", s.Repository, s.URL, s.Heads, cmp.Or(s.HookURL, "none"))
	}
	// A missing or wrong token can be in several fields of the status. It is reported once.
	isTold := func(summary string) bool {
		return slices.ContainsFunc(*f, func(told finding) bool { return told.Summary == summary })
	}
	switch {
	case s.Token == nil:
	case s.Token.Problem != nil:
		if !isTold(s.Token.Problem.Message) {
			f.problem("forge", s.Token.Problem)
		}
	case s.Token.Unknown != "":
		f.ok("forge", "the token reads the repository; %s", s.Token.Unknown)
	default:
		f.ok("forge", "the token may set statuses")
	}
	for _, warning := range s.Warnings {
		if !isTold(warning.Summary) {
			f.warning("forge", warning.Summary, warning.Suggestion)
		}
	}
}

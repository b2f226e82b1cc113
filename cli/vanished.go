package cli

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/majordomus/majordomus/cli/terminal"
	"github.com/majordomus/majordomus/internal/capability"
	"github.com/majordomus/majordomus/internal/client"
	"github.com/majordomus/majordomus/internal/evidence"
	"github.com/majordomus/majordomus/internal/execution"
	"github.com/majordomus/majordomus/internal/feature/tests"
	"github.com/majordomus/majordomus/internal/git"
	"github.com/majordomus/majordomus/internal/local/checkout"
	"github.com/majordomus/majordomus/internal/local/verify"
)

// vanishedPatience keeps a slow server from holding up a command that is done.
const vanishedPatience = 5 * time.Second

// vanishedOf returns the default branch's tests that a run lacks or skipped. It is only for a note, so any failure gives nil.
func vanishedOf(ctx context.Context, server *client.Client, x execution.Execution) *tests.Vanished {
	if x.ID == "" || x.Tests == nil {
		return nil
	}
	ctx, cancel := context.WithTimeout(ctx, vanishedPatience)
	defer cancel()
	page, _ := askTests(ctx, server, tests.RunInput{ID: x.ID, Fork: forkHere(ctx, x), Page: capability.Page{Limit: 1}})
	return page.Value.Vanished
}

// forkHere returns the commit at which a run's branch left the default branch, or "". The server cannot work that out before the branch is pushed.
func forkHere(ctx context.Context, x execution.Execution) string {
	root := checkout.Here(ctx).Root()
	if root == "" || x.Repository == nil || x.Repository.Commit == "" {
		return ""
	}
	return git.NewBranch(root).ForkPoint(ctx, x.Repository.Commit)
}

// noteVanished says in one line that a run lacks tests of the default branch, if it does, and returns them.
func (a *app) noteVanished(ctx context.Context, server *client.Client, x execution.Execution) *tests.Vanished {
	v := vanishedOf(ctx, server, x)
	if v.Summary() == "" {
		return nil
	}
	name, _ := x.CommandName()
	a.note(terminal.Plain.Of(name+": compared with "+v.DefaultBranch+", "), terminal.Yellow.Of(v.Summary()+"."), aside(v.Caveat),
		aside("See `majordomus executions tests "+x.ID+"`."))
	return v
}

// noteVanishedInVerify is noteVanished for each command that verify ran.
func (a *app) noteVanishedInVerify(ctx context.Context, record verify.Record, result *verify.Result) map[string]*tests.Vanished {
	vanished := map[string]*tests.Vanished{}
	for _, name := range slices.Sorted(maps.Keys(result.Runs)) {
		if x := result.Runs[name].Execution; x.ID != "" && x.Tests != nil {
			_ = record.Use(ctx, func(server *client.Client) error { // with no server, there is nothing to tell
				vanished[name] = a.noteVanished(ctx, server, x)
				return nil
			})
		}
	}
	return vanished
}

// noteVanishedOnServer is noteVanished for each check that the server ran.
func (a *app) noteVanishedOnServer(ctx context.Context, server *client.Client, answer *evidence.Answer) {
	for _, check := range answer.Commands {
		if check.Ran == nil || !*check.Ran || check.ExecutionID == "" {
			continue
		}
		if run, err := server.Execution(ctx, check.ExecutionID); err == nil {
			a.noteVanished(ctx, server, run.Value)
		}
	}
}

// listVanished names the tests, if there are any.
func (a *app) listVanished(v *tests.Vanished) {
	if v.Summary() == "" {
		return
	}
	base := v.ComparedWith
	lead := fmt.Sprintf("Compared with %s (%s, at %s), ", v.DefaultBranch, base.ExecutionID, shortCommit(base.Commit))
	a.note(terminal.Plain.Of(lead), terminal.Yellow.Of(v.Summary()+"."), aside(v.Caveat))
	a.listTestNames("gone", v.GoneTests, v.Gone)
	a.listTestNames("skipped", v.SkippedTests, v.Skipped)
}

func (a *app) listTestNames(label string, names []tests.Name, count int) {
	for _, name := range names {
		a.fact(label, terminal.Plain.Of(name.Name), aside(name.Suite))
	}
	if more := count - len(names); more > 0 {
		a.fact(label, terminal.Dim.Of(fmt.Sprintf("and %d more", more)))
	}
}

package git

import (
	"context"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/majordomus/majordomus/internal/fault"
)

// keepReflogs has a fetch log where a remote's branch stood before, whatever the repository's settings.
const keepReflogs = "core.logAllRefUpdates=true"

// droppedRef remembers what a remote's branch dropped for longer than its reflog does.
func droppedRef(tracking string) string {
	return "refs/majordomus/dropped/" + url.PathEscape(strings.TrimPrefix(tracking, "refs/remotes/"))
}

// droppedBy returns the newest commit in tip's history that a remote's branch once had and now lacks, or "".
// Record commits do not count, since they change no content.
func (b Branch) droppedBy(ctx context.Context, tracking, tip string) (string, error) {
	ahead, err := b.git.run(ctx, "rev-list", "--topo-order", tip, "^"+tracking, "--")
	if err != nil || ahead.stdout == "" {
		return "", err
	}
	former, err := b.formerTips(ctx, tracking)
	if err != nil {
		return "", err
	}
	excluded := "^" + strings.Join(append(former, tracking), "\n^") + "\n"
	unpushed, err := b.git.withInput(excluded).run(ctx, "rev-list", "--stdin", tip, "--")
	if err != nil {
		return "", err
	}
	neverUpstream := setOf(strings.Fields(unpushed.stdout))
	dropped := slices.DeleteFunc(strings.Fields(ahead.stdout), func(id string) bool { return neverUpstream[id] })
	if len(dropped) == 0 {
		return "", nil
	}
	_, foreign, err := b.readRecords(ctx, dropped[0], "^"+tracking)
	if err != nil || foreign == "" {
		return "", err
	}
	return dropped[0], nil
}

// formerTips returns where a remote's branch is known to have stood.
func (b Branch) formerTips(ctx context.Context, tracking string) ([]string, error) {
	logged, err := b.git.run(ctx, "rev-list", "--walk-reflogs", tracking, "--")
	if err != nil {
		return nil, err
	}
	tips := strings.Fields(logged.stdout)
	// A clone logs nothing, so its tip is known only as what the oldest entry replaced.
	beforeLog := fmt.Sprintf("%s@{%d}", tracking, len(tips))
	for _, rev := range []string{beforeLog, droppedRef(tracking)} {
		if commit, err := resolve(ctx, b.git, rev, "commit"); err == nil {
			tips = append(tips, commit)
		}
	}
	return tips, nil
}

// checkNotRewound refuses a branch that still has commits which its upstream has dropped.
func (b Branch) checkNotRewound(ctx context.Context, m Move) error {
	if m.Ahead == 0 {
		return nil
	}
	dropped, err := b.droppedBy(ctx, m.tracking, m.From)
	if err != nil || dropped == "" {
		return err
	}
	if _, err := b.git.run(ctx, "update-ref", droppedRef(m.tracking), dropped); err != nil {
		return err
	}
	return fault.New(fault.Refused, "%s has dropped commits that the served %s still has, up to %.7s", m.Name, m.branch(), dropped).
		Suggest("In %s, drop them too with `git rebase --onto %s %.7s`, or push them again. Nothing was changed.", b.git.dir, m.Name, dropped)
}
